"""How well the ranks share a job, and what a small memory budget costs."""

import os
import shlex
import subprocess

import inputs
import peers
import timing
from runner import Runner, mpwc, peak, ratio, row, stats, table


def ranks(runner: Runner) -> None:
    """Jobs in which one rank could be left with all the work."""
    table("Input", "Options", "`./mpwc`", "`mpirun -np 2`", "Speed-up")
    for name, options in [(f"gcc.{suffix}@1G", "") for suffix in ["gz", "zst", "xz"]] + [("linux.txt", "-r 1")]:
        if runner.arguments.only not in name:
            continue
        path = inputs.get(name)
        commands = {str(ranks): mpwc(ranks, *options.split(), path) for ranks in [0, 2]}
        one, two = runner.time(path, commands, tuple(commands)).values()
        row(name, options and f"`{options}`", one, two, ratio(one, two))
    if runner.arguments.only in "pipe":
        os.mkfifo("pipe")
        path, commands = inputs.get("gcc@1G"), {}
        for ranks in [0, 2]:
            line, output = mpwc(ranks, "-n3", "pipe")
            commands[str(ranks)] = peers.shell(f"cat {path} >pipe & {shlex.join(line)}"), output
        one, two = runner.time(path, commands, tuple(commands)).values()
        row("gcc@1G through a named pipe", "`-n 3`", one, two, ratio(one, two))


def uneven(runner: Runner) -> None:
    """Three busy loops leave a rank a quarter of its core."""
    table("4 copies of kjv.txt, 2 ranks", "Seconds", "Against quiet")
    path = inputs.get("kjv.txt")
    command = {"mpwc": mpwc(2, *[path] * 4)}
    quiet = runner.time(path, command, ())["mpwc"]
    row("Quiet", quiet, "")
    for core in sorted(os.sched_getaffinity(0))[:2]:
        loops = [subprocess.Popen(["taskset", "-c", str(core), "sh", "-c", "while :; do :; done"]) for _ in range(3)]
        try:
            seconds = runner.time(path, command, ())["mpwc"]
        finally:
            for loop in loops:
                loop.kill()
        row(f"Core {core} busy", seconds, ratio(seconds, quiet))


def memory(runner: Runner) -> None:
    table("Input, 2 ranks", "Options", "Seconds", "Against the row above", "Peak MiB a rank")
    spill = ["-T", inputs.corpora()]
    for pair in [[("linux.txt", ""), ("linux.txt", "-S 64M")], [("distinct@100M", "-S 256M"), ("distinct@1G", "-S 256M")]]:
        args = [[*spill, *options.split(), inputs.get(name)] for name, options in pair]
        timing.cache(args[0][-1])
        commands = {str(i): mpwc(2, *args[i], name=str(i)) for i in range(2)}
        first, second = runner.time(args[1][-1], commands, tuple(commands) * (pair[0][1] == "")).values()
        row(*pair[0], first, "", peak(2, *args[0]))
        row(*pair[1], second, ratio(second, first), peak(2, *args[1]))


def total(job: dict, figure: str) -> float:
    return sum(rank[figure] for rank in job["ranks"])


def scaling(runner: Runner) -> None:
    """Ranks that share a core claim unequal shares of the text, so only sums say anything."""
    table("Input", "Ranks", "CPU s, all ranks", "Of that, counting", "Shuffled MB", "Peak MiB a rank")
    for name, copies in [("gcide.txt", 4), ("linux.txt", 1)]:
        timing.cache(inputs.get(name))
        for ranks in [1, 4, 16, 64]:
            jobs = [stats(ranks, *[inputs.get(name)] * copies) for _ in range(1 + runner.arguments.runs)][1:]
            job = sorted(jobs, key=lambda job: total(job, "cpu_seconds"))[len(jobs) // 2]
            row(
                name + f" x{copies}" * (copies > 1), ranks, total(job, "cpu_seconds"), total(job, "count_cpu_seconds"),
                f"{job['shuffled_bytes'] / 1e6:.0f}", f"{max(rank['peak_memory_bytes'] for rank in job['ranks']) / 2**20:.0f}",
            )  # fmt: skip
