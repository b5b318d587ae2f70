"""No file of the user's is lost, nothing is left behind, and a terminal gets only text."""

import gzip
import json
import os
import pty
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import FAULTS, PACK,  MPIRUN, command, fails, fault, leftovers, messages, parts, prose, run, wait_until, write


@pytest.fixture(autouse=True)
def an_input():
    write("in", b"a a")


def everything():
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in Path().rglob("*")}


def refused(*args, saying, **options):
    before = everything()
    [said] = messages(run(*args, status=1, **options).stderr)
    assert saying in said and everything() == before


def shell(line, status=0):
    script = f'mpwc() {{ "${{program[@]}}" -q "$@"; }}; program=("$@"); {line}'
    done = subprocess.run(["bash", "-c", script, "bash", *command()], capture_output=True, timeout=60)
    assert done.returncode == status, done.stderr
    return done


def mock(name, ranks=1):
    return fault("none", 0) | {"LD_PRELOAD": Path(FAULTS).with_name("mocks.so"), "MOCK": name, "MOCK_RANKS": ranks}


@pytest.mark.parametrize("text", [b"notes", b'{\n  "files": ["a.ts"]\n}\n', b"\0"])
def test_stats_replace_no_other_file(text):
    refused("--stats", write("mine", text), "in", "out", saying="does not hold earlier statistics")


@pytest.mark.parametrize(
    "args",
    [["input/s"], ["input"], ["input/*"], ["hard"], ["soft"], ["in", "--stopwords=hard"], ["in", "--skip=soft"],
     ["in", "--files-from=hard"], ["--files-from=list"]],
)  # fmt: skip
def test_stats_are_nothing_that_the_job_reads(args):
    os.link(write("input/s", b""), "hard")
    os.symlink("input/s", "soft")
    write("list", b"soft\n")
    refused("--stats=input/s", *args, "out", saying="the job reads this file")


@pytest.mark.parametrize("more", [b"run 1 was the slow one\n", b"{}", b"\0 notes", b"\n" * 9000 + b"notes", None])
def test_stats_replace_nothing_that_only_starts_like_them(more):
    run("--stats=s", "in", "-")
    earlier = Path("s").read_bytes()
    write("s", earlier + (more or earlier))
    refused("--stats=s", "in", "out", saying="does not hold earlier statistics")


@pytest.mark.parametrize("ranks", [0, 2])
def test_stats_that_cannot_be_written_cost_no_result(ranks):
    [said] = messages(run("-q", "--stats=/dev/full", "-r1", "in", "out", ranks=ranks, status=1).stderr)
    assert "cannot write the --stats" in said and said.endswith("the counts are complete, in out")
    assert parts() == [b"a\t2\n"] and not leftovers()


@pytest.mark.parametrize("taken, saying", [("s", b"the counts are complete"), ("out", b"another job")])
def test_a_name_is_taken_while_the_job_runs(taken, saying):
    os.mkfifo("pipe")
    job = subprocess.Popen(command("--single-file", "--stats=s", "pipe", "out"), stderr=subprocess.PIPE)
    with open("pipe", "wb"):
        write(taken, b"mine")
    assert saying in job.communicate(timeout=30)[1] and job.returncode == 1
    assert Path(taken).read_bytes() == b"mine" and Path("out").exists() and Path("s").exists() == (taken == "s")


def test_stats_are_not_standard_input():
    run("--stats=s", "in", "first")
    with open("s") as stdin:
        refused("--stats=s", "-", "out", stdin=stdin, saying="the job reads this file")


def test_stats_replace_earlier_ones_atomically():
    os.symlink("real", "s")
    run("--stats=s", "in", "-")
    os.chmod("real", 0o640)
    with open("real") as earlier:
        run("--stats=s", "in", "in", "-", ranks=2)
        assert json.load(earlier)["words"] == 2
    assert json.loads(Path("real").read_text())["words"] == 4
    assert os.stat("real").st_mode & 0o777 == 0o640 and Path("s").is_symlink() and not leftovers()
    os.chmod("real", 0o444)
    refused("--stats=s", "in", "-", saying="read-only")


@pytest.mark.parametrize(
    "line",
    ["--stats - >>log", "--stats /dev/stdout >>log", "--stats /dev/stderr 2>>log", "--stats log 2>>log",
     "--stats /dev/fd/7 7>>log", "--stats >(cat >>log); wait $!", "--stats pipe & cat pipe >>log; wait $!"],
)  # fmt: skip
def test_stats_to_a_stream(line):
    write("log", b"before\n")
    os.mkfifo("pipe")
    shell(f"mpwc in out {line}")
    first, rest = Path("log").read_text().split("\n", 1)
    assert first == "before" and json.loads(rest)["words"] == 2 and not Path("-").exists()


