"""Two common questions, beside the same in DuckDB."""

import inputs
import peers
from runner import Runner, duckdb, mpwc, ratio, row, table

# DuckDB's Unicode words are a regular expression's, so its result is close but not the same.
UNICODE = {
    "words": r"regexp_extract_all(lower(line), '[\pL\pN_]+(?:[''.][\pL\pN_]+)*')",
    "tail": "ORDER BY n DESC, word LIMIT 100",
}
PAIRS = {
    "words": "list_transform(t[2:], lambda w, i: t[i] || ' ' || w)",
    "source": f"(SELECT list_filter({peers.SPLIT}, lambda w: w <> '') AS t FROM {{}})",
}


def options(runner: Runner) -> None:
    table("Input, 2 ranks", "Options", "Seconds", "DuckDB, 2 threads", "mpwc is")
    for name in runner.arguments.inputs or ["gcc.txt"]:
        path = inputs.get(name)
        for given, query in [("-i --words unicode -k 100", UNICODE), ("-n 2", PAIRS)]:
            commands = {"mpwc": mpwc(2, *given.split(), path), "peer": duckdb(path, query)}
            ours, theirs = runner.time(path, commands, tuple(commands) * (query is PAIRS)).values()
            row(name, f"`{given}`", ours, theirs, ratio(theirs, ours))
