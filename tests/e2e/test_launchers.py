"""What a launcher can do to a job: start copies, give ranks different work, lose their input."""

import os
import shlex
import signal
import subprocess
from pathlib import Path

import model
import pytest
from harness import MPIRUN, MPWC, ROOT, command, counts, fails, leftovers, messages, parts, prose, run, write

PROGRAM = shlex.join(MPWC)
OPEN_MPI = b"Open MPI" in subprocess.run([*MPIRUN, "--version"], capture_output=True).stdout


def launch(*scripts):
    """One rank for each shell script, in which `mpwc` is the program."""
    ranks = [[":", "-np", "1", "bash", "-c", f'mpwc() {{ {PROGRAM} "$@"; }}; {script}'] for script in scripts]
    return subprocess.run([*MPIRUN, *sum(ranks, [])[1:]], input=b"", capture_output=True, timeout=60)


def refused(*scripts, saying, status=1):
    result = launch(*scripts)
    [said] = messages(result.stderr)
    assert saying in said and result.returncode == status
    assert b"\t" not in result.stdout and not list(Path().rglob("out*")) and not leftovers()


@pytest.fixture(autouse=True)
def files():
    for name, text in {"in": b"a b a", "other": b"c", "sub/in": b"d e d"}.items():
        write(name, text)


@pytest.mark.parametrize(
    "first, second",
    [
        ("in out0", "other out1"),
        ("in out", "in out -i"),
        ("in out --stopwords in", "in out --stopwords other"),
        ("in out --only in", "in out --only other"),
        ("in out --separator -Tx", "in out --separator -Ty"),
        ("in out", "--help"),
        ("--version", "in out"),
        ("in out", "in out --nonsense"),
        ("", "in out"),
    ],
)
def test_different_command_lines_are_refused(first, second):
    refused(f"mpwc {first}", f"mpwc {second}", f"mpwc {first}", saying="different command lines", status=2)


def test_memory_and_temp_dir_may_differ():
    assert launch("mpwc -i in out", "mpwc -iS32M -T sub in out", "mpwc --lower in --mem=1G out --temp-dir=.").returncode == 0
    assert parts() == model.hadoop_parts({b"a": 2, b"b": 1}, 3)


def test_a_value_that_is_wrong_on_one_rank_is_named():
    refused("mpwc in out -S1G", "mpwc in out -Slots", saying="not a size", status=2)


def test_different_sizes_are_refused():
    refused("mpwc in out", "MPWC_SIZES=outbox=99 mpwc in out", saying="MPWC_SIZES")


@pytest.mark.parametrize("line", ["in -", "$HERE/in out", "--files-from $HERE/list -"])
def test_relative_paths_need_one_working_directory(line, monkeypatch):
    monkeypatch.setenv("HERE", os.getcwd())
    write("list", b"in")
    refused(f"mpwc {line}", f"cd sub; mpwc {line}", saying="working directories")


def test_working_directories_may_differ_where_they_mean_the_same():
    line = f"mpwc file://{Path.cwd()}/in {Path.cwd()}/out --stopwords other"
    launch(line, f"cd sub; {line}")
    os.symlink(".", "link")
    launch("mpwc in again", "cd link; mpwc in again")
    assert parts() == parts("again") == model.hadoop_parts({b"a": 2, b"b": 1}, 2)


@pytest.mark.parametrize("option, left", [("--only", {b"a": 2}), ("--stopwords", {b"b": 1}), ("--skip", {b"b": 1})])
def test_every_rank_uses_the_first_ranks_list(option, left):
    write("list", b"a")
    write("sub/list", b"b")
    copies = [Path(write(f"in{i}", b"a b a")).resolve() for i in range(8)]
    line = f"MPWC_SIZES=block=2 mpwc {shlex.join(map(str, copies))} {Path.cwd()}/out {option}"
    refused(f"{line} - <list", f"{line} - <sub/list", saying="standard input")
    launch(f"{line} list", f"cd sub; {line} list")
    assert parts() == model.hadoop_parts({word: 8 * n for word, n in left.items()}, 2)


