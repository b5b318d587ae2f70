"""Every feature, through each way of calling mpwc. Inside tests/cluster/with-slurm, that includes srun."""

import os
import subprocess
from pathlib import Path

import inputs
import timing
from runner import Command, Runner, mpwc, ratio, row, table

TEXT = "manuals"
RECORDS = "--json-field text"
WORDS = "-i --words unicode"
CASES = [
    *((kind, "") for kind in [TEXT, "gcc", *inputs.GENERATORS]),
    *((f"{TEXT}.{form}", "") for form in ["gz", "zst", "bz2", "xz", "utf16", "tar", "tar.zst", "zip", "7z", "wet"]),
    (f"{TEXT}.jsonl", RECORDS),
    (f"{TEXT}.jsonl.gz", RECORDS),
    (f"{TEXT}.jsonl", f"{RECORDS} --by meta.year"),
    (f"{TEXT}.csv", "--column text"),
    (f"{TEXT}.parquet", "--column text"),
    (f"{TEXT}.tar", "--by file"),
    (f"{TEXT}.counts", "--merge"),
    *((TEXT, options) for options in [
        "-i", WORDS, f"{WORDS} --locale tr", "--words lines", "--delimiters ,.", "--stopwords stop", "--skip tutorial",
        "--skip boundaries", "--invalid-utf8 replace", "--once-per line", "--once-per file", "-n 3",
        "-n 1-3 --markers", "-n 3 --span paragraph", "-n 3 --span sentence", "-n 3 -k 100", "-n 3 --only stop", "-k 100",
        "--min-count 30", "--sort word", "--sort count", "-r 1", "-r 64", "--single-file", "--format jsonl",
        "--format csv", "--compress zstd", "--report report.html", "--io read", "-S 32M",
    ]),
    ("cyrillic", f"{WORDS} -n 2"),
]  # fmt: skip


def ways(args: list[object]) -> dict[str, Command]:
    commands = {"`./mpwc`": mpwc(0, *args), "`mpirun -np 2`": mpwc(2, *args)}
    if "WITH_SLURM_DIR" in os.environ:
        line, output = mpwc(0, *args, name="srun")
        commands["`srun`, 2 hosts"] = ["srun", "--mpi=pmix", "-N2", "-n2", *line], output
    return commands


def join_for(options: str) -> list[str]:
    """The quickest way to one order."""
    if any(option in options for option in ["--sort", "-k", "--single-file"]):
        return timing.ONE_ORDER
    return timing.ANY_ORDER if any(x in options for x in ["--by", "lines", "jsonl"]) else timing.SORTED_PARTS


def takes(command: Command) -> bool:
    timing.remove(command[1])
    return subprocess.run(command[0], stderr=subprocess.DEVNULL).returncode == 0


def matrix(runner: Runner) -> None:
    Path("stop").write_text("the of and a to in is or as by\n")
    Path("tutorial").write_text("\\.\n\\,\n\\!\nto\n")
    Path("boundaries").write_text("\\bthe\\b\n\\b\\d+\\b\n")
    sizes, baseline = runner.arguments.sizes, runner.arguments.baseline
    heads = [*ways([]), *["Bare, speed over baseline", "2 ranks"] * bool(baseline)]
    table("Input", "Options", *(f"{size}B, ms: {head}" if head == heads[0] else head for size in sizes for head in heads))
    for kind, options in CASES:
        if runner.arguments.only not in f"{kind} {options}":
            continue
        cells: list[str] = []
        for size in sizes:
            path = inputs.get(f"{kind}@{size}")
            commands = ways([*options.split(), path])
            ours = len(commands)
            agree = tuple(commands) if "--compress" not in options and "csv" not in options else ()
            earlier = [mpwc(ranks, *options.split(), path, name="old", program=baseline) for ranks in [0, 2]] if baseline else []
            if earlier and takes(earlier[0]):
                commands |= {"bare": earlier[0], "two": earlier[1]}
            seconds = [*runner.time(path, commands, agree, join_for(options), alike=True).values()]
            cells += [f"{1000 * time:.0f}" for time in seconds[:ours]]
            cells += [ratio(old, new) for old, new in zip(seconds[ours:], seconds)] or [""] * len(earlier)
        row(kind, options and f"`{options}`", *cells)
