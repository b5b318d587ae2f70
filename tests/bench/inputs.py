"""The benchmark's inputs. Each is made on first use, beside the corpora of make-corpora.

A name is KIND or KIND@SIZE, such as `logs@10M`: that many bytes of the kind's text, packed as the
kind says. A text is KIND.txt among the corpora if that exists, and is otherwise generated.
"""

import csv
import io
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

SIZES = {"1K": 10**3, "1M": 10**6, "10M": 10**7, "100M": 10**8, "250M": 25 * 10**7, "1G": 10**9}
SHARDS = 8
PACKERS = {"gz": "igzip -1 -c", "zst": "zstd -q -c", "bz2": "bzip2 -c", "xz": "xz -0 -T0 -c"}


@cache
def corpora() -> Path:
    script = Path(__file__).with_name("make-corpora")
    return Path(subprocess.check_output([script], text=True).strip())


def find_duckdb() -> str:
    """Debian has no package of it; conda-forge does."""
    prefix = corpora() / "duckdb"
    if found := shutil.which("duckdb") or shutil.which("duckdb", path=prefix / "bin"):
        return found
    if not shutil.which("micromamba"):
        sys.exit("bench: put DuckDB's `duckdb` on the PATH, or `micromamba` to install it with")
    subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "duckdb-cli"], check=True)
    return str(prefix / "bin/duckdb")


def zipf(rng: random.Random, words: list[str]) -> Callable[[int], list[str]]:
    weights = list(itertools.accumulate(1 / (rank + 3) for rank in range(len(words))))
    return lambda n: rng.choices(words, cum_weights=weights, k=n)