@pytest.mark.parametrize("line", ["- >r", "/dev/stdout >r", "r >r", "/dev/stderr >r 2>&1"])
def test_stats_stay_out_of_the_counts(line):
    said = shell(f"mpwc in - --stats {line}", status=1).stderr + Path("r").read_bytes()
    assert said.count(b"\n") == 1 and b"the counts go there" in said


def test_stats_beside_the_counts():
    assert json.loads(run("-q", "--stats=/dev/stderr", "in", "-").stderr)["words"] == 2
    shell("mpwc --stats /dev/null in - >/dev/null")
    refused("--stats=/dev/fd/3", "in", "out", ranks=2, saying="launcher")


@pytest.mark.parametrize("stats, output", [("out/s", "out"), ("link/s", "out"), ("out/_SUCCESS", "link"), ("new", "new/"), ("new", "new/x")])
def test_stats_stay_out_of_the_output(stats, output):
    run("in", "out")
    os.symlink("out", "link")
    refused("-f", "--stats", stats, "in", output, saying="OUTPUT")


@pytest.mark.parametrize(
    "name, data",
    [
        ("part-00000", b'{"text":"only copy"}\n'),
        ("part-r-00000", b"zoe\t31\nadam\t45\n"),
        ("part-00000.gz", gzip.compress(b"only copy\n")),
        ("part-00000.snappy", b"\0\0\0\5hello"),
        ("part-00000", b"x" * 200000),
    ],
    ids=["json", "unsorted", "gzip", "snappy", "long"],
)
def test_overwrite_spares_a_data_set(name, data):
    write("set/_SUCCESS", b"")
    refused("-f", "in", write(f"set/{name}", data).parent, saying="not from a word count")
    refused("-f", "--single-file", "--compress=gzip", "in", f"set/{name}", saying="not from a word count")


@pytest.mark.parametrize("args", [["--sort=count"], ["--separator=, "], ["--compress=bzip2"], ["-n2", "--compress=zstd"]])
def test_overwrite_knows_counts_without_a_manifest(args):
    run(*args, write("text", b"!" * 200000 + b" " + prose(1, 100000, 40000)), "out")
    os.remove("out/.mpwc.json")
    run("-f", "--separator=, ", "in", "out")
    assert parts() == [b"a, 2\n"]


@pytest.mark.parametrize("name, data", [("part-r-00000", b"a\t2\tchecked by me\n"), ("part-r-00000.gz", gzip.compress(b"only copy\n"))], ids=["edited", "added"])
def test_overwrite_spares_other_text_beside_a_manifest(name, data):
    run("in", "out")
    write(f"out/{name}", data)
    refused("-f", "in", "out", saying=f"'{name}' in it is not from a word count")


@pytest.mark.parametrize(
    "args",
    [["--separator=, "], ["--separator=0"], [os.fsdecode(b"--separator=\xa7")], ["--words=lines", "--sort=count"],
     ["--by=file", "-k3", "--compress=zstd"], ["--by=file", "-n1-2", "--separator= ", "-r3"]],
)  # fmt: skip
def test_overwrite_knows_counts_by_their_manifest(args):
    run(*args, write("one", b"b\tc 1\nb\tc 1\na\x01 a 10\n"), write("one\x01", prose(1, 50)), "out")
    run("-f", "in", "out")
    assert parts() == [b"a\t2\n"]


def test_overwrite_keeps_the_kind_and_spares_what_it_reads():
    run("in", "out")
    run("--single-file", "in", "input/file")
    refused("-f", "--single-file", "in", "out", saying="not a regular file")
    refused("-f", "in", "input/file", saying="will not replace")
    refused("-f", "--single-file", "--stopwords=input/file", "in", "input/file", saying="reads this file")
    refused("-f", "--single-file", "--merge", "input/file", "input/file", saying="OUTPUT")


@pytest.mark.parametrize("args", [["in", "--stopwords=out/part-r-00000"], ["in", "--only=link"], ["in", "--skip=-"], ["-"]])
def test_overwrite_spares_what_it_reads_in_the_output(args):
    run("in", "out")
    os.symlink("out/part-r-00000", "link")
    with open("link") as stdin:
        refused("-f", *args, "out", stdin=stdin, saying="cannot lie in the OUTPUT")


