"""N-grams and the other options that need words in order, and --words lines, beside yardsticks."""

import itertools
import re
from pathlib import Path

import inputs
import peers
from runner import Runner, duckdb, mpwc, ratio, row, table


def without_markers(text: Path, path: Path) -> Path:
    """Language-model toolkits refuse a text that holds their own symbols."""
    symbol = re.compile(rb"<(/?s|unk)>")
    with open(text, "rb") as lines, open(path, "wb") as kept:
        kept.writelines(itertools.filterfalse(symbol.search, lines))
    return path


def write_questions(text: Path, path: Path, ngrams: int, order: int) -> None:
    """Every third line that is long enough, until they hold this many n-grams."""
    with open(text, "rb") as lines, open(path, "wb") as questions:
        for line in itertools.islice(lines, 0, None, 3):
            if (words := len(line.split())) >= order and ngrams > 0:
                questions.write(line)
                ngrams -= words - order + 1


def beside_others(runner: Runner) -> None:
    """A peer's command may hold {order} too. It is timed on the plain n-grams."""
    table("Input, bare", "Options", "Seconds", "Beside", "Its seconds", "mpwc is")
    for name, options, order in [
        ("prose.txt", "-n 3", 3),
        ("prose.txt", "-n 5", 5),
        ("prose.txt", "-i --words unicode --once-per line", 0),
        ("cyrillic@100M", "-i --words unicode -n 2", 0),
        ("distinct@100M", "", 0),
    ]:
        if runner.arguments.only not in f"{name} {options}":
            continue
        path = without_markers(inputs.get(name), Path("prose")) if order else inputs.get(name)
        commands = {"mpwc": mpwc(0, *options.split(), path), **runner.baseline(0, *options.split(), path)}
        commands |= runner.peers(input=path, order=order) if order else {}
        seconds = runner.time(path, commands, ())
        ours = seconds.pop("mpwc")
        for cells in [(other, theirs, ratio(theirs, ours)) for other, theirs in seconds.items()] or [("", "", "")]:
            row(name, options and f"`{options}`", ours, *cells)


def beside_itself(runner: Runner) -> None:
    table("prose.txt, bare", "Seconds", "Yardstick", "Its seconds", "mpwc takes")
    prose = inputs.get("prose.txt")
    write_questions(prose, Path("questions"), 100_000, 13)
    for options, yardstick, others in [
        ("-n 13 --only questions", "the plain count", [""]),
        ("-n 3 --span sentence", "`-n 3`", ["-n 3"]),
        ("-n 1-5", "five separate runs", [f"-n {order}" for order in range(1, 6)]),
    ]:
        if runner.arguments.only in options:
            commands = {str(i): mpwc(0, *x.split(), prose, name=str(i)) for i, x in enumerate([options, *others])}
            ours, *theirs = runner.time(prose, commands, ()).values()
            row(f"`{options}`", ours, yardstick, sum(theirs), ratio(ours, sum(theirs)))


def lines(runner: Runner) -> None:
    table("`--words lines`, 2 ranks", "Seconds", "Beside", "Its seconds", "mpwc is")
    for name in runner.arguments.inputs or ["logs@1G", "recurring@1G"]:
        if runner.arguments.only not in f"--words lines {name}":
            continue
        logs = inputs.get(name)
        commands = {
            "mpwc": mpwc(2, "--words=lines", logs),
            "DuckDB, 2 threads": duckdb(logs, {"words": "[line]"}),
            "`sort`, `uniq -c`": (peers.shell(f"export LC_ALL=C; sort -S4G {logs} | uniq -c >uniq"), Path("uniq")),
        }
        seconds = runner.time(logs, commands, tuple(commands)[:2])
        ours = seconds.pop("mpwc")
        for peer, theirs in seconds.items():
            row(name, ours, peer, theirs, ratio(theirs, ours))


def spans(runner: Runner) -> None:
    beside_others(runner)
    beside_itself(runner)
    lines(runner)
