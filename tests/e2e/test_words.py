"""The word options, by examples worked out from their definitions."""

import pytest
from harness import counts, prose, write

import model


@pytest.mark.parametrize(
    "args, text, expected",
    [
        (["-i"], "Whale WHALE \u0130 \u039f\u0394\u039f\u03a3", "whale|whale|i\u0307|\u03bf\u03b4\u03bf\u03c2"),
        (["-i"], "CAF\udcc9 CAF\udcc8", "caf\udcc9|caf\udcc8"),
        (["--delimiters", r",\v\0\x2d\\"], "a,b\vc\0d-e\\f", "a|b|c|d|e|f"),
        (["--words=unicode"], '"Whale," -- it\u2019s 3.14 ___ \U0001f600', "Whale|it's|3.14"),
        (["--words=unicode"], "cafe\u0301 caf\xe9 co\xadop a\xa0b", "caf\xe9|caf\xe9|coop|a|b"),
        (["--words=unicode"], "caf\udce9, \udce8", "caf\udce9|\udce8"),
        (["--words=unicode"], "\u6211\u4eec\u559c\u6b22", "\u6211\u4eec|\u559c\u6b22"),
        (["-n2"], "a  b\tc\nd e\nf", "a b|b c|d e"),
        (["-n2", "-i", "--stopwords=stop"], "a The b c", "b c"),
        (["--stopwords=stop"], "THE the", "the"),
        (["--once-per=line"], "a a b\ra\r\na", "a|a|a|b"),
    ],
)
def test_examples(args, text, expected):
    write("stop", b"\xef\xbb\xbfTHE\r\n")
    words = model.encode(expected).split(b"|")
    assert counts(*args, write("in", model.encode(text))) == {w: words.count(w) for w in words}


def test_case_does_not_depend_on_the_locale():
    assert counts("-i", write("in", "I\xc9".encode()), env={"LC_ALL": "tr_TR.UTF-8"}) == {"i\xe9".encode(): 1}


@pytest.mark.parametrize("unit", ["line", "file"])
def test_once_per_survives_drains_and_splits(unit):
    files = [prose(seed, 20000).replace(b"\n", b" ", 1500) for seed in range(3)]
    for i, data in enumerate(files):
        write(f"input/{i}", data)
    found = counts("input", "--once-per", unit, ranks=4, env={"MPWC_SIZES": "table=1,sorter=40000"})
    assert found == model.count(files, model.Rules(once_per=unit))


def test_a_word_of_many_megabytes():
    text = (b"w" * 3000000 + b" a ") * 2
    assert counts(write("in", text), ranks=3) == model.count([text])
