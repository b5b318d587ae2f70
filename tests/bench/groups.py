"""--by a field with 100 values, beside DuckDB."""

import itertools
import json
from pathlib import Path

import inputs
import peers
import timing
from runner import Runner, mpwc, ratio, row, table

TOP = "QUALIFY row_number() OVER (PARTITION BY year ORDER BY n DESC, word) <= 100"


def write_records(path: Path) -> None:
    """Forty lines of prose each, with their years in no order."""
    lines = inputs.lines_of("prose")
    texts = iter(lambda: "".join(itertools.islice(lines, 40)), "")
    with open(path, "w", encoding="utf-8") as file:
        for i, text in enumerate(texts):
            file.write(json.dumps({"id": i, "year": 1925 + i * 37 % 100, "text": text}) + "\n")


def duckdb(path: Path, tail: str) -> tuple[list[str], Path]:
    records = f"read_ndjson('{path}', columns = {{'year': 'INTEGER', 'text': 'VARCHAR'}})"
    lines = f"SELECT year, replace(replace(text, chr(10), ' '), chr(13), ' ') AS line FROM {records}"
    words = f"SELECT year, unnest({peers.SPLIT}) AS word FROM ({lines})"
    query = f"SELECT year, word, count(*) AS n FROM ({words}) WHERE word <> '' GROUP BY year, word"
    query = f"SELECT * FROM ({query}) {tail}"
    target = "'duckdb' (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '', ESCAPE '')"
    return [inputs.find_duckdb(), "-c", f"SET threads = 2; COPY ({query}) TO {target}"], Path("duckdb")


def groups(runner: Runner) -> None:
    table("`--by year`, 2 ranks", "Seconds", "DuckDB, 2 threads", "mpwc is")
    path = Path("years.jsonl")
    write_records(path)
    for options, tail in [
        ("-r 2", "ORDER BY year, word"),
        ("--sort count", "ORDER BY year, n DESC, word"),
        ("-k 100", f"{TOP} ORDER BY year, n DESC, word"),
    ]:
        if runner.arguments.only in options:
            commands = {"mpwc": mpwc(2, "--json-field=text", "--by=year", *options.split(), path)}
            commands["peer"] = duckdb(path, tail)
            ours, theirs = runner.time(path, commands, tuple(commands), timing.ANY_ORDER).values()
            row(f"`{options}`", ours, theirs, ratio(theirs, ours))
