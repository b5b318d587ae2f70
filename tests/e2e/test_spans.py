"""--span, -n A-B, --markers, --only, --words lines and --locale."""

import bz2
import gzip
import json
import random
import textwrap
from collections import Counter
from pathlib import Path

import model
import pytest
from harness import counts, fails, notes, prose, run, write
from record_model import warc


@pytest.mark.parametrize(
    "args, text, expected",
    [
        ("-n1-3", "a b c\nd", "a|b|c|d|a b|b c|a b c"),
        ("-n2 --span=record", "a b\nc d", "a b|c d"),
        ("-n2 --span=paragraph", "a\nb\r\nc\rd\n \t\ne\r\rf\r\n\r\ng\n\rh", "a b|b c|c d"),
        ("-n2 --span=paragraph --skip=list", "a\nb\ncat\nc", "a b"),
        ("-n2 --span=paragraph --once-per=line", "a\nb a b\na b", "a b|a b|b a|b a"),
        ("-n2 --span=sentence -i", "It\nrains. So, e.g. we\n\ngo on", "it rains.|so, e.g.|e.g. we|go on"),
        ("-n2 --span=sentence --words=unicode", "我们喜欢。大海", "我们 喜欢"),
        ("--span=sentence", "Why?No", "Why?|No"),
        ("-n2 --span=sentence", "Mr. Smith left", "Smith left"),
        ("-n2 --span=sentence --locale=en-u-ss-standard", "Mr. Smith left", "Mr. Smith|Smith left"),
        ("--markers", "a\n \nb", "<s>|<s>|a|b|</s>|</s>"),
        ("-n3 --markers", "a\nb c", "<s> a </s>|<s> b c|b c </s>"),
        ("-n2 --markers", "<s> a </s>", "<s> a|a </s>"),
        ("-n2 --markers --words=unicode", "--\n-- a --", "<s> a|a </s>"),
        ("-n1-2 --markers --stopwords=list", "cat b", "<s>|b|b </s>|</s>"),
        ("--only=list", "cat dog cat The", "cat|cat|The"),
        ("-n2 -i --only=list", "the cat sat on cat the cat", "the cat|the cat|cat sat"),
        ("--words=lines", "a b\n\na b\r\n \n\tc\t1", "a b|a b| |\tc\t1"),
        ("--words=lines -i --stopwords=list", "CAT\nthe\nThe cat sat", "the"),
        ("-i --locale=tr", "IŞIK İz IRMAK", "ışık|iz|ırmak"),
        ("-i --locale=tr_TR.UTF-8 --words=unicode -n2", "III, III", "ııı ııı"),
        ("-i --locale=lt", "\xcc\xcc", "i\u0307\u0300i\u0307\u0300"),
    ],
)
def test_examples(args, text, expected):
    write("list", b"cat\nThe cat sat\n")
    assert counts(*args.split(), write("in", text.encode())) == Counter(expected.encode().split(b"|"))


@pytest.mark.parametrize(
    "span, expected",
    [([], "a b|b c"), (["--span=record"], "a b|b c"), (["--span=paragraph"], "a b"), (["--span=line"], "")],
)
def test_spans_of_records(span, expected):
    data = b'{"t": "a\\nb\\n\\nc"}\n{"t": "d"}\n'
    assert counts("--json-field=t", "-n2", *span, write("in", data)) == Counter(filter(None, expected.encode().split(b"|")))


@pytest.mark.parametrize(
    "args, saying",
    [
        ("--merge --only=in", "give --only when counting"),
        ("--merge --markers", "need the text"),
        ("--merge --span=line", "need the text"),
        ("--words=lines -n2", "one word of a line"),
        ("--words=lines --markers", "one word of a line"),
        ("--words=lines --delimiters=,", "keeps each line whole"),
        ("--span=sentence -i --skip=in", "needs the capitals"),
        ("-i --locale=turkish", "such as tr"),
        ("--locale=tr", "give one of them"),
    ],
)
def test_refusals(args, saying):
    fails(*args.split(), write("in", b"a\n"), saying=saying, status=2)


