"""Compressed text, JSON Lines and a tree of files, each beside its yardstick."""

import inputs
import timing
from runner import Runner, duckdb, mpwc, ratio, row, shell, table


def formats(runner: Runner) -> None:
    table("Input", "Ranks", "Seconds", "Yardstick", "Its seconds", "mpwc is")
    if runner.arguments.only in (name := "gcc.jsonl.gz@250M"):
        path = inputs.get(name)
        commands = {"mpwc": mpwc(2, "--json-field=text", path), "peer": duckdb(path)}
        ours, theirs = runner.time(path, commands, tuple(commands)).values()
        row(name, 2, ours, "DuckDB's `read_ndjson`", theirs, ratio(theirs, ours))
    for name, ranks, unpack, text in [
        ("gcc.gz@250M", 0, "igzip -dc {}", "gcc@250M"),
        ("gcc.zst@250M", 0, "zstd -dc {}", "gcc@250M"),
        ("gcc.bz2@250M", 2, "lbzip2 -n2 -dc {}", "gcc@250M"),
        ("linux", 2, "find {} -type f -print0 | xargs -0 cat", "linux.txt"),
    ]:
        if runner.arguments.only not in name:
            continue
        path = inputs.get(name)
        timing.cache(inputs.get(text))
        commands = {"mpwc": mpwc(ranks, path), "unpack": shell(unpack.format(path))}
        commands["count"] = mpwc(ranks, inputs.get(text), name="text")
        ours, *theirs = runner.time(path, commands, ("mpwc", "count") * ("@" in text)).values()
        yardstick = f"`{unpack.split(' {}')[0]}`" + " and `cat`" * (name == "linux") + ", plus counting the text"
        row(name, ranks or 1, ours, yardstick, sum(theirs), ratio(sum(theirs), ours))
