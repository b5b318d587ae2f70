"""CSV and chat JSON beside DuckDB, and WET beside the same pages as plain text."""

import csv
import gzip
import io
import itertools
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import inputs
import peers

if TYPE_CHECKING:
    from bench import Bench

COPIES = 26  # of the dictionary, for a gigabyte of text
SHARDS = 13


def passages(lines: int) -> Iterator[str]:
    with open(inputs.corpora() / "gcide-once.txt", encoding="utf-8", errors="replace") as file:
        while text := "".join(itertools.islice(file, lines)):
            yield text


def made(name: str, make: Callable[[Path], None]) -> Path:
    path = inputs.corpora() / "made" / f"records-{name}"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        unfinished = path.with_name(f"{os.getpid()}-{path.name}")
        make(unfinished)
        unfinished.rename(path)
    return path


def repeat(path: Path, head: str, body: str) -> None:
    with open(path, "wb") as file:
        file.writelines([head.encode(), *[body.encode()] * COPIES])


def make_csv(path: Path) -> None:
    rows = io.StringIO()
    csv.writer(rows).writerows((i, "2027-01-02", text, i % 5) for i, text in enumerate(passages(10)))
    repeat(path, "id,date,text,stars\r\n", rows.getvalue())


def make_chat(path: Path) -> None:
    turns = ({"role": role, "content": text} for role, text in zip(itertools.cycle(["user", "assistant"]), passages(10)))
    chats = iter(lambda: list(itertools.islice(turns, 6)), [])
    repeat(path, "", "".join(json.dumps({"id": i, "messages": chat}) + "\n" for i, chat in enumerate(chats)))


def wet_record(i: int, body: bytes) -> bytes:
    header = (
        f"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/entries/{i}\r\n"
        f"WARC-Date: 2027-01-02T03:04:05Z\r\nWARC-Record-ID: <urn:uuid:{i * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**128:032x}>\r\n"
        f"WARC-Identified-Content-Language: eng\r\nContent-Type: text/plain\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return header.encode() + body + b"\r\n\r\n"


def shards(wrap: Callable[[int, bytes], bytes]) -> Callable[[Path], None]:
    """Pages of about 7 KB, each a gzip member, as Common Crawl's are."""

    def make(path: Path) -> None:
        data = b"".join(gzip.compress(wrap(i, text.encode()), 6) for i, text in enumerate(passages(200)))
        path.mkdir()
        for shard in range(SHARDS):
            (path / f"{shard}.gz").write_bytes(data * (COPIES // SHARDS))

    return make


def cases() -> Iterator[tuple[str, Path, list[str], str, list[str] | Path]]:
    """A name, the input, mpwc's options, and a yardstick: DuckDB's command, or mpwc's other input."""
    line = "(SELECT replace({}, chr(10), ' ') AS line FROM {})"
    path = made("gcide.csv", make_csv)
    source = line.format("text", f"read_csv('{path}')")
    yield "CSV", path, ["--column=text"], "DuckDB's `read_csv`", peers.duckdb(source, Path("peer"))
    path = made("chat.jsonl", make_chat)
    source = line.format("m.content", f"(SELECT unnest(messages) AS m FROM read_ndjson('{path}'))")
    yield "Chat JSON", path, ["--json-field=messages[].content"], "DuckDB's `read_ndjson`", peers.duckdb(source, Path("peer"))
    bodies = made("bodies", shards(lambda _, body: body))
    yield "WET", made("wet", shards(wet_record)), [], "mpwc on the bodies as .gz", bodies


def records(runner: "Bench") -> None:
    import bench  # which imports this module

    bench.table("Input, 2 ranks", "Seconds", "Yardstick", "Its seconds", "mpwc is")
    for name, path, options, yardstick, other in cases():
        if runner.arguments.only in name:
            peer = bench.mpwc(2, other, name="peer") if isinstance(other, Path) else (other, Path("peer"))
            commands = {"mpwc": bench.mpwc(2, *options, path), "peer": peer}
            ours, theirs = runner.time(path, commands, tuple(commands)).values()
            bench.row(name, ours, yardstick, theirs, bench.ratio(theirs, ours))
