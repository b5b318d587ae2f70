"""Runs inside with-slurm: submit-pieces, and what can change between a failure and the rerun."""

import json
import os
import shlex
from pathlib import Path

import model
import pytest
from harness import MPWC, ROOT, leftovers, parts, wait_until, write
from test_slurm import COUNTS, TEXTS, call, corpus, wait_for_the_queue  # noqa: F401 (a fixture)

WORK = Path(".mpwc-pieces-out")


def submit(*line, env=None, **options):
    """The jobs run mpwc bare, unless the test names a launcher."""
    return call(ROOT / "slurm/submit-pieces", *line, env={"MPWC_LAUNCHER": "env"} | (env or {}), **options)


def finish(*line, **options):
    result = submit(*line, **options)
    assert result.returncode == 0, result.stderr
    wait_for_the_queue()


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refused(*line, saying, **options):
    before = snapshot()
    result = submit(*line, **options)
    assert result.returncode != 0 and saying in result.stderr.decode()
    assert snapshot() == before and call("squeue", "--noheader").stdout == b""


def launcher(script):
    return {"MPWC_LAUNCHER": f"sh {write('launch', script.encode())}"}


def mpwc_of_version(version):
    script = f'#!/bin/sh\n[ "$1" != --version ] || exec echo mpwc {version}\nexec {shlex.join(MPWC)} "$@"\n'
    write("wrapper", script.encode()).chmod(0o755)
    return {"MPWC": "./wrapper"}


def release():
    call("scontrol", "release", ",".join((WORK / "jobs").read_text().split()))
    wait_for_the_queue()


def test_pieces_are_redone_only_where_they_failed():
    held = launcher('[ "$SLURM_ARRAY_TASK_ID" != 1 ] || sleep 100; exec srun --mpi=pmix "$@"')
    line = ["-N2", "-n2", 3, "input", "out", "-n2", "--", "--min-count=2", "-r3"]
    array = int(submit(*line, env=held).stdout.split(b",")[0])
    wait_until(lambda: len(list(WORK.glob("piece-*/_SUCCESS"))) == 2)
    assert b"still at it" in submit(*line).stderr
    call("scancel", "--signal=KILL", f"{array}_1")
    wait_for_the_queue()
    assert not Path("out").exists()

    array = int(submit(*line, env={"MPWC_LAUNCHER": ""}).stdout.split(b",")[0])
    wait_for_the_queue()
    assert [log.name for log in Path().glob(f"slurm-{array}_*")] == [f"slurm-{array}_1.out"]
    bigrams = model.count(TEXTS, model.Rules(ngram=2))
    assert parts() == model.hadoop_parts({w: n for w, n in bigrams.items() if n >= 2}, 3)
    assert not leftovers()


def test_a_rerun_that_could_count_differently_is_refused():
    word, other = sorted(COUNTS)[:2]
    write("stop", word)
    write("skip", b"nothing")
    write("only", b"\n".join(sorted(COUNTS)[:-1]))
    line = [2, "input", "out", "--stop", "stop", "-skip", "skip", "--only", "only"]
    finish(*line, env=mpwc_of_version(1) | launcher('[ "$SLURM_ARRAY_TASK_ID" != 1 ] && exec "$@"'))

    refused(*line, env=mpwc_of_version(2), saying="was mpwc 1")
    env = mpwc_of_version(1)
    refused(*line, "-i", env=env, saying="is --lowercase")
    refused(3, *line[1:], env=env, saying="was 2 pieces")
    for name, option in [("stop", "--stopwords"), ("skip", "--skip"), ("only", "--only")]:
        before = Path(name).read_bytes()
        write(name, other)
        refused(*line, env=env, saying=f"was {option}")
        write(name, before)
    write("input/new", b"new")
    refused(*line, env=env, saying="is input/new")
    os.remove("input/new")

    finish(2, "input", "out", "--stopwords=stop", "--skip=skip", "--only=only", "-S64M", env=env)
    assert parts() == [model.by_word({w: n for w, n in COUNTS.items() if w not in (word, max(COUNTS))})]


def test_a_rewrite_that_keeps_size_and_time_is_refused():
    finish(2, "input", "out", env=launcher('[ "$SLURM_ARRAY_TASK_ID" != 1 ] && exec "$@"'))
    before = os.stat("input/0")
    write("input/0", TEXTS[0][::-1])
    os.utime("input/0", ns=(before.st_atime_ns, before.st_mtime_ns))
    refused(2, "input", "out", saying="was input/0")


