"""Runs inside with-slurm: a real Slurm with four hosts, n1 to n4, joined by TCP."""

import gzip
import json
import os
import subprocess
from pathlib import Path

import model
import pytest
from harness import MPWC, ROOT, fault, leftovers, messages, parts, prose, wait_until, write

SCRIPT = ROOT / "slurm/wordcount.sbatch"
TEXTS = [prose(seed, 60000) for seed in range(6)]
COUNTS = model.count(TEXTS)


@pytest.fixture(autouse=True)
def corpus():
    for i, text in enumerate(TEXTS):
        write(f"input/{i}" + ".gz" * (i % 2), gzip.compress(text) if i % 2 else text)
    yield
    call("scancel", "--user=root")
    wait_for_the_queue()


def call(*line, env=None, **options):
    env = os.environ | {name: str(value) for name, value in (env or {}).items()}
    return subprocess.run(list(map(str, line)), env=env, capture_output=True, timeout=60, **options)


def wait_for_the_queue(seconds=120):
    wait_until(lambda: call("squeue", "--noheader").stdout == b"", seconds)


def sbatch(*line, **options):
    return call("sbatch", "--wait", "--output=log", *line, **options).returncode


def srun(*line, **options):
    return call("srun", "--mpi=pmix", "-N4", "-n8", *line, **options)


def with_fault(*arguments):
    """Variables for the scripts, so that the ranks, and only they, get the fault."""
    variables = " ".join(f"{name}={value}" for name, value in fault(*arguments).items())
    return {"MPWC_LAUNCHER": f"srun --mpi=pmix --kill-on-bad-exit env {variables}"}


@pytest.mark.parametrize("env", [{}, {"MPWC_LAUNCHER": "mpirun"}])
def test_the_shipped_script(env):
    assert sbatch("-N4", "-n16", "--mem=2G", SCRIPT, "input", "out", "--stats=stats", env=env) == 0
    assert parts() == model.hadoop_parts(COUNTS, 16)
    assert Path("log").read_text().count("mpwc: 6 files") == 1
    for rank in json.loads(Path("stats").read_text())["ranks"]:
        assert 2**27 < rank["memory_budget_bytes"] <= 2**28


def test_options_pass_through():
    env = {"MPWC_SIZES": "table=1,sorter=50000"}
    assert sbatch("-N4", "-n7", SCRIPT, "input", "my out", "-k", 50, "--separator", " = ", env=env) == 0
    assert parts("my out") == [model.render(model.ranked(COUNTS)[:50], b" = ")]


@pytest.mark.parametrize(
    "hidden, saying", [("input", "not every node sees it"), ("results", "put OUTPUT on a shared")]
)
def test_a_directory_that_one_node_cannot_see(hidden, saying):
    os.mkdir("results")
    hide = f'[ "$(hostname)" != n3 ] || mount -t tmpfs none {hidden}; exec "$@"'
    result = srun("unshare", "--mount", "sh", "-c", hide, "sh", *MPWC, "input", "results/out")
    [said] = messages(result.stderr)
    assert result.returncode != 0 and saying in said and "(on n3)" in said
    assert os.listdir("results") == []


@pytest.mark.parametrize("ending", ["scancel", "time limit"])
def test_a_job_that_is_ended_while_it_writes(ending):
    write("out/part-r-00000", b"old\t1\n")
    write("out/_SUCCESS", b"")
    line = ["--parsable", "-t10", "-N4", "-n8", SCRIPT, "-f", "input", "out"]
    job = int(call("sbatch", *line, env=with_fault("part", "hold", 5)).stdout)
    wait_until(Path("held").exists)
    if ending == "scancel":
        call("scancel", job)
    else:
        call("scontrol", "update", f"JobId={job}", "EndTime=now+2")
    wait_for_the_queue(10 if ending == "scancel" else 120)
    state = b"CANCELLED" if ending == "scancel" else b"TIMEOUT"
    assert b"JobState=" + state in call("scontrol", "show", "job", job).stdout
    assert parts() == [b"old\t1\n"] and not leftovers()


def test_a_killed_rank_ends_the_job():
    assert sbatch("-N4", "-n8", SCRIPT, "input", "out", env=with_fault("shuffle", "kill", 3)) != 0
    assert not Path("out").exists() and not leftovers()


@pytest.mark.parametrize("text, status", [(TEXTS[0], 0), (TEXTS[0].upper(), 1)], ids=["same", "other"])
def test_each_node_has_its_own_copy_of_the_input(text, status):
    write("copy", text)
    write("local/text", TEXTS[0])
    copy = '[ "$(hostname)" = n1 ] || { mount -t tmpfs none local; cp copy local/text; }; exec "$@"'
    result = srun("unshare", "--mount", "sh", "-c", copy, "sh", *MPWC, "local", "out")
    assert result.returncode == status
    assert b"local/text: it was" in result.stderr if status else parts() == model.hadoop_parts(model.count(TEXTS[:1]), 8)


@pytest.mark.parametrize("copy, word", [("cp -rp", b"one"), ("cp -r", b"two")])
def test_copies_of_more_files_than_get_a_digest_are_known_by_their_times(copy, word):
    for i in range(12000):
        os.utime(write(f"local/{i}", b"one\n" * 20), (i, i))
        os.utime(write(f"copy/{i}", (word + b"\n" if i < 7000 else b"one\n") * 20), (i, i))
    script = f'[ "$(hostname)" = n1 ] || {{ mount -t tmpfs none local; {copy} copy/. local; }}; exec "$@"'
    result = srun("unshare", "--mount", "sh", "-c", script, "sh", *MPWC, "-r1", "local", "out")
    assert parts() == [b"one\t240000\n"] if word == b"one" else b"cp -p keeps it" in result.stderr


def test_tasks_are_claimed_and_a_stream_shared_across_hosts():
    write("stream.gz", gzip.compress(b"".join(TEXTS) * 4, 1))
    env = {"MPWC_SIZES": "block=2000,table=100000,outbox=3000"}
    assert srun(*MPWC, "-r2", "--stats=stats", "input", "stream.gz", "out", env=env).returncode == 0
    assert parts() == model.hadoop_parts({word: 5 * n for word, n in COUNTS.items()}, 2)
    assert json.loads(Path("stats").read_text())["shared_bytes"] > 0


def test_a_script_may_pass_standard_input_on_but_not_replace_it():
    assert srun("bash", "-c", '"$@" - -; true', "bash", *MPWC, input=b"a").stdout == b"a\t1\n"
    result = srun("bash", "-c", 'echo $SLURM_PROCID | "$@" - -', "bash", *MPWC)
    assert result.stdout == b"" and b"a pipe of its own" in result.stderr
