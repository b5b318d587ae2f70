"""The options that need words in order, and --words lines, each beside its yardstick."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING

import inputs
import peers
import timing

if TYPE_CHECKING:
    from bench import Bench


def write_questions(text: Path, path: Path, ngrams: int, order: int) -> None:
    """Every third line that is long enough, until they hold this many n-grams."""
    with open(text, "rb") as lines, open(path, "wb") as questions:
        for line in itertools.islice(lines, 0, None, 3):
            if (words := len(line.split())) >= order and ngrams > 0:
                questions.write(line)
                ngrams -= words - order + 1


def spans(runner: "Bench") -> None:
    import bench  # which imports this module

    bench.table("Options", "Ranks", "Seconds", "Yardstick", "Its seconds", "mpwc takes")
    prose = inputs.get("prose.txt")
    write_questions(prose, Path("questions"), 100_000, 13)
    for options, yardstick, others in [
        ("-i --words unicode --once-per line", "without `--once-per`", ["-i --words unicode"]),
        ("-n 13 --only questions", "the plain count", [""]),
        ("-n 3 --span sentence", "`-n 3`", ["-n 3"]),
        ("-n 1-5", "five separate runs", [f"-n {order}" for order in range(1, 6)]),
    ]:
        if runner.arguments.only in options:
            commands = {str(i): bench.mpwc(0, *x.split(), prose, name=str(i)) for i, x in enumerate([options, *others])}
            ours, *theirs = runner.time(prose, commands, ()).values()
            bench.row(f"`{options}`", 1, ours, yardstick, sum(theirs), bench.ratio(ours, sum(theirs)))

    if runner.arguments.only in "--words lines":
        logs = inputs.get("logs@100M")
        commands = {
            "mpwc": bench.mpwc(2, "--words=lines", logs),
            "DuckDB": bench.duckdb(logs, {"words": "[line]"}),
            "`sort`, `uniq -c`": (peers.shell(f"LC_ALL=C sort {logs} | LC_ALL=C uniq -c >uniq"), Path("uniq")),
        }
        seconds = runner.time(logs, commands, ("mpwc", "DuckDB"), timing.ANY_ORDER)
        for peer in list(commands)[1:]:
            bench.row("`--words lines`", 2, seconds["mpwc"], peer, seconds[peer], bench.ratio(seconds["mpwc"], seconds[peer]))
