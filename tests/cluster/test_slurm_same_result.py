"""Runs inside with-slurm: submit-pieces gives the result of one job, or its refusal."""

import json
import shutil
from pathlib import Path

import pytest
from harness import leftovers, messages, parts, run, write
from test_slurm import corpus  # noqa: F401 (a fixture)
from test_slurm_pieces import finish, refused


@pytest.fixture(autouse=True)
def files():
    write("tree/2019/a.txt", b"The cat sat. The\ncat ran \xff\n\n\xfe the end\t1\n")
    write("tree/2020/01/b.txt", b"the cat\nthe cat\n")
    write("loose/x/c.txt", b"the cat \xff \xfe\n"), write("loose/d.md", b"the dog\n")
    shutil.make_archive("tree/packed", "gztar", "loose")
    shutil.make_archive("tree/2020/notes", "zip", "loose", "d.md")
    write("records/a", b'{"text": "a b", "year": 2019}\n{"text": "b"}\n')
    write("records/b", b'{"content": "b c"}\n')
    write("tables/a.csv", b"year,text\n1,a b\n2,b\n"), write("tables/b.csv", b"text;year\nb b;1\n")
    write("wanted", b"the cat\n")


@pytest.mark.parametrize(
    "source, count, merge",
    [
        ("tree", "--by=dir --include=*.txt --once-per=file", "--sort=count"),
        ("tree/*", "--by=file --words=lines", "-k1"),
        ("tree", "-n1-2 -i --span=sentence --markers --only=wanted", "--min-count=2"),
        ("tree", "--once-per=file", "--format=csv"),
        ("records", "--json-field=text --json-field=content --by=year", ""),
        ("tables", "--column=text --by=year --once-per=line", "--separator=,"),
    ],
)
def test_the_result_of_one_job(source, count, merge):
    count, merge = count.split(), [*merge.split(), "-r1"]
    run(source, "one", *count, *merge)
    finish(5, source, "out", *count, "--", *merge)
    one, out = ({file.name: file.read_bytes() for file in Path(name).iterdir()} for name in ["one", "out"])
    assert out == one and json.loads(one[".mpwc.json"])["lines"] > 0 and not leftovers()


@pytest.mark.parametrize("line", ["records --json-field=text --json-field=contnet", "tree/packed.tar.gz --include=*.nope"])
def test_what_no_piece_finds_is_refused(line):
    source, *options = line.split()
    [said] = messages(run(source, "one", *options, status=1).stderr)
    finish("-o", "log", 3, source, "out", *options)
    assert said.removeprefix("mpwc: ").split(";")[0] in Path("log").read_text() and not Path("out").exists()


def test_each_job_has_its_own_report():
    finish(2, "tree", "out", "--report=page", "--", "--report=page")
    assert all("<svg" in Path(name).read_text() for name in ["page.0", "page.1", "page"])


def test_statistics_that_cannot_be_written_cost_no_result():
    finish("-o", "log", 1, "tree/2020/01", "out", "--stats=/dev/full", "--", "--stats=/dev/full")
    assert parts() == [b"cat\t2\nthe\t2\n"] and "its counts are complete" in Path("log").read_text()


@pytest.mark.parametrize(
    "line, saying",
    [
        ("--merge", "merge in one job"),
        ("--format=jsonl", "orders, cuts or formats"),
        ("-n2 -- --words=unicode", "would split its n-grams"),
        ("-- --stats=out", "is the OUTPUT"),
        ("-- --by=dir", "not counted with that --by"),
    ],
)
def test_a_refusal_at_submission(line, saying):
    refused(2, "tree", "out", *line.split(), saying=saying)
