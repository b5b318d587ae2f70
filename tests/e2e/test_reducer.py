"""The reducer's memory, where words are huge."""

import hashlib
import json
from pathlib import Path

import pytest
from harness import run

pytestmark = pytest.mark.native
MIB = 1 << 20


@pytest.mark.parametrize("args", [[], ["--sort=count"], ["-k1000"]])
@pytest.mark.parametrize("words, size", [(60, 4_000_000), (500, 400_000)])
def test_merging_huge_words_stays_within_the_budget(args, words, size):
    def word(i):
        return b"%04d" % i + b"x" * size

    with open("in", "wb") as file:
        for i in range(words):
            file.write(word(i * 7 % words) + b"\n")
    run(*args, "-S32M", "--stats=stats", "in", "out")
    stats = json.loads(Path("stats").read_text())
    assert stats["spilled_bytes"] > 0
    assert stats["ranks"][0]["peak_memory_bytes"] < (32 + 48) * MIB + 4 * size

    expected, found = hashlib.sha256(), hashlib.sha256()
    for i in range(words):
        expected.update(word(i) + b"\t1\n")
    with open("out/part-r-00000", "rb") as part:
        for line in part:
            found.update(line)
    assert found.digest() == expected.digest()