def test_a_file_as_each_ranks_standard_input():
    refused("mpwc - out <in", "mpwc - out <other", saying="standard input")
    launch("mpwc - out <in", "mpwc - out <in")
    launch("mpwc - again <in", "mpwc - again")
    assert parts() == parts("again") == model.hadoop_parts({b"a": 2, b"b": 1}, 2)


@pytest.mark.native
def test_another_icu_is_refused():
    flags = subprocess.check_output(["pkg-config", "--cflags", "icu-uc"], text=True).split()
    source = b"#include <unicode/uversion.h>\nvoid u_getVersion(UVersionInfo v) { v[0] = v[1] = v[2] = v[3] = 1; }"
    subprocess.run(["cc", *flags, "-shared", "-fPIC", "-o", "icu.so", "-xc", "-"], input=source, check=True)
    refused("mpwc in out", "LD_PRELOAD=./icu.so mpwc in out", saying="versions of ICU")


@pytest.mark.slow
@pytest.mark.native
@pytest.mark.parametrize("setting, saying", [("VERSION=0.0.1", "versions of mpwc"), ("WITHOUT=xz", "formats built in")])
def test_another_build_is_refused(setting, saying, tmp_path_factory):
    here = tmp_path_factory.mktemp("build")
    subprocess.run(["make", "-sj2", "-C", ROOT, "CFLAGS=-O0", f"BUILD={here}/build", f"PROGRAM={here}/unlike", setting], check=True)
    refused("mpwc in out", f"{here}/unlike in out", saying=saying)


@pytest.mark.parametrize(
    "size, rank", [("SLURM_STEP_NUM_TASKS", "SLURM_PROCID"), ("FLUX_JOB_SIZE", "FLUX_TASK_RANK")]
)
def test_copies_that_cannot_meet_are_refused(size, rank):
    fails("in", env={size: 4, rank: 0}, saying="srun --mpi=pmix")
    assert run("in", "out", env={size: 4, rank: 1}, status=1).stderr == b""


def test_a_batch_script_is_no_launcher():
    assert counts("other", env={"SLURM_NTASKS": 4, "SLURM_PROCID": 0}) == {b"c": 1}


@pytest.mark.skipif(OPEN_MPI, reason="an option of Hydra")
def test_hydra_with_a_pmi_port():
    printed = subprocess.check_output([*MPIRUN, "-pmi-port", "-np", "3", *MPWC, "in", "-"], timeout=60)
    assert printed == b"a\t2\nb\t1\n"


@pytest.mark.parametrize("ranks", [1, 2])
def test_long_standard_input_is_counted_or_refused(ranks):
    text = prose(1, 200000)
    result = subprocess.run(command("-", "out", ranks=ranks), input=text, capture_output=True, timeout=60)
    if result.returncode == 0:
        assert parts() == model.hadoop_parts(model.count([text]), ranks)
    else:  # Hydra may die before mpwc can speak
        died = b"reading stdin too slowly" in result.stderr or result.returncode == -signal.SIGPIPE
        assert b"named pipe" in result.stderr or (died and not OPEN_MPI), (result.returncode, result.stderr)
        assert not Path("out").exists()


def prrte(version, daemon):
    server = f"prterun-host-1@0.{daemon};tcp4://127.0.0.1:1"
    return {"OMPI_COMM_WORLD_SIZE": 1, "PRTE_LAUNCHED": 1, "OMPI_VERSION": version, "PMIX_SERVER_URI4": server}


HYDRA = {"MPI_LOCALNRANKS": 1, "PMI_SIZE": 1, "PMI_RANK": 0}
LONG = b"in\n" * 11000
READERS = [["-"], ["/dev/stdin"], ["/dev/fd/0"], ["--files-from=-"], ["in", "--stopwords=-"], ["in", "--skip=/dev/stdin"]]