@pytest.mark.parametrize("pattern", [b"cat", b"[act]", b"c.t"])
def test_a_line_that_skip_empties_ends_a_paragraph_whatever_its_ends(pattern):
    ends = [b"\n", b"\r", b"\r\n"]
    data = b"".join(b"x y" + before + b"cat" + after for before in ends for after in ends)
    assert counts("-n2", "--span=paragraph", "--skip", write("list", pattern), write("in", data)) == {b"x y": 9}


@pytest.mark.parametrize("seed", range(10))
def test_paragraphs_across_the_edges_of_blocks_and_tasks(seed):
    rng = random.Random(seed)
    atoms = [b"a ", b"B. ", b"c", b" ", b" " * 20, b"\n", b"\n", b"\r", b"\r\n"]
    data = b"".join(rng.choices(atoms, k=1500))
    span = ["paragraph", "sentence"][seed % 2]
    files = [write("in", data), write("in.gz", gzip.compress(data)), write("in.bz2", bz2.compress(data[:900]) + bz2.compress(data[900:]))]
    env = {"MPWC_SIZES": f"block={1 + seed // 2},sharing=500"}
    found = counts("-n1-3", "--markers", f"--span={span}", "--stats=stats", *files, ranks=2 + seed % 4, env=env)
    assert found == model.count([data] * 3, model.Rules(ngram=3, least_ngram=1, markers=True, span=span))
    assert json.loads(Path("stats").read_text())["lines"] == 3 * len(model.lines_of(data))


@pytest.mark.parametrize("locale", ["", "el", "en-u-ss-standard"])
def test_sentences_do_not_depend_on_what_icu_is_spared(locale):
    rng = random.Random(1)
    ends = [*"....!?;\u037e\u3002\u0964\u2024\uff0e\x85\u2029\U00011047", "Mr. ", "Ph.D. ", "\n\n"]
    letters = [*"aaAA\xe9\u0416\u4e2d\U00010400", "some more words", "SOME MORE WORDS"]
    others = [*"     \n)\"1,-*\xa0\xad\u0301\u201d\uff9e\udce9\udc80", "123 456 789 ", ")" * 9, "\u0301" * 5]
    data = model.encode("".join(rng.choices(ends + 2 * letters + 2 * others, k=60000)))
    found = counts("-n2", "--markers", "--span=sentence", *[f"--locale={locale}"] * bool(locale), write("in", data))
    assert found == model.count([data], model.Rules(ngram=2, markers=True, span="sentence", locale=locale))


def test_a_file_of_paragraphs_is_divided():
    data = prose(1, 200000).replace(b"0\n", b"0\n\n")
    run("-n2", "--span=paragraph", "--stats=stats", write("in", data), "out", ranks=2, env={"MPWC_SIZES": "block=1000"})
    assert all(rank["bytes"] > 0 for rank in json.loads(Path("stats").read_text())["ranks"])


def test_paragraphs_have_the_limit_of_lines():
    write("in", b"a b\n\n" + (b"x" * 1023 + b"\n") * (2**18 + 300) + b"\nc\nd\n")
    fails("-n2", "--span=paragraph", "in", saying="a paragraph is longer than 256 MiB")
    assert counts("-n2", "--span=paragraph", "--keep-going", "in") == {b"a b": 1, b"c d": 1}


@pytest.mark.parametrize("span, line", [("line", b"a\n"), ("sentence", b"!a"), ("paragraph", b"a\nb ")])
def test_the_densest_text_fits_the_batches(span, line):
    data = line.upper() * 20000
    found = counts("-n1-16", "--markers", "--once-per=line", f"--span={span}", write("in", data))
    assert found == model.count([data], model.Rules(ngram=16, least_ngram=1, markers=True, once_per="line", span=span))


