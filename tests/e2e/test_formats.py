"""--format jsonl and csv, as Python's json and csv modules read them."""

import csv
import io
import json
import os
import pty
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from harness import TINY, UNPACK, command, counts, fails, notes, run, write

FORMATS = ["jsonl", "csv"]
FORMULA = re.compile("['\0 ]*[-=+@\t\r\n＝＋－＠]")
ACTIVE = re.compile("[\0-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
PIECES = [*"\"\"\\,;'=+-@a0 \t\0\x01\x1b\x7f\x85\xa0\u2028\u202e\u2066\ufeff＝，é中’😀", "<b>", "\\n", "x" * 15]
csv.field_size_limit(1 << 30)


def awkward(rng, pieces=PIECES):
    return "".join(rng.choices(pieces, k=rng.choice([1, 1, 2, 3, 9, 40])))


def read(format, data, grouped=False):
    """The rows of one file, with the guards of a CSV file taken off."""
    names = ["group", "word", "count"][not grouped :]
    if format == "jsonl":
        assert not ACTIVE.search(data.decode()) and data[-1:] in b"\n"
        rows = [json.loads(line) for line in data.decode().splitlines()]
        assert all(list(row) == names and type(row["count"]) is int for row in rows)
        return [tuple(row.values()) for row in rows]
    header, *rows = csv.reader(io.StringIO(data.decode(), newline=""), strict=True)
    assert header == names and data.endswith(b"\r\n")
    assert all(cell[0] == "'" for row in rows for cell in row if FORMULA.match(cell))
    return [(*(c[1:] if FORMULA.match(c) else c for c in row[:-1]), int(row[-1])) for row in rows]


def read_parts(format, grouped=False, suffix=""):
    files = sorted(Path("out").glob("part-*"))
    assert [f.name for f in files] == [f"part-r-{i:05}.{format}{suffix}" for i in range(len(files))]
    return [read(format, UNPACK[suffix](file.read_bytes()), grouped) for file in files]


def test_the_bytes_of_each_format():
    write("in", b'b "a" b =1')
    assert run("--format", "tsv", "in", "-").stdout == b'"a"\t1\n=1\t1\nb\t2\n'
    assert run("--format", "jsonl", "-k1", "in", "-").stdout == b'{"word":"b","count":2}\n'
    assert run("--format", "csv", "in", "-").stdout == b'word,count\r\n"""a""",1\r\n"\'=1",1\r\n"b",2\r\n'


def test_a_single_file_is_what_its_name_says():
    write("in", b"a")
    for name, options in ("a.csv", ""), ("a.CSV", "--separator=,"), ("a.tsv", "--format=csv"), ("a.jsonl.gz", "--compress=gzip"):
        result = run("--single-file", *options.split(), "in", name, status=2)
        assert b"--format" in result.stderr and not Path(name).exists()
    for name, format in ("a.csv", "csv"), ("a.tsv", "tsv"), ("a.txt", "csv"), ("a.csv.counts", "tsv"):
        run("--single-file", "--format", format, "in", name)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("ranks", [0, 3])
def test_any_word_comes_back(format, ranks):
    rng = random.Random(ranks)
    lines = ["a", *(awkward(rng) for _ in range(3000)), '"\x01' * 200_000, "y" * 300_000]
    write("in", "\n".join(lines).encode())
    result = run("--format", format, "--words", "lines", "in", "-", ranks=ranks)
    expected = Counter(lines)
    assert read(format, result.stdout) == sorted(expected.items())
    guarded = sum(bool(FORMULA.match(word)) for word in expected) * (format == "csv")
    assert [n.split(" cell")[0] for n in notes(result) if "formula" in n] == [f"{guarded:,}"] * bool(guarded)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "ranks, options",
    [(3, "-r2"), (0, "-r5 --sort word"), (2, "-r3 --sort count"), (3, "-k2 -r2 --compress gzip")],
)
def test_any_group_comes_back_in_any_order(format, ranks, options):
    rng = random.Random(options)
    groups = ["", *(awkward(rng, [*PIECES, *"\n\n\r"]) for _ in range(30))]
    pairs = [(rng.choice(groups), rng.choice(["a", '"', "=b", "c,", "\\t"])) for _ in range(400)]
    write("in", "".join(json.dumps({"g": g, "t": t}) + "\n" for g, t in pairs).encode())
    run("--format", format, "--json-field", "t", "--by", "g", *options.split(), "in", "out", ranks=ranks, env={"MPWC_SIZES": TINY})

    def key(row):
        group = re.sub(r"[\t\r\n\\]", lambda m: repr(m[0])[1:-1], row[0]) + "\t"
        return group, -row[2] * ("count" in options or "-k" in options), row[1]

    expected = sorted(((g, t, n) for (g, t), n in Counter(pairs).items()), key=key)
    if "-k" in options:
        expected = [row for i, row in enumerate(expected) if i < 2 or expected[i - 2][0] != row[0]]
    rows = sum(read_parts(format, True, ".gz" * ("gzip" in options)), [])
    assert (sorted(rows, key=key) if options == "-r2" else rows) == expected


