"""Times whole processes in turn, so that a machine's drift hits all of them alike."""

import hashlib
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

# A command that takes longer than this is run at most twice: its noise is small beside the gap.
SLOW_SECONDS = 5.0


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def run_once(command: list[str], output: Path) -> float:
    remove(output)
    start = time.perf_counter()
    result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        sys.exit(f"bench: failed: {command}")
    return seconds


def cache(path: Path) -> None:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file():
            with open(file, "rb", buffering=0) as stream:
                while stream.read(1 << 20):
                    pass


def medians(commands: dict[str, tuple[list[str], Path]], runs: int, alike: bool) -> dict[str, float]:
    """Each command's median. A quick command runs twice in each turn, and the second run counts: on a
    virtual machine, memory that another program has left idle is slow to touch. If the commands are
    alike, that is needed only in the first turn. Of a slow command's runs the best counts, which
    favours the peers."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for turn in range(runs):
        for name, (command, output) in commands.items():
            if turn < 2 or min(times[name]) < SLOW_SECONDS:
                first = run_once(command, output)
                again = first < SLOW_SECONDS and (turn == 0 or not alike)
                times[name].append(run_once(command, output) if again else first)
    return {name: statistics.median(t) if min(t) < SLOW_SECONDS else min(t) for name, t in times.items()}


# Commands that put the lines of some files in one order.
ANY_ORDER = ["sort", "-S2G"]
SORTED_PARTS = ["sort", "--merge", "-t\t", "-k1,1"]
ONE_ORDER = ["cat"]


def digest(output: Path, join: list[str]) -> str:
    files = sorted(output.glob("part-*")) if output.is_dir() else [output]
    lines = subprocess.Popen([*join, *files], stdout=subprocess.PIPE, env=os.environ | {"LC_ALL": "C"})
    assert lines.stdout is not None
    value = hashlib.file_digest(lines.stdout, "md5").hexdigest()
    assert lines.wait() == 0
    return value
