"""--skip, from the outside. tests/unit/test_pattern.c holds the comparison with Java."""

import pytest
from harness import counts, fails, write

import model


@pytest.mark.parametrize(
    "patterns, text, left",
    [
        ("to\r\n\r\n\\.", "tomato t.o", "ma to"),
        (r"\p{Punct}", "a+b \xabc\xbb", "ab \xabc\xbb"),
        (r"[^\w\s]", "caf\xe9 a_b", "caf a_b"),
        (r"(?U)[^\w\s]", "caf\xe9!", "caf\xe9"),
        (r"\Q\w\E", r"a\wb", "ab"),
        ("^#.*", "#gone\rkept #too", "kept #too"),
        ("#.*|b$", "b\f\n#x\vy\fz", "b"),
        ("[xy]", "x\udce9 y\udce8", "\udce9 \udce8"),
    ],
)
def test_skip_follows_java(patterns, text, left):
    write("patterns", patterns.encode())
    assert counts(write("in", model.encode(text)), "-skip", "patterns") == model.count([model.encode(left)])


def test_bad_and_runaway_patterns():
    write("in", b"a" * 60 + b"!")
    fails("in", "--skip", write("bad", b"a\n\n(b"), saying="bad: line 3", ranks=2)
    fails("in", "--skip", write("slow", b"(a+)+$"), saying=["slow: line 1", "runs away"])
