"""Budgets, limits and sizes that small texts do not reach."""

import hashlib
import itertools
import os
import subprocess
from pathlib import Path

import model
import pytest
from harness import command, counts, parts, run, stats, write, zstd

pytestmark = pytest.mark.native
MIB = 1 << 20


@pytest.mark.parametrize("args", [[], ["-r1"], ["--sort=count"], ["-i", "--words=unicode", "-r5"]])
def test_distinct_words_stay_within_the_budget(args):
    write("in", subprocess.check_output(["seq", "6000000"]))
    run(*args, "in", "free", ranks=2)
    run(*args, "-S32M", "--stats=stats", "in", "out", ranks=2)
    assert stats()["spilled_bytes"] > 0 and stats()["words"] == stats()["distinct_words"] == 6000000
    assert max(rank["peak_memory_bytes"] for rank in stats()["ranks"]) < (32 + 48) * MIB
    assert parts() == parts("free")


def test_words_that_all_fall_in_one_part():
    # "Aa" and "BB" have the same hash, and so have all words made of them.
    words = [b"".join(pairs) for pairs in itertools.product([b"Aa", b"BB"], repeat=19)]
    run("-S32M", "--stats=stats", write("in", b" ".join(reversed(words))), "out", ranks=3)
    assert parts()[model.part_of(words[0], 3)] == model.render((word, 1) for word in words)
    assert max(rank["peak_memory_bytes"] for rank in stats()["ranks"]) < (32 + 48) * MIB


def test_memory_does_not_grow_with_a_repeating_input():
    with open("in", "wb") as file:
        for _ in range(40):
            file.write(b"one two three four five six\n" * 200000)
    assert counts("--stats=stats", "in") == dict.fromkeys(b"one two three four five six".split(), 8000000)
    assert stats()["ranks"][0]["peak_memory_bytes"] < 48 * MIB


@pytest.mark.parametrize("ngram", [1, 2])
def test_chinese_without_spaces_stays_within_the_budget(ngram):
    repeats = 550000
    found = counts("-S32M", "--stats=stats", "--words=unicode", f"-n{ngram}", write("in", "我们喜欢大海".encode() * repeats))
    pairs = {"我们 喜欢": repeats, "喜欢 大海": repeats, "大海 我们": repeats - 1}
    expected = pairs if ngram == 2 else dict.fromkeys(["我们", "喜欢", "大海"], repeats)
    assert found == {word.encode(): n for word, n in expected.items()}
    assert stats()["ranks"][0]["peak_memory_bytes"] < (32 + 48) * MIB


@pytest.mark.slow
def test_ngrams_after_4_gib_of_lines_that_have_none():
    # Each byte becomes the three of U+FFFD.
    words = [bytes([letter]) for letter in b"abcdefghijklmnopq"]
    write("in.zst", zstd(b"\xff" * 96000000 + b"\n") * 15 + zstd(b" ".join(words)))
    found = counts("-S32M", "-n16", "--invalid-utf8=replace", "in.zst", timeout=600)
    assert found == {b" ".join(words[:16]): 1, b" ".join(words[1:]): 1}


@pytest.mark.slow
def test_a_count_past_32_bits():
    assert counts(write("in.zst", zstd(b"a " * 2**25) * 129), timeout=600) == {b"a": 2**32 + 2**25}


@pytest.mark.slow
def test_a_word_at_the_limit():
    word = zstd(b"x" * (64 * MIB)) * 4
    run(write("in.zst", word + zstd(b" ") + word), "-r1", "out", ranks=2)
    assert parts() == [b"x" * (256 * MIB) + b"\t2\n"]
    assert b"longer than" in run(write("in.zst", word + zstd(b"x")), "-", status=1).stderr


@pytest.mark.slow
def test_one_rank_sends_more_than_2_gib():
    def block(first):
        return b"".join(b"%08d%s" % (i, b"x" * 991 + b"\n") for i in range(first, first + 10000))

    # Only rank 0 reads a pipe, and of the text that it does not share out it keeps a quarter.
    os.mkfifo("pipe")
    job = subprocess.Popen(command("--stats=stats", "-S256M", "--sort=word", "pipe", "out", ranks=4))
    expected = hashlib.sha256()
    with open("pipe", "wb") as pipe:
        for first in range(0, 3000000, 10000):
            pipe.write(block(first))
            expected.update(block(first).replace(b"\n", b"\t1\n"))
    assert job.wait() == 0
    reader = stats()["ranks"][0]
    assert reader["shared_bytes"] + reader["shuffled_bytes"] > 2**31 and stats()["shuffled_bytes"] > 2**31
    found = hashlib.sha256()
    for part in sorted(Path("out").glob("part-*")):
        found.update(part.read_bytes())
        part.unlink()
    assert found.digest() == expected.digest()
