"""--skip, from the outside. tests/unit/test_pattern.c holds the comparison with Java."""

import base64
import random

import pytest
from harness import TINY, counts, fails, messages, run, write

import model


@pytest.mark.parametrize(
    "patterns, text, left",
    [
        ("to\r\n\r\n\\.", "tomato t.o", "ma to"),
        (r"\p{Punct}", "a+b \xabc\xbb", "ab \xabc\xbb"),
        (r"[^\w\s]", "caf\xe9 a_b", "caf a_b"),
        (r"(?U)[^\w\s]", "caf\xe9!", "caf\xe9"),
        (r"[^\w-\s]", "well-known a,b end", "well-known ab end"),
        ("(?i)ss\n(?i)\xe9", "stra\xdfe \xc9t\xe9", "stra\xdfe \xc9t"),
        ("#.*", "a#b\u2028c", "a\u2028c"),
        (r"\Q\w\E", r"a\wb", "ab"),
        ("^#.*", "#gone\rkept #too", "kept #too"),
        ("#.*|b$", "b\f\n#x\vy\fz", "b"),
        (r"\bit\b", "it\u2019s bit\nit\xe9 it\nit\u0301 it\u2014x", "\u2019s bit it\xe9 it\u0301 \u2014x"),
        (r"(?U)\Bt", "it t\n\u203ft t", "i t \u203f t"),
        ("[xy]", "x\udce9 y\udce8", "\udce9 \udce8"),
        (r"[^\p{L}\s]", "caf\udce9 caf\xe9", "caf caf\xe9"),
        (r"a\uFFFD|\p{So}b", "a\udce9 \udce2\udc82b \udce8", "\udce8"),
    ],
)
def test_skip_follows_java(patterns, text, left):
    write("patterns", patterns.encode())
    assert counts(write("in", model.encode(text)), "-skip", "patterns") == model.count([model.encode(left)])


@pytest.mark.parametrize(
    "options, rules",
    [
        ([], {}),
        (["-i", "--invalid-utf8=replace"], {"lowercase": True, "replace": True}),
        (["--words=unicode"], {"unicode": True}),
        (["--delimiters=-"], {"delimiters": "-"}),
        (["--words=lines"], {"lines": True}),
        (["--once-per=line"], {"once_per": "line"}),
        (["--span=sentence"], {"span": "sentence"}),
    ],
)
def test_patterns_that_can_wait_for_distinct_tokens(options, rules):
    rng = random.Random(1)
    atoms = [*"the The \xe9 \u03a3 x 1 23 - . , \udce9".split(), *"    \t\n"]
    data = model.encode("".join(rng.choices(atoms + ["y" * 9000], [99] * len(atoms) + [1], k=20000)))
    patterns = (r"\bthe\b", ",", r"\b[0-9]+(\.[0-9]+)?\b", "x-+")
    args = [*options, "--skip", write("patterns", "\n".join(patterns).encode()), write("in", data)]
    expected = model.count([data], model.Rules(skip=patterns, **rules))
    assert counts(*args) == counts(*args, "-r1", ranks=2, env={"MPWC_SIZES": TINY}) == expected
    if not options:
        assert counts(*args, "--by=file") == {b"in\t" + word: n for word, n in expected.items()}


def test_a_long_run_of_marks_is_looked_back_over_once():
    marks = "\u0301".encode() * 200000
    write("in", b"a" + marks + b" -" + marks + b"x")
    assert counts("in", "--skip", write("patterns", rb"\b\S")) == {marks: 1, b"-" + marks: 1}


@pytest.mark.parametrize("ranks", [0, 2])
def test_deleted_bytes_that_are_not_utf8_get_a_note(ranks):
    said = messages(run(write("in", b"caf\xe9"), "--skip", write("patterns", rb"\P{L}"), "out", ranks=ranks).stderr)
    assert any("in has bytes that are not UTF-8" in line for line in said)


def test_a_pattern_that_is_not_utf8_is_refused():
    fails(write("in", b"\xe9 \xe8"), "--skip", write("patterns", b"a\n\xe9"), saying=["line 2", "not UTF-8"])


def test_bad_and_runaway_patterns():
    write("in", b"a" * 60 + b"!")
    fails("in", "--skip", write("bad", b"a\n\n(b"), saying="bad: line 3", ranks=2)
    fails("in", "--skip", write("slow", b"(a+)+$"), saying=["slow: line 1", "runs away"])


@pytest.mark.parametrize("size", [20000, 3000000])
def test_a_long_run_is_searched_once(size):
    blob = base64.b64encode(random.Random(1).randbytes(size))
    write("in", blob + b" me@example.org end\n")
    assert counts("in", "--skip", write("patterns", rb"\S+@\S+")) == {blob: 1, b"end": 1}


def test_a_quadratic_search_of_a_huge_line_is_given_up():
    write("in", b"a" * 1000000 + b" b")
    fails("in", "--skip", write("slow", b"(?=[a-z]*+[0-9])a"), saying=["slow: line 1", "runs away"])


@pytest.mark.parametrize("patterns, noted", [(b"a\nb \n", True), (b"a\nb\\ \nb[ ]", False)])
def test_trailing_spaces_get_a_note(patterns, noted):
    said = messages(run(write("in", b"b c"), "--skip", write("patterns", patterns), "out").stderr)
    assert any("patterns: line 2 ends in a space" in line for line in said) == noted