@pytest.mark.native
@pytest.mark.parametrize("args", [[], ["--once-per=line", "--by=file"]])
def test_a_long_word_is_not_in_memory_once_for_each_ngram(args):
    around = b" ".join(b"w%d" % i for i in range(20))
    write("in", around + b" " + b"x" * 10**6 + b" " + around + b"\nw1\n")
    found = counts("-n1-16", "-k1", "-S32M", "--stats=stats", *args, "in")
    stats = json.loads(Path("stats").read_text())
    assert found == ({b"in\tw1": 2} if args else {b"w1": 3})
    assert stats["distinct_words"] == 136 + sum(range(5, 21))
    assert stats["ranks"][0]["peak_memory_bytes"] < (32 + 48) << 20


@pytest.mark.parametrize("case", [[], ["-i"]])
def test_words_in_order_are_the_words_of_the_plain_count(case):
    """The one splits ASCII by vectors and remembers other tokens; the other does neither."""
    rng = random.Random(1)
    common = [*"aZ19 .,';:\n", "ab", "12"]
    rare = [*map(chr, range(128)), *"\xe9\u03a3\u0301\u2019\xad"]
    data = "".join(rng.choice(common if rng.random() < 0.97 else rare) for _ in range(500000))
    args = [*case, "--words=unicode", write("in", data.encode())]
    marked = counts("--markers", *args)
    del marked[b"<s>"], marked[b"</s>"]
    assert marked == counts(*args)


def test_planted_questions_are_found_across_line_ends():
    questions = [prose(seed, 20, 50).replace(b"\n", b" ") for seed in range(3000)]
    texts = [prose(5000 + i, 30, 50).decode() + textwrap.fill(questions[i * 7].decode(), 100) for i in range(1, 21)]
    data = "".join(json.dumps({"t": text}) + "\n" for text in texts).encode()
    listed = b"\n".join(questions)
    found = counts("-n13", "--json-field=t", "--only", write("list", listed), write("in", data), ranks=2)
    assert len(found) == 20 * 8
    assert found == model.count([data], model.Rules(ngram=13, json_field="t", only=listed))


def test_only_keeps_the_corpus_out_of_memory():
    write("in", b" ".join(b"%d" % i for i in range(3000000)))
    assert counts("-S32M", "--stats=stats", "--only", write("list", b"7\nnever\n"), "in") == {b"7": 1}
    assert json.loads(Path("stats").read_text())["spilled_bytes"] == 0


@pytest.mark.native
def test_one_rank_alone_holds_the_text_of_the_list():
    write("list", b"first\r\n" + (b"a" * 998 + b"\r\n") * 100_000 + b"last")
    assert counts("--stats=stats", "--only=list", write("in", b"first b last"), ranks=2) == {b"first": 1, b"last": 1}
    assert json.loads(Path("stats").read_text())["ranks"][1]["peak_memory_bytes"] < 80 << 20


def test_lines_of_the_list_are_numbered_across_its_parts():
    write("list", b"a b\r\n" * 3000 + b"c\r\n" + b"d e\r" * 3000 + b"f")
    [note] = notes(run("-n2", "--only=list", write("in", b"a"), "-", ranks=2, env={"MPWC_SIZES": "block=1"}))
    assert "2 of the lines in list (first, line 3001)" in note


def test_an_empty_list_keeps_nothing():
    assert counts("--only", write("list", b""), write("in", b"a")) == {}


def test_items_that_are_too_short_get_a_note():
    [note] = notes(run("-n3", "--only", write("list", b" \n\na b c\na b\nd\n"), write("in", b"a b c"), "-", ranks=2))
    assert "2 of the lines in list (first, line 4)" in note