@pytest.mark.parametrize("args", READERS)
@pytest.mark.parametrize("env, text", [(HYDRA, LONG), (prrte("5.0.8", 0), LONG), (prrte("5.0.11", 10), b"in")], ids=range(3))
def test_standard_input_that_the_launcher_may_have_damaged(args, env, text):
    fails(*args, env=env, input=text, saying=["standard input", "named pipe"])


def test_standard_input_that_the_launcher_cannot_have_damaged():
    assert counts("-", env=prrte("5.0.10", 0), input=LONG) == {b"in": 11000}
    for env in [HYDRA, prrte("5.0.8", 0)]:
        assert counts("-", env=env, input=LONG[:30000]) == {b"in": 10000}
    with write("long", LONG).open() as file:
        assert counts("-", env=prrte("5.0.8", 1), stdin=file) == {b"in": 11000}


@pytest.mark.parametrize(
    "args",
    [
        ["/dev/fd/3"],
        ["/proc/self/fd/4"],
        ["--keep-going", "in", "/dev/fd/63"],
        ["file:///dev//fd/3"],
        ["/dev/fd/*"],
        ["link"],
        ["in", "--stopwords=/dev/fd/3"],
        ["in", "--only=/dev/fd/3"],
        ["in", "-skip", "/dev/fd/3"],
        ["--files-from=/dev/fd/3"],
        ["in", "--stats=/dev/fd/5"],
    ],
)
def test_descriptors_are_refused_under_a_launcher(args):
    os.symlink("/dev/fd/3", "sub/link")
    os.symlink("sub/link", "link")
    fails(*args, ranks=2, saying="named pipe")


def test_process_substitution_and_its_remedy():
    def bash(line):
        return subprocess.run(["bash", "-c", line], input=b"", capture_output=True, timeout=60)

    line = f"{PROGRAM} <(cat in) --files-from <(echo other) --stopwords <(echo b) -"
    assert bash(line).stdout == b"a\t2\nc\t1\n"
    for ranks in [1, 2]:
        assert b"named pipe" in bash(f"{shlex.join(MPIRUN)} -np {ranks} {line}").stderr
    assert bash(f"mkfifo p; cat in >p & {shlex.join(MPIRUN)} -np 2 {PROGRAM} p -").stdout == b"a\t2\nb\t1\n"


@pytest.mark.skipif(not OPEN_MPI, reason="Open MPI's parameters")
@pytest.mark.parametrize(
    "variable, file, setting, tcp",
    [
        ("HOME", ".openmpi/mca-params.conf", b"pml = ob1\nbtl = self,vader,tcp\n", True),
        ("OPAL_SYSCONFDIR", "openmpi-mca-params.conf", b"pml = ob1\nbtl = self,vader,tcp\n", True),
        ("OPAL_SYSCONFDIR", "openmpi-mca-params.conf", b"btl = ^ofi\n", False),
    ],
)
def test_the_shared_memory_shortcut_yields_to_parameter_files(variable, file, setting, tcp, monkeypatch):
    write(file, setting)
    monkeypatch.setenv(variable, os.getcwd())
    result = run("other", "-", ranks=2, env={"OMPI_MCA_btl_base_verbose": 10})
    assert result.stdout == b"c\t1\n" and (b"loaded component tcp" in result.stderr) == tcp


def test_a_descriptor_in_a_list_of_inputs_is_refused():
    fails("--files-from", write("list", b"/dev/fd/3"), ranks=2, saying="named pipe")


@pytest.mark.parametrize("args", ["- out", "--files-from - out"])
def test_a_pipe_of_its_own_on_each_rank_is_refused(args):
    write("in", b"a")
    script = f'echo in | "$@" {args}'
    result = subprocess.run([*MPIRUN, "-np", "2", "bash", "-c", script, "bash", *MPWC], capture_output=True, stdin=subprocess.DEVNULL)
    assert result.returncode == 1 and b"a pipe of its own" in result.stderr and not Path("out").exists()
