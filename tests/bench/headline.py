"""The plain word count with each vector kernel, beside its peers."""

import subprocess

import inputs
import timing
from runner import ROOT, Runner, duckdb, mpwc, peak, row, table

CORPORA = ["kjv.txt", "gcide.txt", "linux.txt", "gcc.txt", "manuals.txt"]
KERNELS = {"avx2": "AVX2", "avx512": "AVX-512", "neon": "NEON"}
CORES = [(0, "1 core"), (2, "2 ranks")]


def vector_kernels() -> list[str]:
    version = subprocess.check_output([ROOT / "mpwc", "--version"], text=True)
    return [kernel for kernel in KERNELS if kernel in version.split()]


def headline(runner: Runner) -> None:
    exact = [peer.split("=")[0] for peer in runner.arguments.peer]
    results = {}
    for name in runner.arguments.inputs or CORPORA:
        path = inputs.get(name)
        commands = {}
        for kernel in vector_kernels():
            for ranks, cores in CORES:
                line, output = mpwc(ranks, path, name=kernel)
                commands[f"mpwc, {KERNELS[kernel]}, {cores}"] = ["env", f"MPWC_KERNEL={kernel}", *line], output
        commands["DuckDB, 2 threads"] = duckdb(path)
        agree = (*commands, *exact)
        commands |= runner.peers(input=path)
        charted = list(commands)
        commands["mpwc, 1 core, `--sort count`"] = mpwc(0, "--sort=count", path)
        for ranks, cores in CORES:
            commands |= {f"{old}, {cores}": command for old, command in runner.baseline(ranks, path).items()}
        results[name] = runner.time(path, commands, agree, timing.ANY_ORDER if exact else timing.SORTED_PARTS)
    table("Seconds", *results)
    for program in commands:
        row(program, *(seconds[program] for seconds in results.values()))
    row("Peak MiB, 1 core", *(peak(0, inputs.get(name)) for name in results))
    if runner.arguments.chart:
        import chart

        rates = {
            name: {program: inputs.get(name).stat().st_size / 1e9 / seconds[program] for program in charted}
            for name, seconds in results.items()
        }
        chart.draw(rates, runner.arguments.chart)