@pytest.mark.parametrize("option", ["--only", "--stopwords"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_lists_as_they_are_saved_and_joined(option, codec):
    write("list", "caf\xe9 \r\n\r\n".encode(codec) + "th\xe9".encode(codec))
    found = counts(option, "list", write("in", "caf\xe9 th\xe9 vin".encode()))
    assert {word.decode() for word in found} == ({"caf\xe9", "th\xe9"} if option == "--only" else {"vin"})


@pytest.mark.parametrize("option", ["--only", "--stopwords"])
@pytest.mark.parametrize("codec, line", [("latin1", 2), ("utf-16-le", 1), ("utf-16-be", 1)])
def test_a_list_in_an_undeclared_encoding_gets_a_note(option, codec, line):
    said = notes(run(option, write("list", "a\ncaf\xe9\n".encode(codec)), write("in", b"a"), "-", ranks=2))
    assert f"list: line {line} is not UTF-8" in said[0]


@pytest.mark.parametrize("option", ["--only", "--stopwords"])
def test_a_list_of_json_is_refused(option):
    write("in", b'{"q":"a"}\n[1]\n')
    for data in [b'{"q": "a b"}\r\n{"q": "c"}\r\n', b'[\n "a",\n "b"\n]']:
        fails(option, write("list", data), "in", saying="list: it is JSON")
    for data in [b"[1]\n", b'["a"] is a list\n[1]', b'[\n"\n]\n[1]']:
        assert (b"[1]" in counts(option, write("list", data), "in")) == (option == "--only")
    assert len(counts("--words=lines", option, write("list", b'{"q":"a"}\n'), "in")) == 1


@pytest.mark.parametrize("args", ["-n2 --markers --words=unicode", "-n2-3 --markers --delimiters=/", "-n2 --span=sentence"])
def test_the_ngrams_of_a_result_are_a_list(args):
    write("in", b"In the U.S. 1990 was warm\nSo")
    for ngram, n in counts(*args.split(), "in").items():
        assert counts(*args.split(), "--only", write("list", ngram), "in")[ngram] == n


def test_wrapped_text_gets_a_note():
    rng = random.Random(1)
    words = "the whale and a harbour of some lighthouse keeper".split()
    sentences = [" ".join(rng.choices(words, k=rng.randint(3, 30))) for _ in range(100)]
    write("wrapped", textwrap.fill(". ".join(sentences), 72).encode())
    write("unwrapped", "\n".join(sentences).encode())
    [note] = notes(run("-n2", "unwrapped", "wrapped", "-", ranks=2))
    assert note.startswith("wrapped looks wrapped")
    for args in ["-n2", "unwrapped"], ["wrapped"], ["-n2", "--span=line", "wrapped"]:
        assert not notes(run(*args, "-"))


def test_lines_add_up_and_are_stopped_whole():
    run("--words=lines", write("in", b"a b\na\tb\t1\na\n"), "first")
    found = counts("--merge", "--words=lines", "--stopwords", write("stop", b"a\n"), "first", "first")
    assert found == {b"a b": 2, b"a\tb\t1": 2}


@pytest.mark.parametrize("names", [["plain", "wet"], ["wet", "plain"]])
def test_a_line_and_a_page_are_never_one_document(names):
    write("plain", b"".join(b"w%d\n" % i for i in range(9)))
    write("wet", warc("conversion", Path("plain").read_bytes()))
    assert counts("--once-per=line", *names) == {b"w%d" % i: 2 for i in range(9)}


def test_each_group_has_its_own_spans():
    files = {"x": b"a b\nc\n\na b", "y": b"b\nc"}
    rules = model.Rules(ngram=2, least_ngram=1, span="paragraph", markers=True, only=b"b c")
    args = ["-n1-2", "--span=paragraph", "--markers", "--only", write("list", rules.only), "--by=file"]
    found = counts(*args, *(write(name, data) for name, data in files.items()), ranks=2)
    assert found == {
        name.encode() + b"\t" + ngram: n for name, data in files.items() for ngram, n in model.count([data], rules).items()
    }
