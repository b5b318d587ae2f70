"""The summary, and the notes that follow it."""

import gzip
import os
import re
import subprocess
import sys
import unicodedata

import pytest
from harness import counts, messages, run, write

# More than the part of a rank's input that is checked as it is counted.
CLEAN = "море и 月 ".encode() * 200000
SPOILT = CLEAN + b"caf\xe9 " + CLEAN[:5100]


def said(*args, **options):
    return messages(run(*args, "-", **options).stderr)


def notes(*args, **options):
    return [line.removeprefix("mpwc: note: ") for line in said(*args, **options)[1:] if "idle" not in line]


def not_utf8(name):
    example = f"{name} has such bytes; " if name else ""
    return [f"1 distinct word not UTF-8, kept as found; {example}see --encoding and --invalid-utf8"]


@pytest.mark.parametrize(
    "args, counted",
    [
        ([], "6 words, 2 distinct words"),
        (["-n2"], "4 n-grams, 2 distinct n-grams"),
        (["--once-per=line"], "4 word-document pairs, 2 distinct words"),
        (["--once-per=file", "-n3"], "1 n-gram-document pair, 1 distinct n-gram"),
    ],
)
def test_the_summary_says_what_was_counted(args, counted):
    (summary,) = said(write("in", b"a b a\n" * 2), *args, ranks=2)
    assert re.fullmatch(rf"mpwc: 1 file, 12 B, {counted}, [\d.]+ s, [\d.]+ k?B/s, 2 ranks(; .*)?", summary)


def test_the_summary_counts_unpacked_text():
    packed = gzip.compress(b"a " * 50000)
    pattern = rf"mpwc: 1 file, {len(packed)} B \(100 kB of text\), .* s, (\S+) (k?)B/s \((\S+) ([kMG]?)B/s of text\), 1 rank(?:; .*)?"
    stored, stored_unit, text, text_unit = re.fullmatch(pattern, said(write("in.gz", packed))[0]).groups()
    scale = {"": 1, "k": 1e3, "M": 1e6, "G": 1e9}
    ratio = float(text) * scale[text_unit] / (float(stored) * scale[stored_unit])
    assert ratio == pytest.approx(100000 / len(packed), rel=0.03)


@pytest.mark.parametrize(
    "text",
    [
        b'{"text": "a b"}\n{"text": "c"}\n',
        b'\xef\xbb\xbf\r\n { "id" : 1, "meta": {"body": "a"}}\r\n',
        b'{"text":"a"}',
        b'{"text": "' + b"a " * 200000 + b'"}\n',
        gzip.compress(b'{"text": "a"}\n'),
    ],
    ids=range(5),
)
def test_json_lines_get_a_note(text):
    (note,) = notes(write("in", text))
    assert note.startswith("in looks like JSON") and "--json-field" in note


@pytest.mark.parametrize("text", [b"{a: b}\n", b'{"a", "b"}\n', b'{"a": 1} is JSON\n', b'a\n{"a": 1}\n', b"{"])
def test_text_that_is_not_json_lines_gets_none(text):
    assert notes(write("in", text)) == []


@pytest.mark.parametrize("ranks", [0, 3])
def test_the_first_json_file_is_named_once(ranks):
    files = [write(f"{i}", b'{"text":"a"}\n' * (i + 1) if i > 1 else b"a\n") for i in range(9)]
    assert [note.split()[0] for note in notes(*files, ranks=ranks)] == ["2"]
    assert notes(*files[2:], "--json-field=text", ranks=ranks) == []


def test_every_unicode_space_gets_a_note_whose_advice_works():
    characters = [chr(c) for c in range(0x80, sys.maxunicode + 1) if not 0xD800 <= c < 0xE000]
    no_break = [c for c in characters if c.isspace() and unicodedata.decomposition(c).startswith("<noBreak>")]
    others = [c for c in characters if c.isspace() and c not in no_break] + ["\u200b"]
    spaces = write("spaces", "".join(f"{'a' * 30}{c}b " for c in others).encode())
    (note,) = notes(spaces)
    assert note.startswith(f"{len(others)} distinct words with thin, ideographic or other Unicode spaces")
    assert counts(spaces, "--words=unicode") == {b"a" * 30: len(others), b"b": len(others)}
    assert notes(spaces, "--words=unicode") == []
    assert notes(write("rest", " ".join(sorted(set(characters[:0x10000]) - set(others))).encode())) == [
        "3 distinct words with no-break spaces; --words unicode splits there",
        "112 distinct words with separate combining accents; --words unicode composes them",
    ]


@pytest.mark.parametrize("ranks", [0, 3])
def test_the_first_file_that_is_not_utf8_is_named(ranks):
    files = [write(f"{i}", "é ".encode() * 400 * (i + 1) + b"caf\xe9" * (i > 2)) for i in range(9)]
    assert notes(*files, ranks=ranks) == not_utf8("3")
    assert notes(*files, "--invalid-utf8=replace", ranks=ranks) == []
    assert notes(*files, "--encoding=latin1", ranks=ranks) == []


@pytest.mark.parametrize("ranks", [0, 3])
@pytest.mark.parametrize("place", [0, 2, 4])
@pytest.mark.parametrize("pack", [bytes, lambda text: gzip.compress(text, 1)], ids=["plain", "gzip"])
def test_one_bad_byte_deep_in_a_file_is_traced(pack, place, ranks):
    files = [write(f"{i}", pack(SPOILT if i == place else CLEAN)) for i in range(5)]
    assert notes(*files, ranks=ranks) == not_utf8(str(place))


def test_a_pipe_is_named_when_nothing_else_is_left():
    assert notes("-", input=SPOILT) == not_utf8("standard input")
    assert notes(write("a", CLEAN), "-", write("b", CLEAN), input=SPOILT) == not_utf8("standard input")
    assert notes("-", write("a", SPOILT), input=CLEAN) == not_utf8("a")


@pytest.mark.parametrize("text, name", [(b"caf\xe9", "pipe"), (SPOILT, None)], ids=["small", "large"])
def test_pipes_are_not_read_again(text, name):
    os.mkfifo("pipe")
    with subprocess.Popen(["cp", write("text", text), "pipe"]):
        assert notes("-", "pipe", input=b"a") == not_utf8(name)
