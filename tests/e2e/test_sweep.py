"""Whichever call goes wrong, a job gives the model's counts or a clear refusal.

A first run shows which calls a job makes on each rank, and the faults are drawn from those.
By default a quarter of the jobs get a fault or three for each kind of call; SWEEP=brief halves
those jobs. SWEEP=N gives every job N times as many faults, and SWEEP=all gives it every fault,
which takes days unless -k picks the jobs. SWEEP_SEED draws another sample.
"""

import errno
import functools
import itertools
import os
import random
import shlex
import shutil
import subprocess
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import model
import pytest
from harness import PACK, command, fault, messages, parts, prose, take_fault_log, write

DEPTH = os.environ.get("SWEEP") or "sample"
SAMPLED = DEPTH in ("sample", "brief")
SEED = os.environ.get("SWEEP_SEED", "1")
SIZES = "table=30000,sorter=6000,outbox=3000"
BLOCKS = {"mapped": 8000, "read": 8000, "compressed": 61, "piped": 500}
LOG = "calls"
HANG_SECONDS = 60
STDIN = "standard input"

# What each kind of call fails with. A job may get round the failure, or refuse.
FAILURES = {
    "list": errno.EIO,
    "open": errno.EMFILE,
    "read": errno.EIO,
    "map": errno.ENODEV,
    "create": errno.ENOSPC,
    "spill": errno.ENOSPC,
    "unspill": errno.EIO,
    "part,write": errno.ENOSPC,
    "sync": errno.EIO,
    "close": errno.EDQUOT,
    "commit,rename": errno.EIO,
}
# These come in the midst of other work, where a failure is most easily lost.
DRAWS = {"spill": 3, "read": 2}
TRANSFERS = "read,spill,unspill,part,write"


def text(seed, padding=0):
    """Enough words to spill. Padding adds bytes that are quick to count."""
    lines = prose(seed, 4000, 2000).splitlines(keepends=True)
    return (b"some padding-between-the-lines\n" * padding).join(lines)


def monotone(count):
    """Its reader's table never fills, so it is other ranks that decide when that rank spills."""
    return b" ".join(random.Random(0).choices([b"a", b"bb", b"c\n"], k=count))


@functools.cache
def texts(source, launched):
    if source in ("mapped", "read"):
        return {"input/large": text(1, padding=150), "input/small": text(2)}
    if source == "compressed":
        files = {f"input/text{end}": prose(end, 1000) for end in (".bz2", ".zst")}
        return files | {"input/text.gz": prose(5, 8000), "input/text.xz": monotone(150000)}
    # A launcher that forwards standard input has its own ways to fail when the job ends early.
    return {"input/pipe": text(3, padding=8), "input/small" if launched else STDIN: text(4)}


@functools.cache
def words(data):
    return model.count([data])


def tree():
    """The working directory's names, and the contents of all but the inputs."""
    paths = (path for path in Path().rglob("*") if path.parts[0] != "input")
    return {str(path): path.read_bytes() if path.is_file() else None for path in paths}


@dataclass(frozen=True)
class Job:
    source: str
    ranks: int
    order: str = "hashed"
    overwrite: bool = False
    keep_going: bool = False

    def __str__(self):
        flags = ["overwrite"] * self.overwrite + ["keep_going"] * self.keep_going
        return "-".join([self.source, f"np{self.ranks}", self.order, *flags])

    @property
    def arguments(self):
        options = ["--io=read"] * (self.source == "read") + ["--keep-going"] * self.keep_going
        options += ["--sort=count", "-r2"] * (self.order == "sorted") + ["-f"] * self.overwrite
        return ["-Tspills", *options]


