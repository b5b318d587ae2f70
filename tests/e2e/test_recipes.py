"""docs/recipes.md. The recipe for Slurm is in tests/cluster."""

import gzip
import json
import math
import random
import textwrap
from collections import Counter
from pathlib import Path

import pytest
from harness import write
from model import ranked
from recipes import follow

pytestmark = pytest.mark.native

AWKWARD = '''"open shut" " "" it's 'tis a"b NA N/A NaN nan null NULL None 007 7 1e5 1.50 TRUE # #tag a#b \\ \\n \\N a,b a;b =1+1 é 中文 word count'''.split()
NUMBERS = ["007", "1.50", "7"]
PLAIN = "sea whale ship storm null nan 007 rope mast été".split()


def lines(seed, n, vocabulary=PLAIN, length=(1, 8)):
    rng = random.Random(seed)
    weights = [1 / (i + 1) ** 2 for i in range(len(vocabulary))]
    return [rng.choices(vocabulary, weights, k=rng.randint(*length)) for _ in range(n)]


def prose(path, text):
    """Writes lines of words with capitals and punctuation, and returns their counts without."""
    write(path, "".join(", ".join(line).capitalize() + ".\n" for line in text).encode())
    return Counter(sum(text, []))


def records(path, values):
    write(path, "".join(json.dumps(value) + "\n" for value in values).encode())


def rows(path):
    return [line.split("\t") for line in Path(path).read_text(encoding="utf-8").splitlines()]


SHOW = {
    "python": "for word, n in counts.itertuples(index=False): print(word.encode().hex(), n + 0)",
    "r": 'for (i in seq_len(nrow(counts))) cat(paste(charToRaw(counts$word[i]), collapse = ""), counts$count[i] + 0, "\\n")',
    "sql": ".mode list\n.headers off\nSELECT hex(word) || ' ' || (count + 0) FROM counts;",
}


def loaded(recipe, language):
    follow(recipe, "sh")
    shown = map(str.split, follow(recipe, language, SHOW[language]).splitlines())
    return [(bytes.fromhex(word).decode(), int(n)) for word, n in shown]


@pytest.mark.parametrize("language", SHOW)
@pytest.mark.parametrize("words", [AWKWARD, NUMBERS], ids=["awkward", "numbers"])
def test_load_a_result(words, language):
    expected = {word: i + 1 for i, word in enumerate(words)}
    write("corpus", " ".join(Counter(expected).elements()).encode() + b" caf\xe9" * (words is AWKWARD))
    expected |= {"caf\ufffd": 1} if words is AWKWARD else {}
    assert loaded("Load a result", language) == sorted(expected.items())


@pytest.mark.parametrize("language", SHOW)
def test_load_a_result_of_messy_text(language):
    write("corpus", b"a\0b a\0c \0 " + b"x" * 2_200_000 * (language == "sql"))
    assert loaded("Load a result", language) == [("a", 2), ("b", 1), ("c", 1)] + [("x" * 2_200_000, 1)] * (language == "sql")


@pytest.mark.parametrize("language", ["python", "sql"])
@pytest.mark.parametrize("words", [[*AWKWARD, "a\tb", " a ", "a\0b", "a\u2028b"], NUMBERS, ["2024-01-02"]], ids=["awkward", "numbers", "date"])
def test_load_json_lines(words, language):
    expected = {word: i + 1 for i, word in enumerate(words)}
    write("corpus", "\n".join(Counter(expected).elements()).encode())
    assert loaded("Load JSON Lines", language) == sorted(expected.items())


def test_rates_per_million():
    counts = prose("corpus", lines(1, 300))
    follow("Rates per million", "sh")
    assert rows("rates.tsv") == [[word, f"{1e6 * n / counts.total():.3f}"] for word, n in ranked(counts)]


def test_counts_by_year():
    texts = {year: lines(year, 400, PLAIN + [f"w{i}" for i in range(200)]) + [[f"rare{i}" for i in range(150)]] for year in (2019, 2020)}
    counts = {year: prose(f"corpus/{year}/news/a.txt", text) for year, text in texts.items()}
    records("articles.jsonl", ({"year": year, "text": " ".join(line).title()} for year, text in texts.items() for line in text))
    write("terms.txt", b"Whale\nsea\nkraken\n")
    follow("Counts by year", "sh")
    assert rows("trends.tsv") == [[str(year), word, str(counts[year][word])] for year in texts for word in ("sea", "whale")]
    assert rows("years.tsv") == [[f"corpus/{year}", word, str(n)] for year in texts for word, n in ranked(counts[year])[:100]]


def test_tf_idf():
    files = {f"corpus/{i}": prose(f"corpus/{i}", lines(i, 12)) for i in range(9)}
    files["corpus/blank"] = prose("corpus/blank", [])
    follow("TF-IDF", "sh")
    scores = json.loads(follow("TF-IDF", "python", "print(scores.to_json(orient='records'))"))
    expected = {
        (file, word): n * math.log(len(files) / sum(word in other for other in files.values()))
        for file, counts in files.items()
        for word, n in counts.items()
    }
    assert {(row["group"], row["word"]): row["tfidf"] for row in scores} == pytest.approx(expected)


def test_a_glove_vocabulary():
    text = lines(1, 300, AWKWARD)
    write("corpus", "\n".join(map(" ".join, text)).encode())
    follow("A GloVe vocabulary", "sh")
    assert rows("vocab.txt") == [[f"{word} {n}"] for word, n in ranked(Counter(sum(text, []))) if n >= 5]


def test_counts_for_a_language_model():
    text = lines(1, 100, length=(0, 6))
    write("corpus", "\n".join(map(" ".join, text)).encode())
    follow("Counts for a language model", "sh")
    sentences = [["<s>", *line, "</s>"] for line in text if line]
    expected = Counter(" ".join(s[i : i + n]) for s in sentences for n in (1, 2, 3) for i in range(len(s) - n + 1))
    assert gzip.decompress(Path("counts.gz").read_bytes()).decode() == "".join(f"{run}\t{n}\n" for run, n in sorted(expected.items()))


@pytest.mark.parametrize("planted", [["q1", "q4", "q7"], []])
def test_a_contamination_check(planted):
    rng = random.Random(1)
    questions = {f"q{i}": [f"w{rng.randrange(9999)}" for _ in range(20)] for i in range(9)}
    records("benchmark.jsonl", ({"id": key, "question": " ".join(words) + "?"} for key, words in questions.items()))
    # The others are there too, but for one word.
    copied = (words[3 : 16 if key in planted else 15] for key, words in questions.items())
    records("training.jsonl", ({"text": textwrap.fill(f"He asked: {', '.join(words).upper()}. Why?", 30)} for words in copied))
    follow("A contamination check", "sh")
    assert Path("contaminated.txt").read_text().split() == planted


def test_duplicate_lines():
    text = [separator.join(line) for separator in " \t" for line in lines(1, 300)]
    write("corpus", "\n".join(text).encode())
    follow("Duplicate lines", "sh")
    assert Path("duplicates.tsv").read_bytes().decode() == "".join(f"{line}\t{n}\n" for line, n in ranked(Counter(text)) if n > 1)
