"""Times mpwc beside its peers, checks that they agree, and prints Markdown tables."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import archives
import groups
import inputs
import parquet
import peers
import prefilter
import record_formats
import spans
import timing

ROOT = Path(__file__).resolve().parents[2]
MPIRUN = shlex.split(os.environ.get("MPIRUN", "mpirun"))
CORPORA = ["kjv.txt", "gcide.txt", "linux.txt"]
HELD_OUT = ["gcc.txt", "manuals.txt"]
KERNELS = {"avx2": "AVX2", "avx512": "AVX-512", "neon": "NEON"}
STOPWORDS = "the of and a to in is or as by".split()

Command = tuple[list[str], Path]


@dataclass
class Case:
    """A row of the matrix: mpwc's options, and how DuckDB and coreutils do the same."""

    kind: str
    options: str = ""
    query: dict[str, str] = field(default_factory=dict)
    pipeline: dict[str, str] = field(default_factory=dict)
    exact: bool = True  # whether DuckDB's query has the very same meaning


OPTIONS = [
    Case("gcide", "-i", {"words": peers.SPLIT.replace("line", "lower(line)")}, {"before": "tr A-Z a-z"}),
    Case("gcide", "--stopwords stop", {"where": f"word NOT IN {tuple(STOPWORDS)}"}, {"after": "grep -vwFf stop"}),
    Case("gcide", "-k 100", {"tail": f"ORDER BY {peers.BY_COUNT} LIMIT 100"}, {"after": "sort -rn | head -100"}),
    Case("gcide", "--sort count", {"tail": f"ORDER BY {peers.BY_COUNT}"}, {"after": "sort -rn"}),
    Case("gcide", "--once-per line", {"words": f"list_distinct({peers.SPLIT})"}),
    Case(
        "gcide",
        "-i --words unicode -k 100",
        {
            "words": r"regexp_extract_all(lower(line), '[\pL\pN_]+(?:[''.][\pL\pN_]+)*')",
            "tail": f"ORDER BY {peers.BY_COUNT} LIMIT 100",
        },
        {"before": "tr A-Z a-z | tr -cs a-z0-9 ' '", "after": "sort -rn | head -100"},
        exact=False,
    ),
    Case(
        "gcide",
        "--ngram 2",
        {"words": "list_transform(t[2:], lambda w, i: t[i] || ' ' || w)", "source": f"(SELECT {peers.TOKENS} AS t FROM {{}})"},
    ),
]
MATRIX = [
    *(Case(kind) for kind in ["kjv", "gcide", "linux", *inputs.GENERATORS]),
    Case("gcide.gz", pipeline={"reader": "gzip -dc"}),
    Case("gcide.zst", pipeline={"reader": "zstd -dc"}),
    Case("gcide.bz2", pipeline={"reader": "bzip2 -dc"}),
    Case("gcide.xz", pipeline={"reader": "xz -dc"}),
    Case("gcide.utf16", pipeline={"reader": "iconv -f utf-16"}),
    Case("gcide.jsonl.gz", "--json-field text", pipeline={"reader": "gzip -dcr"}),
    *OPTIONS,
    Case("gcide", "--sort word"),
    Case("gcide", "--min-count 30", {"tail": "HAVING n >= 30 ORDER BY word"}, {"after": "awk '$1 >= 30'"}),
    Case("gcide", "--once-per file", {"total": "1"}),
    Case("gcide", "--delimiters ,.", {"words": peers.SPLIT.replace("line", "replace(replace(line, ',', ' '), '.', ' ')")}, {"before": "tr ,. ' '"}),
    Case(
        "gcide",
        "--skip patterns",
        {"words": peers.SPLIT.replace("line", r"regexp_replace(replace(line, '.', ''), '[0-9]+', '', 'g')")},
        {"before": r"sed -E 's/\.//g; s/[0-9]+//g'"},
    ),
    Case("gcide", "--invalid-utf8 replace"),
    Case("gcide", "--io read"),
    Case("gcide", "-r 64"),
    Case("gcide", "-S 32M"),
    Case("gcide", "--compress zstd", {"format": ", COMPRESSION zstd"}, {"after": "zstd -q"}, exact=False),
    Case("cyrillic", "-i", OPTIONS[0].query),
    Case("cyrillic", "-i --words unicode -k 100", OPTIONS[5].query, exact=False),
    Case("cyrillic", "-i --words unicode -n 2", {
        "words": OPTIONS[6].query["words"], "source": f"(SELECT {OPTIONS[5].query['words']} AS t FROM {{}})"}, exact=False),
    Case("linux.counts", "--merge", {"words": "[split_part(line, chr(9), 1)]", "total": "sum(c)",
                                     "columns": ", split_part(line, chr(9), 2)::UBIGINT AS c"}),
]  # fmt: skip