@pytest.mark.parametrize("format", FORMATS)
def test_empty_parts_load(format):
    write("in", b"a")
    run("--format", format, "-r4", "in", "out", ranks=2)
    assert sorted(read_parts(format)) == [[], [], [], [("a", 1)]]
    assert json.loads(Path("out/.mpwc.json").read_text())["part_format"] == format
    assert read(format, run("--format", format, "--by", "file", "-", "-").stdout, True) == []


@pytest.mark.parametrize("format", FORMATS)
def test_bytes_that_are_not_utf8(format):
    for name in b"caf\xe8", b"caf\xe9":
        write(os.fsdecode(b"in/" + name), b"a\xfe a\xff")
    result = run("--format", format, "--by", "file", "in", "-")
    assert read(format, result.stdout, True) == [("in/caf\ufffd", "a\ufffd", 4)]
    assert ["U+FFFD" in note and "--encoding" in note for note in notes(result)] == [True]
    assert not notes(run("--format", format, "--invalid-utf8", "replace", "in", "-"))


@pytest.mark.parametrize("options", ["-i --words=unicode", "-n1-3 --markers", "--skip=list --once-per=line", "--span=sentence -n2"])
def test_it_counts_as_tsv_does_with_replacement(options):
    rng = random.Random(options)
    pieces = [*(piece.encode() for piece in PIECES), b"\xff", b"\xc2", b"\xe2\x80", b"\xed\xa0\x80", b"\x80", b"\n", b". A"]
    write("in", b"a" + b"".join(rng.choices(pieces, k=5000)))
    write("list", b"a.")
    expected = counts("--invalid-utf8=replace", *options.split(), "in")
    for format in FORMATS:
        rows = read(format, run("--format", format, *options.split(), "in", "-").stdout)
        assert [(word.encode(), n) for word, n in rows] == list(expected.items())


def test_only_cells_that_are_written_are_noted():
    write("in", b"+a " * 2 + b" ".join(b"=%d" % i for i in range(500)) + b" a,\"'=b" * 3)
    result = run("--format", "csv", "-k3", "in", "-", ranks=3)
    assert read("csv", result.stdout) == [("a,\"'=b", 3), ("+a", 2), ("=0", 1)]
    assert [note[:8] for note in notes(result)] == ["2 cells "]


@pytest.mark.parametrize("format", FORMATS)
def test_a_terminal_is_given_no_controls(format):
    write("in/\x1b[1m", "\x1b[2J\u202e\x9b".encode())
    master, terminal = pty.openpty()
    subprocess.run(command("-q", "--format", format, "--by", "file", "in", "-"), stdout=terminal, check=True)
    os.close(terminal)
    shown = b""
    while b"[2J" not in shown or not shown.endswith(b"\n"):
        shown += os.read(master, 999)
    os.close(master)
    assert not ACTIVE.search(shown.decode())


