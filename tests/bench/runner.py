"""What the suites share: commands, timing them in turn, and the rows of Markdown tables."""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path

import peers
import timing

ROOT = Path(__file__).resolve().parents[2]
MPIRUN = shlex.split(os.environ.get("MPIRUN", "mpirun"))

Command = tuple[list[str], Path]


def mpwc(ranks: int, *args: object, name: str = "", program: Path = ROOT / "mpwc") -> Command:
    output = Path(f"mpwc-{ranks}{name}")
    launcher = [*MPIRUN, "-np", str(ranks)] if ranks else []
    return [*launcher, str(program), "-q", *map(str, args), str(output)], output


def duckdb(path: Path, query: dict[str, str] | None = None) -> Command:
    query, output = dict(query or {}), Path("duckdb")
    source = peers.json_source(path) if "jsonl" in path.name else peers.text_source(path)
    return peers.duckdb(query.pop("source", "{}").format(source), output, **query), output


def shell(line: str) -> Command:
    return peers.shell(line), Path("none")


def table(*heads: str) -> None:
    print("\n| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|", flush=True)


def row(*cells: object) -> None:
    print("| " + " | ".join(f"{c:#.3g}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)


def ratio(slow: float, fast: float) -> str:
    return f"{slow / fast:.{1 if slow > 3 * fast else 2}f}x"


def stats(ranks: int, *args: object) -> dict:
    timing.run_once(*mpwc(ranks, "--stats=stats", *args))
    return json.loads(Path("stats").read_text())


def peak(ranks: int, *args: object) -> str:
    return f"{max(rank['peak_memory_bytes'] for rank in stats(ranks, *args)['ranks']) / 2**20:.0f}"


class Runner:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments

    def peers(self, **fields: object) -> dict[str, Command]:
        """The commands of --peer and --inexact-peer, with their fields filled in."""
        named = (peer.split("=", 1) for peer in self.arguments.peer + self.arguments.inexact_peer)
        return {
            name: (shlex.split(line.format(output=f"peer{i}", **fields)), Path(f"peer{i}"))
            for i, (name, line) in enumerate(named)
        }

    def baseline(self, ranks: int, *args: object) -> dict[str, Command]:
        """The same job for --baseline, if there is one."""
        program = self.arguments.baseline
        return {"The baseline": mpwc(ranks, *args, name="old", program=program)} if program else {}

    def time(
        self,
        path: Path,
        commands: dict[str, Command],
        agree: tuple[str, ...],
        join: list[str] = timing.SORTED_PARTS,
        alike: bool = False,
    ) -> dict[str, float]:
        timing.cache(path)
        small = path.name.startswith("1K")
        seconds = timing.medians(commands, self.arguments.runs * (4 if small else 1), alike)
        if len({timing.digest(commands[name][1], join) for name in agree}) > 1:
            sys.exit(f"bench: {', '.join(agree)} disagree on {path}")
        for _, output in commands.values():
            timing.remove(output)
        return seconds