class Bench:
    """A job's files, in the working directory, and the judge of its runs."""

    def __init__(self, job, files=None, tiny=True):
        self.job = job
        self.sizes = {"MPWC_SIZES": f"{SIZES},block={BLOCKS[job.source]}"} if tiny else {}
        self.files = files or texts(job.source, job.ranks > 0)
        self.inputs = ["input", *(["-"] if STDIN in self.files else [])]
        for name, data in self.files.items():
            if name == "input/pipe":
                write("input/.piped", data)
                os.mkfifo(name)
                self.inputs.append(name)
            elif name != STDIN:
                write(name, PACK.get(Path(name).suffix, bytes)(data))

    def reset(self):
        for path in Path().iterdir():
            if path.name != "input":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        os.mkdir("spills")
        if self.job.overwrite:
            write("out/part-r-00000", b"old\t1\n")
            write("out/_SUCCESS", b"")

    def execute(self, line):
        """The status, which is None for a hang, and standard error."""
        with ExitStack() as stack:
            if "input/pipe" in self.files:
                feed = ["sh", "-c", "exec cat input/.piped >input/pipe"]
                stack.callback(stack.enter_context(subprocess.Popen(feed)).kill)
            process = stack.enter_context(subprocess.Popen(line, stdin=-1, stderr=-1))
            try:
                stderr = process.communicate(self.files.get(STDIN), HANG_SECONDS)[1]
                return process.returncode, stderr
            except subprocess.TimeoutExpired as hang:
                stack.callback(process.kill)
                process.terminate()  # so that a launcher takes its ranks with it
                process.wait(10)
                return None, hang.stderr or b""

    def run(self, variables, statuses=(0, 1)):
        """Returns the calls made, how many were struck, and what was wrong, if anything was.

        With statuses [0], the fault must do no harm: not even --keep-going may pass over input.
        """
        self.reset()
        before = tree()
        variables = self.sizes | variables | {"FAULT_LOG": LOG}
        arguments = [*self.job.arguments, *self.inputs, "out"]
        line = command(*arguments, ranks=self.job.ranks, env=variables)
        status, stderr = self.execute(line)
        made, struck = take_fault_log(LOG)
        try:
            assert status is not None, "it hangs"
            assert b"Sanitizer" not in stderr and b"runtime error" not in stderr, "a sanitizer"
            assert status in (statuses if struck else [0]), f"status {status}"
            if status == 0:
                may_skip = self.job.keep_going and struck and 1 in statuses
                self.check_result(before, may_skip)
            else:
                assert len(messages(stderr)) == 1, "not one message"
                assert tree() == before, f"it changed {sorted(tree().keys() ^ before.keys())}"
        except (AssertionError, OSError, ValueError) as wrong:
            reason = str(wrong).partition("\n")[0]
            return made, struck, f"{reason}: {shlex.join(line)}\n{stderr.decode(errors='replace')}"
        return made, struck, None

    def check_result(self, before, may_skip):
        left = [name for name in tree().keys() - before.keys() if Path(name).parts[0] != "out"]
        assert not left, f"it left {sorted(left)}"
        found = parts()
        rows = (line.split(b"\t") for line in b"".join(found).splitlines())
        got = Counter({word: int(n) for word, n in rows})

        listed = Path("out/_SKIPPED").read_text() if Path("out/_SKIPPED").exists() else ""
        assert may_skip or not listed, f"it skipped {listed}"
        places = {line.partition(":")[0] for line in listed.splitlines()}
        whole = [name for name in self.files if not places & {name, os.path.dirname(name)}]
        most = sum(map(words, self.files.values()), Counter())
        least = sum((words(self.files[name]) for name in whole), Counter())
        assert not got - most, "it counted too much"
        assert not least - got, "it counted too little"

        if self.job.order == "sorted":
            assert b"".join(found) == model.render(model.ranked(got)), "the order is wrong"
        else:
            assert found == model.hadoop_parts(got, len(found)), "the parts are wrong"


def calls_by_rank(made, calls):
    totals = Counter()
    for (call, rank), n in made.items():
        if call in calls.split(","):
            totals[rank] += n
    return totals


