"""Each fault ends every rank, with a failure status, and leaves the old result whole."""

import errno
import os
import resource
import signal
import subprocess
from pathlib import Path

import model
import pytest
from harness import command, fault, leftovers, messages, parts, prose, run, wait_until, write

pytestmark = pytest.mark.native

TEXT = prose(1, 200000, 40000)
SPILLING = {"MPWC_SIZES": "table=100000,sorter=100000"}


@pytest.fixture(autouse=True)
def old_result():
    write("input/text", TEXT)
    write("out/part-r-00000", b"old\t1\n")
    write("out/_SUCCESS", b"")


def start(*args, ranks=0, env=None, **options):
    line = command("-f", *args, "input", "out", ranks=ranks, env=SPILLING | (env or {}))
    return subprocess.Popen(line, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)


def start_held(call, *args, ranks=0, rank=0):
    job = start(*args, ranks=ranks, env=fault(call, "hold", rank))
    wait_until(Path("held").exists)
    return job


def check_failed(job, saying=None, tidy=True):
    stderr = job.communicate(timeout=30)[1]
    assert job.returncode != 0
    assert parts() == [b"old\t1\n"]
    assert not (tidy and leftovers())
    if saying is not None:
        assert len(messages(stderr)) == 1 and saying in messages(stderr)[0], stderr


@pytest.mark.parametrize("ranks, rank", [(0, 0), (3, 0), (3, 2)])
@pytest.mark.parametrize(
    "call, number, saying",
    [
        ("spill", errno.ENOSPC, "No space left on device; give another --temp-dir"),
        ("part", errno.ENOSPC, ": cannot write: No space left"),
        ("sync", errno.EDQUOT, "quota"),
        ("open", errno.ENOENT, "input/text: No such file or directory; it was there when listed"),
    ],
)
def test_a_failing_call(call, number, saying, ranks, rank):
    check_failed(start(ranks=ranks, env=fault(call, number, rank)), saying)


@pytest.mark.parametrize("args", [["--sort=count"], ["--sort=word", "-r1"], ["-k9000"]])
@pytest.mark.parametrize("call, rank", [("spill", 1), ("part", 0)])
def test_a_full_disk_in_a_sorted_job(args, call, rank):
    check_failed(start(*args, ranks=3, env=fault(call, errno.ENOSPC, rank)), "No space left")


@pytest.mark.parametrize("sizes, saying", [("sorter=100000", "cannot spill"), ("", "part-r-00000")])
def test_a_file_size_limit(sizes, saying):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    check_failed(start(env={"MPWC_SIZES": sizes}, preexec_fn=limit), saying)


@pytest.mark.parametrize("ranks", [0, 2])
@pytest.mark.parametrize("size", [0, len(TEXT) // 4, len(TEXT) - 1, None])
def test_an_input_that_shrinks_or_vanishes_while_mapped(size, ranks):
    job = start_held("map", "--keep-going", ranks=ranks, rank=max(ranks - 1, 0))
    if size is None:
        os.remove("input/text")
    else:
        os.truncate("input/text", size)
    os.remove("held")
    check_failed(job, "input/text: ")


@pytest.mark.parametrize(
    "call, rank", [("list", 0), ("map", 1), ("shuffle", 2), ("spill", 1), ("part", 1), ("part", 0), ("commit", 0)]
)
def test_a_rank_is_killed(call, rank):
    os.mkdir("spills")
    check_failed(start("-Tspills", ranks=3, env=fault(call, "kill", rank)), tidy=False)
    assert os.listdir("spills") == []
    assert call in ("part", "commit") or not leftovers()
    run("-f", "input", "out")
    assert parts() == [model.by_word(model.count([TEXT]))]


@pytest.mark.parametrize("call", ["map", "part"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal(call, number):
    job = start_held(call)
    job.send_signal(number)
    check_failed(job, "stopped by a signal")
    assert job.returncode == -number


def test_ctrl_c_at_the_launcher(monkeypatch):
    monkeypatch.delenv("OMPI_MCA_odls_base_sigkill_timeout")
    job = start_held("part", ranks=3, rank=1)
    job.send_signal(signal.SIGINT)
    check_failed(job)


def test_a_failed_rank_does_not_wait_for_a_stuck_one():
    write("input/a.gz", b"not gzip" * 200000)  # the largest, and so rank 0's
    check_failed(start(ranks=2, env=fault("map", "hold", 1)), "input/a.gz")


@pytest.mark.parametrize("flags", [True, False])
def test_two_jobs_race_for_one_output(flags):
    held = subprocess.Popen(command("input", "new", env=fault("part", "hold")), stderr=subprocess.PIPE)
    wait_until(Path("held").exists)
    run(write("other", b"winner"), "new", env={} if flags else fault("commit", errno.EINVAL))
    os.remove("held")
    check_failed(held, "new: another job")
    assert parts("new") == [b"winner\t1\n"]


def test_overwrite_where_rename_takes_no_flags():
    run("-f", write("other", b"new"), "out", env=fault("commit", errno.EINVAL))
    assert parts() == [b"new\t1\n"] and not leftovers()


def test_a_file_put_into_the_output_meanwhile_is_kept():
    job = start_held("part")
    write("out/notes", b"precious")
    os.remove("held")
    check_failed(job, "will not replace")


@pytest.mark.parametrize("ranks", [0, 3])
def test_a_closed_pipe(ranks):
    os.mkfifo("pipe")
    line = command("input", "-", ranks=ranks)
    # The pipe is rank 0's own, and not its launcher's.
    at = line.index("env")
    line[at:at] = ["sh", "-c", 'exec "$@" >pipe', "sh"]
    job = subprocess.Popen(line, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    with open("pipe", "rb") as pipe:
        pipe.read(10)
    assert messages(job.communicate(timeout=30)[1]) == [] and job.returncode != 0
