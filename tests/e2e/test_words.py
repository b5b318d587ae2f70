"""The word options, by examples worked out from their definitions."""

import random
import unicodedata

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
        (["--words=unicode"], "oui\u202f! oui a\u202fb c\u200bd e\u3164f", "oui|oui|a|b|c|d|e|f"),
        (["--words=unicode"], "\u3000\uff9e e\u200e\u0301 \u845b\U000e0100", "\uff9e|\xe9|\u845b"),
        (["--words=unicode", "--delimiters='"], "l'eau l\u2019eau eau", "l|l|eau|eau|eau"),
        (["--words=unicode", "--delimiters=;K"], "1\u037e2 a\u212ab", "1|2|a|b"),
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


def words(text, *args, **options):
    found = counts("--words=unicode", *args, write("in", text.encode()), **options)
    return {word.decode(): n for word, n in found.items()}


def test_what_cannot_be_seen_makes_no_other_word():
    unseen = "\xad\u034f\u061c\u180b\u200c\u200d\u200e\u202c\u2060\u2069\ufe0f\ufeff\ufffb\U000e0067"
    text = " ".join(f"cat{c} {c}cat c{c}at cat{c}\U0001f600 {c}" for c in unseen)
    assert words(text) == {"cat": 4 * len(unseen)}


@pytest.mark.parametrize(
    "written, counted",
    [
        ("می<N>خواهم", "می<N>خواهم"),
        ("می<N>\u200f<N>خواهم<N>", "می<N>خواهم"),
        ("روز<N>ها", "روزها"),  # zain joins nothing that follows it
        ("അവന്<J>", "അവന്<J>"),
        ("ශ්<J>රී", "ශ්<J>රී"),
        ("র<J>্যাব", "র<J>্যাব"),
        ("क्<N>ष", "क्<N>ष"),
        ("ఫోన్<N>", "ఫోన్"),
        ("ᠬᠠᠷ\u180eᠠ", "ᠬᠠᠷ\u180eᠠ"),
    ],
)
def test_joiners_stay_where_they_spell(written, counted):
    written, counted = (x.replace("<N>", "\u200c").replace("<J>", "\u200d") for x in (written, counted))
    assert words(written) == {counted: 1}
    assert model.unicode_words(written, "") == [counted]


@pytest.mark.parametrize("before", ["", "たっ", "한국어", "ーー ภาษา"])
def test_words_do_not_depend_on_the_text_before(before):
    # Where order matters, tokens reach ICU in the order of the text.
    found = words(f"{before}\nージョン", "--once-per=line")
    assert (found.get("ージ"), found.get("ョン")) == (1, 1)


@pytest.mark.parametrize("marks", ["\u0301\u0323", "\u0344\u0f73", "\U0001d185\U0001d165"])
def test_a_run_of_marks_takes_no_quadratic_time(marks):
    def run(k):
        return "a" + marks[0] * k + marks[1] * k

    assert words(run(300)) == {unicodedata.normalize("NFC", run(300)): 1}
    ((word, n),) = words(run(500000), timeout=30).items()
    classes = [unicodedata.combining(c) for c in word]
    assert n == 1 and len(word) >= 1000000 and classes == sorted(classes)


VOCABULARIES = {
    "Chinese": "我们 喜欢 大海 研究 生命 起源 中华人民共和国 的 是 大学生 活动",
    "Japanese": "バージョン コンピューター 東京 都 に 行き まし た すもも も",
    "Thai": "ภาษา ไทย กิน ข้าว ที่ โรงเรียน ตา กลม ไป",
    "punctuated": "我们 喜欢 ภาษา ไป 。 , it\u2019s 3.14 e\u0301 \u200e \U00020000 \U0001f1eb می \u200c",
    "plain": "a , . ' 1 é _ -",
}


@pytest.mark.parametrize("language", VOCABULARIES)
@pytest.mark.parametrize("ngram", [1, 2])
def test_a_long_token_has_the_words_of_icu(language, ngram):
    text = "".join(random.Random(ngram).choices(VOCABULARIES[language].split(), k=30000)).encode()
    expected = model.count([text], model.Rules(unicode=True, ngram=ngram))
    args = ["--words=unicode", f"-n{ngram}", write("in", text)]
    assert counts(*args) == expected
    assert counts(*args, ranks=2, env={"MPWC_SIZES": "table=1,block=61"}) == expected


@pytest.mark.parametrize("word", ["я" * 50000, "ḁ" * 50000, "a'" + "\u20dd" * 50000 + "b"], ids="123")
def test_a_long_word_stays_whole_in_a_long_token(word):
    assert words(f"x,{word},{word},y") == {"x": 1, word: 2, "y": 1}