def test_overwrite_keeps_mode_and_group():
    group = 4242 if os.getuid() == 0 else os.getgroups()[-1]
    run("in", "out")
    run("--single-file", "in", "file")
    for path in Path("out"), Path("file"), *Path("out").iterdir():
        os.chown(path, -1, group)
        path.chmod(0o2750 if path.is_dir() else 0o640)
    run("-f", "in", "out", ranks=2)
    run("-f", "--single-file", "in", "file")
    for path in Path("out"), Path("file"), *Path("out").iterdir():
        assert (path.stat().st_mode & 0o7777, path.stat().st_gid) == (0o2750 if path.is_dir() else 0o640, group)


@pytest.mark.parametrize("path", ["out", "out/part-r-00000"])
def test_overwrite_spares_what_is_read_only(path):
    run("in", "out")
    os.chmod(path, 0o555)
    refused("-f", "in", "out", saying="read-only")


@pytest.mark.parametrize("name", [".", "../out"])
def test_overwrite_spares_the_working_directory(name):
    run("in", "out")
    refused("-f", "../in", name, cwd="out", saying="working directory")


def test_a_failed_job_makes_no_parents():
    refused(write("bad.gz", b"not gzip"), "new/parents/out", saying="bad.gz")
    refused("bad.gz", f"new/{'x' * 300}/out", saying="too long")


@pytest.mark.native
def test_missing_parents_on_nfs():
    run("in", "nfs/new/out", ranks=2, env=mock("cached-misses"))
    assert b"".join(parts("nfs/new/out")) == b"a\t2\n"


@pytest.mark.native
def test_a_mount_that_cannot_rename_is_found_before_counting():
    os.mkfifo("never-written")
    fails("never-written", ranks=2, env=mock("no-directory-rename"), saying=["cannot rename a directory", "--single-file"])
    fails("--single-file", "never-written", env=mock("no-rename"), saying="cannot rename a file")
    run("--single-file", "in", "out", ranks=2, env=mock("no-directory-rename"))
    assert Path("out").read_bytes() == b"a\t2\n" and not leftovers()


@pytest.mark.native
@pytest.mark.parametrize("mount", ["none", "no-flags", "no-flags-or-links"])
def test_a_single_file_replaces_nothing_that_came_meanwhile(mount):
    os.mkfifo("pipe")
    job = subprocess.Popen(command("--single-file", "pipe", "out", env=mock(mount)), stderr=subprocess.PIPE)
    with open("pipe", "wb"):
        write("out", b"other\t1\n")
    assert b"another job" in job.communicate(timeout=30)[1] and Path("out").read_bytes() == b"other\t1\n"
    for name in "out", "new":
        run("--single-file", "-f", "in", name, env=mock(mount))
        assert Path(name).read_bytes() == b"a\t2\n" and not leftovers()


ENDS = "QUIT USR1 USR2 ALRM VTALRM PROF IO PWR RTMIN RTMAX ABRT SEGV BUS FPE ILL TRAP SYS".split()


@pytest.mark.native
@pytest.mark.parametrize("name", ENDS)
def test_a_signal_while_writing(name):
    number = int(getattr(signal, "SIG" + name))
    run("in", "out", env=mock(f"signal-{number}"), status=-number)
    assert not leftovers() and not Path("out").exists()


@pytest.mark.native
@pytest.mark.parametrize("end", ["bad-address", "g_malloc", f"signal-{signal.SIGQUIT:d}"])
def test_a_rank_ends_while_writing(end):
    write("in", b"a b c d")
    job = subprocess.run(command("in", "out", ranks=2, env=mock(end, 2)), capture_output=True, timeout=15)
    assert job.returncode != 0 and not leftovers() and not Path("out").exists()


@pytest.mark.native
def test_memory_runs_out_while_writing():
    fails("in", env=mock("g_malloc"), saying="out of memory")


@pytest.mark.native
@pytest.mark.parametrize("codec", ["zstd", "bzip2"])
def test_memory_runs_out_for_an_encoder(codec):
    fails("--compress", codec, "in", env=mock("no-coder"), saying="out of memory")


@pytest.mark.native
@pytest.mark.parametrize("suffix", [".zst", ".bz2", ".xz"])
def test_memory_runs_out_for_a_decoder(suffix):
    fails(write("in" + suffix, PACK[suffix](b"a b\n")), env=mock("no-coder"), saying="out of memory")


def test_spills_for_an_output_in_memory_go_to_disk():
    os.mkfifo("pipe")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
        env = {"TMPDIR": memory, "MPWC_SIZES": "table=1,sorter=2000,block=4096"}
        job = subprocess.Popen(command("-q", "pipe", f"{memory}/out", env=env))

        def spills():
            return [name for name in map(os.path.realpath, Path(f"/proc/{job.pid}/fd").iterdir()) if "(deleted)" in name and "/#" in name]

        with open("pipe", "wb") as pipe:
            pipe.write(prose(1, 400000))
            wait_until(spills)
            assert not any(name.startswith("/dev/shm") for name in spills())
        assert job.wait(timeout=30) == 0