@pytest.mark.parametrize("format", FORMATS)
def test_options_that_contradict_it(format):
    write("in", b"a")
    fails("--format", format, "--separator", ",", "in", saying="--separator", status=2)
    fails("--format", format, "-Dmapred.textoutputformat.separator=,", "in", saying="--separator", status=2)
    fails("--format", format, "--invalid-utf8", "keep", "in", saying="--invalid-utf8 keep", status=2)
    fails("--format", format, "--list", "in", saying="--list", status=2)
    fails("--format", format.upper(), "in", saying=["tsv", format], status=2)


@pytest.mark.parametrize("format", FORMATS)
def test_a_merge_refuses_it(format):
    write("in", b"a b")
    run("--format", format, "in", "first")
    run("--format", format, "--single-file", "--compress", "gzip", "in", "one.gz")
    for input in ["first"], ["first", "--keep-going"], [f"first/part-r-00000.{format}"], ["one.gz"]:
        fails("--merge", "--separator", ",", *input, saying=[input[0], f"--format {format}"])
    os.remove("first/.mpwc.json")
    fails("--merge", "first", saying=f"--format {format}")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("counted", ["--once-per=line", "--top=5"])
def test_a_merge_converts_a_result_unless_that_would_add_up_wrongly(format, counted):
    run(counted, "--separator=:", "-", "good", input="é\0 b\nb".encode())
    run("--merge", "--separator=:", "--format", format, "good", "converted")
    assert read(format, Path(f"converted/part-r-00000.{format}").read_bytes()) == [("b", 2), ("é\0", 1)]
    run(counted, "-", "bad", input=b"a\xfe a\xff")
    fails("--merge", "--format", format, "bad", saying="not UTF-8", ranks=2)


@pytest.mark.parametrize("where", [[], ["--single-file"], ["--single-file", "--compress", "gzip"]])
def test_overwrite_replaces_a_result_of_any_format(where):
    write("in/" + "g\n" * 100, b" ".join(b'"%d' % i for i in range(999)) + b" " + b'"' * 300_000)
    for options in "csv", "csv --by file", "jsonl --by file", "jsonl", "tsv", "csv":
        run("-f", *where, "--format", *options.split(), "in", "out")
    data = Path("out" if where else "out/part-r-00000.csv").read_bytes()
    assert len(read("csv", UNPACK[".gz" * ("gzip" in where)](data))) == 1000


@pytest.mark.parametrize(
    "data",
    [b"word,count\r\nmine,1\r\n", b'word,count\r\n"a",1\r\n"b",2,"a remark"\r\n', b'{"word":"a","count":1,"tag":2}\n', b'{"word":"a","count":1}\n{"text":"only copy"}\n'],
)
def test_overwrite_keeps_a_table_of_the_users(data):
    write("in", b"a")
    for path, output in (write("one", data), ["--single-file", "one"]), (write("d/part-r-00000.csv", data), ["d"]):
        assert b"not from a word count" in run("-f", "--format", "csv", "in", *output, status=1).stderr
        assert path.read_bytes() == data


@pytest.mark.parametrize("ranks", [0, 2])
@pytest.mark.parametrize("option", ["--words=unicode", "--top=1"])
def test_bytes_that_a_format_replaced_get_a_note_though_no_word_shows_them(option, ranks):
    args = "--format=jsonl", option, write("good", b"a a"), write("latin", b"na\xefve"), "-"
    done = run(*args, ranks=ranks)
    assert "\ufffd" not in done.stdout.decode() and done.stderr.count(b"latin has bytes that are not UTF-8") == 1
    assert b"UTF-8" not in run("--invalid-utf8=replace", *args, ranks=ranks).stderr