def lexicon(rng: random.Random, letters: str, size: int, longest: int) -> list[str]:
    """Frequent words are short, as in any language."""
    lengths = (rng.randint(1, min(longest, 1 + (i + 9).bit_length() * longest // 16)) for i in range(size))
    return ["".join(rng.choices(letters, k=length)) for length in lengths]


def cyrillic(rng: random.Random) -> Iterator[str]:
    draw = zipf(rng, lexicon(rng, "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэф", 1_500_000, 12))
    while True:
        words = draw(20)
        yield f"{words[0].title()} {' '.join(words[1:8])}, {' '.join(words[8:])}.\n"


def chinese(rng: random.Random) -> Iterator[str]:
    draw = zipf(rng, lexicon(rng, "".join(map(chr, range(0x4E00, 0x5A00))), 100_000, 3))
    while True:
        clauses = ("".join(draw(rng.randint(2, 9))) for _ in range(rng.randint(1, 8)))
        yield "，".join(clauses) + "。\n"


def xml(rng: random.Random) -> Iterator[str]:
    draw = zipf(rng, lexicon(rng, "etaoinshrdlcumwfgypbvk", 800_000, 11))
    for i in itertools.count():
        yield (
            f'  <page id="{i}">\n    <title>{" ".join(draw(3))}</title>\n'
            f"    <sha1>{rng.getrandbits(160):x}</sha1>\n"
            f'    <text bytes="{rng.randrange(9999)}" xml:space="preserve">{" ".join(draw(60))}</text>\n  </page>\n'
        )


def logs(rng: random.Random) -> Iterator[str]:
    draw = zipf(rng, lexicon(rng, "etaoinshrdlcumwfgypbvk", 50_000, 11))
    for i in itertools.count():
        query = f"?session={rng.getrandbits(rng.choice([64, 128, 900])):x}" * (i % 3 == 0)
        yield (
            f"192.0.2.{rng.randrange(256)} - - [02/Jan/2027:{i // 216000:02}:{i // 3600 % 60:02}:{i // 60 % 60:02} +0000] "
            f'"GET https://www.example.org/{"/".join(draw(rng.randint(1, 6)))}{query} HTTP/1.1" 200 {rng.randrange(50000)}\n'
        )


def recurring(rng: random.Random) -> Iterator[str]:
    """100,000 lines that come by Zipf's law, as a log's do without their times."""
    draw = zipf(rng, list(itertools.islice(logs(rng), 100_000)))
    while True:
        yield from draw(1000)


def distinct(_: random.Random) -> Iterator[str]:
    """Ten bytes a word."""
    for first in itertools.count(0, 10):
        yield " ".join([f"{i * 0x9E3779B97 % 2**36:09x}" for i in range(first, first + 10)]) + "\n"


def colliding(_: random.Random) -> Iterator[str]:
    """All have one hash in Hadoop's partitioner, and so fall in one part."""
    return ("".join(pairs) + "\n" for pairs in itertools.product(["BB", "Aa"], repeat=25))


GENERATORS: dict[str, Callable[[random.Random], Iterator[str]]] = {
    "cyrillic": cyrillic,
    "chinese": chinese,
    "xml": xml,
    "logs": logs,
    "recurring": recurring,
    "distinct": distinct,
    "repeated": lambda _: itertools.repeat("word " * 15 + "word\n"),
    "colliding": colliding,
}


def lines_of(name: str) -> Iterator[str]:
    real = corpora() / f"{name}.txt"
    if not real.exists():
        yield from GENERATORS[name](random.Random(1))
    with open(real, encoding="utf-8", newline="\n") as file:
        yield from file


def passages(lines: Iterator[str], each: int) -> Iterator[str]:
    while text := "".join(itertools.islice(lines, each)):
        yield text


def records(lines: Iterator[str]) -> Iterator[str]:
    for i, text in enumerate(passages(lines, 40)):
        yield json.dumps({"id": i, "meta": {"year": 1925 + i * 37 % 100, "score": 0.5}, "text": text}) + "\n"


def wet_record(i: int, body: bytes) -> bytes:
    header = (
        f"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/entries/{i}\r\n"
        f"WARC-Date: 2027-01-02T03:04:05Z\r\nWARC-Record-ID: <urn:uuid:{i * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**128:032x}>\r\n"
        f"WARC-Identified-Content-Language: eng\r\nContent-Type: text/plain\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return header.encode() + body + b"\r\n\r\n"


def write_wet(path: Path, texts: Iterator[str]) -> None:
    with open(path, "wb") as file:
        file.writelines(wet_record(i, text.encode()) for i, text in enumerate(texts))


def write_csv(path: Path, texts: Iterator[str]) -> None:
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(itertools.chain([("id", "text")], enumerate(texts)))


def write_tar(path: Path, texts: Iterator[str]) -> None:
    with tarfile.open(path, "w") as archive:
        for i, text in enumerate(texts):
            member = tarfile.TarInfo(f"{i}.txt")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))


def write_zip(path: Path, texts: Iterator[str]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for i, text in enumerate(texts):
            archive.writestr(f"{i}.txt", text)


# Each holds passages of 200 lines.
HOLDERS = {"wet": write_wet, "csv": write_csv, "tar": write_tar, "zip": write_zip}


def write_text(path: Path, lines: Iterator[str], size: int, encoding: str = "utf-8") -> None:
    with open(path, "w", encoding=encoding, newline="\n") as file:
        for line in lines:
            file.write(line)
            size -= len(line.encode())
            if size <= 0:
                break


def make(kind: str, size: str, path: Path) -> None:
    """KIND is a text, then perhaps `.jsonl`, `.parquet`, `.counts`, `.utf16`, `.7z` or one of HOLDERS, then a compression suffix."""
    text, *forms = kind.split(".")
    if forms[-1:] and forms[-1] in PACKERS:
        plain = get(".".join([text, *forms[:-1]]) + "@" + size)
        sources = sorted(plain.iterdir()) if plain.is_dir() else [plain]
        if plain.is_dir():
            path.mkdir()
        for source in sources:
            with open(path / f"{source.name}.{forms[-1]}" if plain.is_dir() else path, "wb") as file:
                subprocess.run([*PACKERS[forms[-1]].split(), source], stdout=file, check=True)
    elif forms == ["jsonl"]:
        path.mkdir()
        lines = records(lines_of(text))
        shards = SHARDS if size != "1K" else 1
        for shard in range(shards):
            write_text(path / f"{shard}.jsonl", lines, SIZES[size] // shards)
    elif forms == ["parquet"]:
        query = f"COPY (FROM read_ndjson('{get(f'{text}.jsonl@{size}')}/*')) TO '{path}' (FORMAT parquet, ROW_GROUP_SIZE 12288)"
        subprocess.run([find_duckdb(), "-c", query], check=True)
    elif forms and forms[0] in HOLDERS:
        with open(get(f"{text}@{size}"), encoding="utf-8", newline="\n") as file:
            HOLDERS[forms[0]](path, passages(file, 200))
    elif forms == ["7z"]:
        subprocess.run(["7z", "a", "-mx1", "-bso0", path, get(f"{text}@{size}")], check=True)
    elif forms == ["counts"]:
        counted = (f"{word}\t{len(line)}\n" for line in lines_of(text) for word in line.split())
        write_text(path, counted, SIZES[size])
    else:
        write_text(path, lines_of(text), SIZES[size], "utf-16" if forms else "utf-8")


def get(name: str) -> Path:
    kind, _, size = name.partition("@")
    if not size:
        return corpora() / kind
    path = corpora() / "made" / f"{size}-{kind}"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        unfinished = path.with_name(f"{os.getpid()}-{path.name}")
        make(kind, size, unfinished)
        unfinished.rename(path)
    return path
