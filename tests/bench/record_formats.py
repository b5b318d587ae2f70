"""CSV and chat JSON beside DuckDB, and WET beside the same pages as plain text."""

import csv
import gzip
import io
import itertools
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import inputs
import peers
from runner import Command, Runner, mpwc, ratio, row, table

COPIES = 26  # of the dictionary, for a gigabyte of text
SHARDS = 13


def passages(lines: int) -> Iterator[str]:
    with open(inputs.corpora() / "gcide-once.txt", encoding="utf-8", errors="replace") as file:
        yield from inputs.passages(file, lines)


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


def shards(wrap: Callable[[int, bytes], bytes]) -> Callable[[Path], None]:
    """Pages of about 7 KB, each a gzip member, as Common Crawl's are."""

    def make(path: Path) -> None:
        data = b"".join(gzip.compress(wrap(i, text.encode()), 6) for i, text in enumerate(passages(200)))
        path.mkdir()
        for shard in range(SHARDS):
            (path / f"{shard}.gz").write_bytes(data * (COPIES // SHARDS))

    return make


def duckdb(text: str, rows: str) -> Command:
    output = Path("peer")
    return peers.duckdb(f"(SELECT replace({text}, chr(10), ' ') AS line FROM {rows})", output), output


def cases(baseline: Path | None) -> Iterator[tuple[str, Path, list[str], str, Command]]:
    """A name, the input, mpwc's options, and a yardstick with its command."""
    path = made("gcide.csv", make_csv)
    yield "CSV", path, ["--column=text"], "DuckDB's `read_csv`", duckdb("text", f"read_csv('{path}')")
    path = made("chat.jsonl", make_chat)
    peer = duckdb("m.content", f"(SELECT unnest(messages) AS m FROM read_ndjson('{path}'))")
    yield "Chat JSON", path, ["--json-field=messages[].content"], "DuckDB's `read_ndjson`", peer
    peer = mpwc(2, made("bodies", shards(lambda _, body: body)), name="peer")
    yield "WET", made("wet", shards(inputs.wet_record)), [], "mpwc on the bodies as .gz", peer
    if baseline:
        path, options = inputs.get("gcide.jsonl@1G"), ["--json-field=text"]
        yield "JSON Lines", path, options, "The baseline", mpwc(2, *options, path, name="peer", program=baseline)


def records(runner: Runner) -> None:
    table("Input, 2 ranks", "Seconds", "Yardstick", "Its seconds", "mpwc is")
    for name, path, options, yardstick, peer in cases(runner.arguments.baseline):
        if runner.arguments.only in name:
            commands = {"mpwc": mpwc(2, *options, path), "peer": peer}
            ours, theirs = runner.time(path, commands, tuple(commands)).values()
            row(name, ours, yardstick, theirs, ratio(theirs, ours))
