"""The options that need words in order, and --words lines, each beside its yardstick."""

import itertools
import random
from pathlib import Path

import inputs
import peers
import timing
from runner import Runner, duckdb, mpwc, ratio, row, table


def write_questions(text: Path, path: Path, ngrams: int, order: int) -> None:
    """Every third line that is long enough, until they hold this many n-grams."""
    with open(text, "rb") as lines, open(path, "wb") as questions:
        for line in itertools.islice(lines, 0, None, 3):
            if (words := len(line.split())) >= order and ngrams > 0:
                questions.write(line)
                ngrams -= words - order + 1


def write_recurring(text: Path, path: Path) -> Path:
    """Two million lines drawn from 100,000 by Zipf's law, as a log's are without their times."""
    with open(text, "rb") as lines, open(path, "wb") as drawn:
        known = list(itertools.islice(lines, 100_000))
        drawn.writelines(random.Random(1).choices(known, [1 / (i + 1) for i in range(len(known))], k=2_000_000))
    return path


def spans(runner: Runner) -> None:
    table("Options", "Ranks", "Seconds", "Yardstick", "Its seconds", "mpwc takes")
    prose = inputs.get("prose.txt")
    write_questions(prose, Path("questions"), 100_000, 13)
    for options, yardstick, others in [
        ("-i --words unicode --once-per line", "without `--once-per`", ["-i --words unicode"]),
        ("-n 13 --only questions", "the plain count", [""]),
        ("-n 3 --span sentence", "`-n 3`", ["-n 3"]),
        ("-n 1-5", "five separate runs", [f"-n {order}" for order in range(1, 6)]),
    ]:
        if runner.arguments.only in options:
            commands = {str(i): mpwc(0, *x.split(), prose, name=str(i)) for i, x in enumerate([options, *others])}
            ours, *theirs = runner.time(prose, commands, ()).values()
            row(f"`{options}`", 1, ours, yardstick, sum(theirs), ratio(ours, sum(theirs)))

    for kind in ["distinct", "recurring"]:
        if runner.arguments.only not in f"--words lines {kind}":
            continue
        logs = inputs.get("logs@100M")
        if kind == "recurring":
            logs = write_recurring(logs, Path("recurring"))
        commands = {
            "mpwc": mpwc(2, "--words=lines", logs),
            "DuckDB": duckdb(logs, {"words": "[line]"}),
            "`sort`, `uniq -c`": (peers.shell(f"LC_ALL=C sort {logs} | LC_ALL=C uniq -c >uniq"), Path("uniq")),
        }
        seconds = runner.time(logs, commands, ("mpwc", "DuckDB"), timing.ANY_ORDER)
        ours = seconds.pop("mpwc")
        for peer, theirs in seconds.items():
            row(f"`--words lines`, {kind}", 2, ours, peer, theirs, ratio(ours, theirs))