def draw(rng, totals, count):
    """Faults as (rank, first, every, delay_ms). A rank's first and last calls are favoured."""
    if DEPTH == "all":
        places = [(rank, n + 1) for rank, total in sorted(totals.items()) for n in range(total)]
        return [(*place, *how) for place in places for how in itertools.product([0, 1], [0, 20])]
    faults = []
    ranks = itertools.cycle(rng.sample(sorted(totals), len(totals)))
    for rank in itertools.islice(ranks, count if SAMPLED else count * int(DEPTH)):
        first = 1 + round(rng.choice([0, 1, rng.random(), rng.random()]) * (totals[rank] - 1))
        faults.append((rank, first, rng.choice([0, 0, 1]), rng.choice([0, 20])))
    return faults


def jobs():
    """Even the brief sample has every source with every number of ranks, and with each order."""
    rng = random.Random(SEED)
    flags = list(itertools.product([False, True], repeat=2))
    shapes = list(itertools.product([0, 2, 3], ["hashed", "sorted"]))
    for turn, source in enumerate(BLOCKS):
        if not SAMPLED:
            yield from (Job(source, *shape, *pair) for shape in shapes for pair in flags)
            continue
        kept = [shapes[2 * i + (i + turn) % 2] for i in range(3)] if DEPTH == "brief" else shapes
        dealt = itertools.cycle(rng.sample(flags, len(flags)))
        yield from (Job(source, *shape, *pair) for shape, pair in zip(kept, dealt))


def report(wrongs):
    wrongs = [wrong for wrong in wrongs if wrong]
    if wrongs:
        pytest.fail("\n".join(wrongs), pytrace=False)


@pytest.mark.parametrize("job", jobs(), ids=str)
def test_a_failing_call(job):
    bench = Bench(job)
    made, _, wrong = bench.run(fault("", 0))
    report([wrong])
    expected = {"map" if job.source == "mapped" else "read", "open", "create", "spill", "unspill"}
    assert expected | {"part", "sync", "close", "commit"} <= {call for call, _ in made}

    wrongs, missed = [], []
    for calls, number in FAILURES.items():
        totals = calls_by_rank(made, calls)
        if not totals:
            continue
        # A mapping can be done without; a result that may not be on disk is no result.
        statuses = {"map": [0], "sync": [1]}.get(calls, [0, 1])
        hits = 0
        faults = draw(random.Random(f"{SEED} {job} {calls}"), totals, DRAWS.get(calls, 1))
        for rank, first, *how in faults:
            # Ranks share the work differently in each run, so a call may never come.
            for where in [(rank, first), ("all", (first + 3) // 4)]:
                _, struck, wrong = bench.run(fault(calls, number, *where, *how), statuses)
                wrongs.append(wrong)
                if struck:
                    break
            hits += struck > 0
        if 2 * hits < len(faults):
            missed.append(f"only {hits} of {len(faults)} faults in {calls} struck")
    report(wrongs + missed)


@pytest.mark.parametrize("action, every", [("short", 1), (errno.EINTR, 2)], ids=["short", "EINTR"])
@pytest.mark.parametrize("job", [x for x in jobs() if x.order == "sorted" or not SAMPLED], ids=str)
def test_an_interrupted_transfer_is_taken_up_again(job, action, every):
    _, struck, wrong = Bench(job).run(fault(TRANSFERS, action, "all", every=every), statuses=[0])
    report([wrong])
    assert struck > 10


def test_a_spill_that_fails_once_while_xz_is_decoded():
    """Rank 1 may be anywhere in its decoder when it has to reduce, so this takes several tries."""
    files = {"input/a.xz": prose(1, 20000), "input/b.xz": monotone(200000)}
    bench = Bench(Job("compressed", 2), files)
    for _ in range(10):
        _, struck, wrong = bench.run(fault("spill", errno.ENOSPC, 1, every=0, delay_ms=20), [1])
        report([wrong])
        assert struck == 1


@pytest.mark.parametrize("ranks", [0, 2])
def test_a_file_system_that_refuses_every_mapping(ranks):
    """Tables grow after the first refusal, into any gap that it has left."""
    files = {f"input/{n}": prose(n, 60000, 30000) for n in range(4)}
    bench = Bench(Job("mapped", ranks), files, tiny=False)
    _, struck, wrong = bench.run(fault("map", errno.ENODEV, "all"), statuses=[0])
    report([wrong])
    assert struck
