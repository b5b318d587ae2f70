"""Runs mpwc as a user would. MPWC_COMMAND and MPIRUN name the program and its launcher."""

import bz2
import gzip
import json
import lzma
import os
import random
import re
import resource
import shlex
import subprocess
import threading
import time
import zlib
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MPWC = shlex.split(os.environ.get("MPWC_COMMAND", shlex.quote(str(ROOT / "mpwc"))))
MPIRUN = shlex.split(os.environ.get("MPIRUN", "mpirun"))
FAULTS = os.environ.get("MPWC_FAULTS", str(ROOT / "build/faults.so"))
CASES = Path(__file__).parent / "hadoop-cases"

# Budgets of a few words: every table drains, every sorter spills, and records span rounds.
TINY = "table=1,sorter=2000,outbox=37,block=61,sharing=500,relay=700"


def zstd(data, *options):
    return subprocess.run(["zstd", "-qc", *options], input=data, stdout=-1, check=True).stdout


PACK = {".gz": gzip.compress, ".deflate": zlib.compress, ".bz2": bz2.compress, ".zst": zstd}
PACK[".xz"] = lzma.compress
UNPACK = {".gz": gzip.decompress, ".deflate": zlib.decompress, ".bz2": bz2.decompress}
UNPACK |= {".zst": lambda data: zstd(data, "-d"), "": bytes}


def command(*args, ranks=0, env=None):
    """The variables go to the ranks alone, and not to their launcher."""
    launcher = [*MPIRUN, "-np", str(ranks)] if ranks else []
    variables = [f"{name}={value}" for name, value in (env or {}).items()]
    return [*launcher, "env", *variables, *MPWC, *map(str, args)]


def run(*args, ranks=0, env=None, status=0, input=None, timeout=120, **options):
    if "stdin" not in options:
        options["input"] = input or b""
    result = subprocess.run(
        command(*args, ranks=ranks, env=env), capture_output=True, timeout=timeout, **options
    )
    assert result.returncode == status, result.stderr.decode(errors="replace")
    assert b"Sanitizer" not in result.stderr and b"runtime error" not in result.stderr
    return result


def messages(stderr):
    """What mpwc said, without progress, the launcher's own lines and the note on launchers."""
    routine = re.compile("mpwc: ((listing|sketching|counting|ranking|sampling|ordering|writing|gathering): |note: the launcher passes)")
    return [x for x in stderr.decode().splitlines() if x[:6] == "mpwc: " and not routine.match(x)]


def notes(result):
    said = messages(result.stderr)
    return [x.removeprefix("mpwc: note: ") for x in said if x.startswith("mpwc: note: ")]


def leftovers(directory="."):
    return sorted(Path(directory).glob(".mpwc-*"))


def fails(*args, saying, status=1, **options):
    """Checks for one message that holds each of `saying`, and for nothing left behind."""
    said = messages(run(*args, "out", status=status, **options).stderr)
    assert len(said) == 1, said
    for text in [saying] if isinstance(saying, str) else saying:
        assert text in said[0]
    assert not Path("out").exists() and not leftovers()


def runs_out_of_memory(*args, mebibytes, **options):
    """Checks that under a limit on its heap the job fails, and takes no input for damaged."""

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (mebibytes << 20, mebibytes << 20))

    fails(*args, saying="memory ran out", preexec_fn=limit, **options)


def write(path, data):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def piped(data):
    """A named pipe that gives the data: some launchers cannot pass much standard input on."""
    os.mkfifo("pipe")
    threading.Thread(target=write, args=("pipe", data), daemon=True).start()
    return "pipe"


def parts(directory="out"):
    assert (Path(directory) / "_SUCCESS").read_bytes() == b""
    files = sorted(Path(directory).glob("part-r-*"))
    assert [f.name[7:12] for f in files] == [f"{i:05}" for i in range(len(files))]
    return [UNPACK[file.suffix](file.read_bytes()) for file in files]


def stats():
    """Of a job that was given --stats stats."""
    return json.loads(Path("stats").read_text())


def skipped():
    return Path("out/_SKIPPED").read_text().splitlines()


def manifest(directory):
    return json.loads(Path(directory, ".mpwc.json").read_text())


def counts(*args, **options):
    """Runs with OUTPUT -, and returns the words and their counts."""
    lines = run(*args, "-", **options).stdout.split(b"\n")[:-1]
    return {word: int(n) for word, n in (line.rsplit(b"\t", 1) for line in lines)}


def prose(seed, words, vocabulary=5000):
    """Lines of words whose frequencies fall off as in real text."""
    rng = random.Random(seed)
    known = [b"%x" % rng.getrandbits(rng.choice([8, 20, 40, 90, 300])) for _ in range(vocabulary)]
    chosen = rng.choices(known, [1 / (i + 1) for i in range(vocabulary)], k=words)
    return b"".join(b" ".join(chosen[i : i + 9]) + b"\n" for i in range(0, words, 9))


def fault(call, action, rank=0, first=1, every=1, delay_ms=0, log=""):
    """The variables that make one rank's call go wrong, by default for good: see faults.c."""
    chosen = {"FAULT_CALL": call, "FAULT_ACTION": action, "FAULT_RANK": rank, "FAULT_LOG": log}
    chosen |= {"FAULT_FIRST": first, "FAULT_EVERY": every, "FAULT_DELAY_MS": delay_ms}
    # Open MPI 5 and UCX would patch their own code over the preloaded mmap().
    return chosen | {"LD_PRELOAD": FAULTS, "OMPI_MCA_memory": "^patcher", "UCX_MEM_EVENTS": "no"}


def take_fault_log(log):
    """Removes a fault's log. Returns the calls of each (kind, rank), and how many were struck."""
    Path(log).touch()
    lines = [line.split() for line in Path(log).read_text().splitlines()]
    os.remove(log)
    made = Counter((call, int(rank)) for rank, call, _ in lines)
    return made, sum(fate == "struck" for _, _, fate in lines)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