@pytest.mark.parametrize("line", ["mpwc in -", "mpwc --compress gzip in -", "mpwc --list $(yes in | head -n 50000)"])
def test_a_closed_pipe_ends_the_job_in_silence(line):
    write("in", prose(1, 200000, 40000))
    assert shell(f"set -o pipefail; {line} | head -c1", status=128 + signal.SIGPIPE).stderr == b""


def test_a_closed_pipe_is_an_error_where_the_signal_is_ignored():
    write("in", prose(1, 200000, 40000))
    assert b"Broken pipe" in shell("trap '' PIPE; set -o pipefail; mpwc in - | head -c1", status=1).stderr


def on_terminal(line, status=0):
    ours, theirs = pty.openpty()
    done = subprocess.run(line, stdin=subprocess.DEVNULL, stdout=theirs, stderr=subprocess.PIPE, timeout=60)
    assert done.returncode == status, done.stderr
    os.write(theirs, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(ours, 100)
    os.close(ours), os.close(theirs)
    return shown[:-1], done.stderr


open_mpi = pytest.mark.skipif("b'Open MPI' not in run('--version').stdout")


@open_mpi
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_terminal_behind_the_launcher(ranks):
    shown, said = on_terminal(command(write("in", b"\x1b[2J"), "-", ranks=ranks))
    assert shown == b"\\x1b[2J\t1\r\n" and b"--single-file" not in said


@pytest.mark.parametrize("ranks", [0, pytest.param(2, marks=open_mpi)])
def test_a_terminal_gets_nothing_compressed(ranks):
    shown, said = on_terminal(command("--compress=gzip", "in", "-", ranks=ranks), status=1)
    assert shown == b"" and "not written to a terminal" in messages(said)[0]


def said_where_the_launcher_mixes_streams(*args, ranks):
    """Each rank's two streams, in the order in which it wrote them."""
    script = 'PRTE_LAUNCHED=1 "$@" >said$OMPI_COMM_WORLD_RANK 2>&1'
    subprocess.run([*MPIRUN, "-np", str(ranks), "sh", "-c", script, "sh", *command(*args)], stdin=subprocess.DEVNULL, check=True)
    return [path.read_bytes() for path in sorted(Path().glob("said*"))]


@open_mpi
@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("output, end", [(["-"], b"\na\t2\nb\t1\n"), (["--stats=-", "--single-file", "out"], b"\n}\n"), (["--report=/dev/stdout", "--single-file", "out"], b"-->\n")])
def test_rank_0_says_nothing_after_its_first_line_where_the_launcher_mixes_streams(output, end, ranks):
    said = said_where_the_launcher_mixes_streams("--keep-going", write("in", b"a b a"), write("bad.gz", b"x"), *output, ranks=ranks)
    assert b"bad.gz: " in said[0] and said[0].endswith(end)
    assert b"would mix a summary" in said[0] if ranks == 1 else b"3 words" in said[1] and said[2] == b""


@open_mpi
@pytest.mark.parametrize("output", [["-"], ["--report=-", "out"]])
def test_only_one_stream_takes_a_result_where_the_launcher_mixes_them(output):
    refused = run("--stats=/dev/stderr", write("in", b"a"), *output, env={"PRTE_LAUNCHED": 1}, ranks=1, status=1)
    assert b"would mix it into standard output" in refused.stderr and refused.stdout == b""


@open_mpi
def test_an_error_that_the_launcher_may_mix_into_the_counts_does_not_call_them_complete():
    failed = run("--stats=/dev/full", write("in", b"a"), "-", env={"PRTE_LAUNCHED": 1}, ranks=1, status=1)
    assert b"damage the counts" in failed.stderr and b"complete" not in failed.stderr


def test_a_pipe_behind_the_launcher_gets_every_byte_and_a_note():
    done = run("--compress=gzip", write("in", b"\x1b[2J"), "-", ranks=2)
    assert gzip.decompress(done.stdout) == b"\x1b[2J\t1\n" and done.stderr.count(b"--single-file") == 1
    assert b"--single-file" not in run("in", "-").stderr


def test_a_file_of_the_rank_gets_every_byte():
    line = [*MPIRUN, "-np", "1", "sh", "-c", '"$@" >file', "sh", *command(write("in", b"\x1b[2J"), "-")]
    assert b"--single-file" not in on_terminal(line)[1] and Path("file").read_bytes() == b"\x1b[2J\t1\n"
