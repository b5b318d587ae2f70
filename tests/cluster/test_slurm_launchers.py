"""Runs inside with-slurm: the ways in which srun starts one job, or fails to."""

import os
import pty
import shlex
import subprocess
from pathlib import Path

import model
import pytest
from harness import MPIRUN, MPWC, messages, parts, wait_until
from test_slurm import COUNTS, TEXTS, call, corpus, sbatch, srun  # noqa: F401 (corpus is a fixture)

PROGRAM = shlex.join(MPWC)


def test_a_bare_run_in_a_batch_script():
    assert sbatch("-N4", "-n16", f"--wrap={MPWC[0]} input out") == 0
    assert parts() == [model.by_word(COUNTS)]


def test_copies_that_cannot_meet_are_refused():
    result = call("srun", "--mpi=none", "-N2", "-n4", *MPWC, "input", "out")
    assert result.returncode == 1 and not Path("out").exists()
    assert len(messages(result.stderr)) == 1 and b"srun --mpi=pmix" in result.stderr


def test_standard_input_counts_once():
    result = srun(*MPWC, "-", "-", input=b"".join(TEXTS) * 4)
    assert result.stdout == model.by_word({word: 4 * n for word, n in COUNTS.items()})


def test_a_shard_for_each_task_is_refused():
    result = srun("bash", "-c", f"{PROGRAM} input/$SLURM_PROCID out$SLURM_PROCID")
    [said] = messages(result.stderr)
    assert result.returncode == 2 and "different command lines" in said
    assert not list(Path().glob("out*"))


def on_a_terminal(pmi, *line, typed=""):
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with subprocess.Popen(["srun", f"--mpi={pmi}", "-n4", "--pty", *line], **streams) as step:
        try:
            if typed:
                os.read(keyboard, 1)  # the prompt: the terminal keeps what is typed from here on
                os.write(keyboard, f"{typed}; exit\n".encode())
            wait_until(lambda: step.poll() is not None, 30)
        finally:
            step.kill()
            os.close(keyboard)
            os.close(terminal)


def in_srun_shell(pmi, typed):
    on_a_terminal(pmi, "bash", "--norc", "+o", "history", typed=typed)


@pytest.mark.parametrize("pmi", ["none", "pmix", "pmi2"])
def test_what_is_typed_into_the_shell_of_srun_runs_alone(pmi):
    in_srun_shell(pmi, f'echo "$({PROGRAM} --version)" >version; {PROGRAM} <(cat input/0) input/[1-5]* out')
    assert Path("version").read_text().startswith("mpwc ")
    assert parts() == [model.by_word(COUNTS)]


@pytest.mark.parametrize("pmi", ["none", "pmix", "pmi2"])
def test_launchers_inside_the_shell_of_srun(pmi):
    lines = [
        f"srun --overlap --mpi=none -n4 {PROGRAM} input - >copies 2>said",
        f"srun --overlap --mpi=pmix -n3 {PROGRAM} input three",
        f"{shlex.join(MPIRUN)} -np 2 {PROGRAM} input two",
    ]
    in_srun_shell(pmi, "; ".join(lines))
    [said] = messages(Path("said").read_bytes())
    assert "srun --mpi=pmix" in said and Path("copies").read_bytes() == b""
    assert parts("three") == model.hadoop_parts(COUNTS, 3)
    assert parts("two") == model.hadoop_parts(COUNTS, 2)


@pytest.mark.parametrize("line", [[*MPWC, "input", "out"], ["bash", "-c", f"{PROGRAM} input out; true"]])
def test_tasks_that_all_run_mpwc_are_one_job_on_a_terminal_too(line):
    on_a_terminal("pmix", *line)
    assert parts() == model.hadoop_parts(COUNTS, 4)


def test_descriptors_under_srun():
    [said] = messages(srun(*MPWC, "/dev/fd/3", "out").stderr)
    assert "named pipe" in said
    call("srun", "-n1", "bash", "-c", f"{PROGRAM} <(cat input/0) out; true")
    assert parts() == [model.by_word(model.count(TEXTS[:1]))]


def test_standard_input_for_a_rank_on_another_node_than_mpirun():
    result = call("salloc", "-N2", "-n2", *MPIRUN, "-np", 2, *MPWC, "-", "-", input=b"".join(TEXTS))
    if result.returncode == 0:
        assert result.stdout == model.by_word(COUNTS)
    else:
        assert b"named pipe" in result.stderr and result.stdout == b""