def mpwc(ranks: int, *args: object, name: str = "") -> Command:
    output = Path(f"mpwc-{ranks}{name}")
    launcher = [*MPIRUN, "-np", str(ranks)] if ranks else []
    return [*launcher, str(ROOT / "mpwc"), "-q", *map(str, args), str(output)], output


def vector_kernels() -> list[str]:
    version = subprocess.check_output([ROOT / "mpwc", "--version"], text=True)
    return [kernel for kernel in KERNELS if kernel in version.split()]


def duckdb(path: Path, query: dict[str, str] | None = None) -> Command:
    query, output = dict(query or {}), Path("duckdb")
    source = peers.json_source(path) if "jsonl" in path.name else peers.text_source(path)
    if path.suffix == ".utf16":
        source = peers.text_source(path, ", encoding = 'utf-16'")
    if path.suffix in (".bz2", ".xz"):  # which DuckDB does not read
        unpack = {".bz2": "bzip2", ".xz": "xz"}[path.suffix]
        line = shlex.join(peers.duckdb(peers.text_source(Path("/dev/stdin")), output))
        return peers.shell(f"{unpack} -dc {path} | {line}"), output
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


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments

    def time(
        self, path: Path, commands: dict[str, Command], agree: tuple[str, ...], join: list[str] = timing.SORTED_PARTS
    ) -> dict[str, float]:
        timing.cache(path)
        small = path.name.startswith("1K")
        seconds = timing.medians(commands, self.arguments.runs * (4 if small else 1))
        if len({timing.digest(commands[name][1], join) for name in agree}) > 1:
            sys.exit(f"bench: {', '.join(agree)} disagree on {path}")
        for _, output in commands.values():
            timing.remove(output)
        return seconds

    def headline(self) -> None:
        others = dict(peer.split("=", 1) for peer in self.arguments.peer + self.arguments.inexact_peer)
        exact = [peer.split("=")[0] for peer in self.arguments.peer]
        results = {}
        for name in self.arguments.inputs or CORPORA + HELD_OUT:
            path = inputs.get(name)
            commands = {}
            for kernel in vector_kernels():
                for ranks, cores in [(0, "1 core"), (2, "2 ranks")]:
                    line, output = mpwc(ranks, path, name=kernel)
                    commands[f"mpwc, {KERNELS[kernel]}, {cores}"] = ["env", f"MPWC_KERNEL={kernel}", *line], output
            commands["DuckDB, 2 threads"] = duckdb(path)
            agree = (*commands, *exact)
            for i, (peer, line) in enumerate(others.items()):
                commands[peer] = shlex.split(line.format(input=path, output=f"peer{i}")), Path(f"peer{i}")
            results[name] = self.time(path, commands, agree, timing.ANY_ORDER)
        table("Seconds", *results)
        for program in commands:
            row(program, *(seconds[program] for seconds in results.values()))
        row("Peak MiB, 1 core", *(peak(0, inputs.get(name)) for name in results))
        if self.arguments.chart:
            import chart

            chart.draw(results, {name: inputs.get(name).stat().st_size for name in results}, self.arguments.chart)

    def ranks(self) -> None:
        """Jobs in which one rank could be left with all the work."""
        table("Input", "Options", "`./mpwc`", "`mpirun -np 2`", "Speed-up")
        for name, options in [(f"gcc.{suffix}@1G", "") for suffix in ["gz", "zst", "xz"]] + [("linux.txt", "-r 1")]:
            if self.arguments.only not in name:
                continue
            path = inputs.get(name)
            commands = {str(ranks): mpwc(ranks, *options.split(), path) for ranks in [0, 2]}
            one, two = self.time(path, commands, tuple(commands)).values()
            row(name, options and f"`{options}`", one, two, ratio(one, two))
        if self.arguments.only in "pipe":
            os.mkfifo("pipe")
            path, commands = inputs.get("gcc@100M"), {}
            for ranks in [0, 2]:
                line, output = mpwc(ranks, "-n3", "pipe")
                commands[str(ranks)] = peers.shell(f"cat {path} >pipe & {shlex.join(line)}"), output
            one, two = self.time(path, commands, tuple(commands)).values()
            row("gcc@100M through a named pipe", "`-n 3`", one, two, ratio(one, two))

    def uneven(self) -> None:
        """Three busy loops leave a rank a quarter of its core."""
        table("4 copies of kjv.txt, 2 ranks", "Seconds", "Against quiet")
        path = inputs.get("kjv.txt")
        command = {"mpwc": mpwc(2, *[path] * 4)}
        quiet = self.time(path, command, ())["mpwc"]
        row("Quiet", quiet, "")
        for core in sorted(os.sched_getaffinity(0))[:2]:
            loops = [subprocess.Popen(["taskset", "-c", str(core), "sh", "-c", "while :; do :; done"]) for _ in range(3)]
            try:
                seconds = self.time(path, command, ())["mpwc"]
            finally:
                for loop in loops:
                    loop.kill()
            row(f"Core {core} busy", seconds, ratio(seconds, quiet))

    def memory(self) -> None:
        table("Input, 2 ranks", "Options", "Seconds", "Against the row above", "Peak MiB a rank")
        spill = ["-T", inputs.corpora()]
        for pair in [[("linux.txt", ""), ("linux.txt", "-S 64M")], [("distinct@100M", "-S 256M"), ("distinct@1G", "-S 256M")]]:
            args = [[*spill, *options.split(), inputs.get(name)] for name, options in pair]
            timing.cache(args[0][-1])
            commands = {str(i): mpwc(2, *args[i], name=str(i)) for i in range(2)}
            first, second = self.time(args[1][-1], commands, tuple(commands) * (pair[0][1] == "")).values()
            row(*pair[0], first, "", peak(2, *args[0]))
            row(*pair[1], second, ratio(second, first), peak(2, *args[1]))

    def formats(self) -> None:
        table("Input", "Ranks", "Seconds", "Yardstick", "Its seconds", "mpwc is")
        for name in ["gcide.jsonl.gz@1G", "gcide.jsonl.zst@1G"]:
            if self.arguments.only not in name:
                continue
            path = inputs.get(name)
            commands = {"mpwc": mpwc(2, "--json-field=text", path), "peer": duckdb(path)}
            ours, theirs = self.time(path, commands, tuple(commands)).values()
            row(name, 2, ours, "DuckDB's `read_ndjson`", theirs, ratio(theirs, ours))
        for name, ranks, unpack, text in [
            ("gcide.gz@1G", 0, "igzip -dc {}", "gcide@1G"),
            ("gcide.zst@1G", 0, "zstd -dc {}", "gcide@1G"),
            ("gcide.bz2@1G", 2, "bzip2 -dc {}", ""),
            ("linux.bz2@1G", 2, "bzip2 -dc {}", ""),
            ("linux", 2, "find {} -type f -print0 | xargs -0 cat", "linux.txt"),
        ]:
            if self.arguments.only not in name:
                continue
            path = inputs.get(name)
            commands = {"mpwc": mpwc(ranks, path), "unpack": shell(unpack.format(path))}
            if text:
                timing.cache(inputs.get(text))
                commands["count"] = mpwc(ranks, inputs.get(text), name="text")
            ours, *theirs = self.time(path, commands, ("mpwc", "count") * ("@" in text)).values()
            yardstick = f"`{unpack.split(' {}')[0]}`" + " and `cat`" * (name == "linux") + ", plus counting the text" * bool(text)
            row(name, ranks or 1, ours, yardstick, sum(theirs), ratio(sum(theirs), ours))

    def options(self) -> None:
        table("Input, 2 ranks", "Options", "Seconds", "Against the plain run", "DuckDB", "mpwc is")
        for name in self.arguments.inputs or CORPORA[1:]:
            path = inputs.get(name)
            for case in OPTIONS:
                commands = {"mpwc": mpwc(2, *case.options.split(), path), "plain": mpwc(2, path, name="plain")}
                if case in OPTIONS[-2:]:
                    commands["peer"] = duckdb(path, case.query)
                ours, plain, *peer = self.time(path, commands, ("mpwc", "peer") * (case is OPTIONS[-1])).values()
                row(name, f"`{case.options}`", ours, ratio(ours, plain), *([peer[0], ratio(peer[0], ours)] if peer else ["", ""]))

    def matrix(self) -> None:
        for size in self.arguments.sizes:
            table(f"Input, {size}B", "Options", "`./mpwc`", "`mpirun -np 2`", "DuckDB", *["coreutils"] * (size != "1G"))
            for case in MATRIX:
                if self.arguments.only not in f"{case.kind} {case.options}":
                    continue
                path = inputs.get(f"{case.kind}@{size}")
                args = [*case.options.split(), path]
                commands = {"bare": mpwc(0, *args), "two": mpwc(2, *args), "duckdb": duckdb(path, case.query)}
                agree = tuple(commands)[: 2 + case.exact] if "--compress" not in args else ()
                if size != "1G":
                    commands["coreutils"] = peers.coreutils(path, Path("coreutils"), **case.pipeline), Path("coreutils")
                join = timing.ONE_ORDER if "--sort" in args else timing.SORTED_PARTS
                row(case.kind, case.options and f"`{case.options}`", *self.time(path, commands, agree, join).values())

    def scaling(self) -> None:
        table("Input", "Ranks", "Busiest rank, CPU s", "Of that, counting", "Over the mean", "Rank 0, CPU s", "Shuffled MB", "Peak MiB a rank")
        for name, copies in [("gcide.txt", 4), ("linux.txt", 1)]:
            timing.cache(inputs.get(name))
            for ranks in [1, 2, 4, 8, 16, 32, 64]:
                jobs = [stats(ranks, *[inputs.get(name)] * copies) for _ in range(self.arguments.runs)]
                job = sorted(jobs, key=lambda job: job["seconds"])[len(jobs) // 2]
                counting = [rank["count_cpu_seconds"] for rank in job["ranks"]]
                row(
                    name + f" x{copies}" * (copies > 1), ranks, max(rank["cpu_seconds"] for rank in job["ranks"]),
                    max(counting), f"{max(counting) * ranks / sum(counting) - 1:.0%}", job["ranks"][0]["cpu_seconds"],
                    f"{job['shuffled_bytes'] / 1e6:.0f}", f"{max(rank['peak_memory_bytes'] for rank in job['ranks']) / 2**20:.0f}",
                )  # fmt: skip


SUITES: dict[str, Callable[[Bench], None]] = {
    suite.__name__: suite
    for suite in [
        *(Bench.headline, Bench.ranks, Bench.uneven, Bench.memory, Bench.formats, Bench.options, Bench.matrix),
        *(Bench.scaling, archives.archives, parquet.parquet, record_formats.records),
        *(spans.spans, prefilter.prefilter, groups.groups),
    ]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", default="headline", choices=SUITES)
    peer = dict(action="append", default=[], metavar="'NAME=COMMAND {input} {output}'")
    parser.add_argument("--peer", **peer, help="another program to time, whose lines must agree")
    parser.add_argument("--inexact-peer", **peer, help="the same, for one with other word rules")
    parser.add_argument("--inputs", nargs="+", metavar="NAME", help="for headline and options; see inputs.py")
    parser.add_argument("--sizes", nargs="+", default=["1K", "10M", "1G"], choices=inputs.SIZES, help="for matrix")
    parser.add_argument("--only", default="", metavar="TEXT", help="the rows of formats or matrix that hold TEXT")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--chart", type=lambda name: Path(name).resolve(), metavar="FILE.svg")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        os.chdir(scratch)
        Path("stop").write_text("\n".join(STOPWORDS))
        Path("patterns").write_text("\\.\n[0-9]+\n")
        SUITES[arguments.suite](Bench(arguments))


if __name__ == "__main__":
    main()