def test_jobs_in_the_queue_keep_their_lists_and_their_directory():
    word, other, last = sorted(COUNTS)[:3]
    write("stop", word)
    os.mkdir("elsewhere")
    line = ["--hold", "-D", "elsewhere", 2, "input", "out", "--stopwords=stop", "--", "--stopwords=-"]
    assert submit(*line, input=last).returncode == 0
    write("stop", other)
    release()
    assert parts() == [model.by_word({w: n for w, n in COUNTS.items() if w not in (word, last)})]


def test_jobs_in_the_queue_refuse_another_version():
    assert submit("--hold", "-o", "log", 1, "input", "out", env=mpwc_of_version(1)).returncode == 0
    mpwc_of_version(2)
    release()
    assert not Path("out").exists() and not list(WORK.glob("piece-*"))
    # No piece finished, so nothing stands in the way of another plan.
    finish(2, "input", "out")
    assert parts() == [model.by_word(COUNTS)]


def test_all_that_is_passed_over_is_listed_before_output_appears():
    os.symlink("nowhere", "input/broken")
    write("input/bad.gz", b"not gzip")
    line = [2, "input", "out", "--keep-going"]
    # The merge job is killed the moment that mpwc has committed its result.
    finish(*line, env=launcher('"$@"; [ -n "$SLURM_ARRAY_TASK_ID" ] || kill -KILL $PPID'))
    assert not Path("out").exists()
    finish(*line)
    skipped = Path("out/_SKIPPED").read_text().splitlines()
    assert [text.split(":")[0] for text in skipped] == ["input/broken", "input/bad.gz"]
    assert parts() == [model.by_word(COUNTS)] and not leftovers()


def test_document_counts_with_statistics_for_each_job():
    odd = write(os.fsdecode(b"input/caf\xe9 *"), b"odd odd")
    sbatch = ["-N", 1, "--time", 5, "--exclusive"]
    finish(*sbatch, 3, "input", "out/", "--once-per=file", "--stats", "s", "--", "--stats=s")
    texts = [*TEXTS, odd.read_bytes()]
    words = [set(text.split()) for text in texts]
    assert parts() == [model.by_word({w: sum(w in x for x in words) for w in set().union(*words)})]
    assert sum(json.loads(Path(f"s.{i}").read_text())["files"] for i in range(3)) == len(texts)
    assert json.loads(Path("s").read_text())["files"] == 3
    assert not Path("out/_SKIPPED").exists()


def test_records_into_a_single_file():
    write("records/a", b'{"text": "a b"}\nbad\n{"text": "b"}\n')
    finish("-o", "log", 2, "records", "out", "--json-field=text", "--keep-going", "--", "--single-file")
    assert Path("out").read_bytes() == b"a\t1\nb\t2\n" and not leftovers()
    assert "records/a: line 2" in Path("log").read_text()


@pytest.mark.parametrize(
    "line, saying",
    [
        ("3 input out -k5", "orders, cuts"),
        ("3 input out --min-count=2", "orders, cuts"),
        ("3 input out --single-file", "after --"),
        ("3 input out input/0", "one INPUT"),
        ("3 input out -- input/0", "one INPUT"),
        ("3 input out -- --exclude=*1", "before --"),
        ("3 input out --once-per=file -- -i", "--lowercase"),
        ("3 input out --stopwords=missing", "missing"),
        ("3 input out --stats=missing/s", "missing/s"),
        ("3 input new/out --include=*.nope", "leaves no file"),
        ("3 - out", "standard input"),
        ("3 input -", "OUTPUT must be"),
        ("3 input/0 input", "already exists"),
        ("1002 input out", "at most 1001 pieces"),
        ("-a 1-5 3 input out", "PIECES sets"),
        ("-p missing 3 input out", "partition"),
    ],
)
def test_a_refusal_leaves_nothing(line, saying):
    refused(*line.split(), saying=saying)


def test_pieces_keep_the_directories_of_their_files():
    for path in ["tree/2019/01/a", "tree/2019/02/b", "tree/2020/01/c", "tree/d"]:
        write(path, b"x x y\n")
    finish(3, "tree", "out", "--by=dir", "--", "-k1")
    assert parts() == [b"tree\tx\t2\ntree/2019\tx\t4\ntree/2020\tx\t2\n"]
