"""The output directory, its orders, and reading it back with --merge."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

import model
import pytest
from harness import CASES, command, counts, fails, leftovers, parts, prose, run, write


def test_layout():
    run(write("in", b"b a b"), "new/parents/out/", ranks=3)
    assert sorted(os.listdir("new/parents/out")) == [".mpwc.json", "_SUCCESS", *(f"part-r-0000{i}" for i in range(3))]
    assert os.listdir("new/parents") == ["out"]
    assert os.stat("new/parents/out").st_mode == os.stat("new").st_mode


def test_an_existing_output_is_refused_first():
    os.mkdir("out")
    assert b"out: it already exists" in run("missing", "out", status=1, ranks=2).stderr
    assert os.listdir("out") == []


def test_overwrite():
    run("-r3", write("in", b"old"), "real")
    write("real/.part-r-00000.crc", b"")
    os.symlink("real", "out")
    run("-f", write("in", b"new"), "out")
    assert parts("real") == [b"new\t1\n"] and Path("out").is_symlink() and not leftovers()


@pytest.mark.parametrize("name", ["out", "out/notes.txt", "out/part-r-00000.bak", "out/part-r-00000/x"])
def test_overwrite_spares_other_files(name):
    write(name, b"precious")
    assert b"will not replace" in run("-f", write("in", b"a"), "out", status=1).stderr
    assert Path(name).read_bytes() == b"precious"


@pytest.mark.parametrize("source", ["input", "input/*", "input/*/*"])
def test_an_output_inside_the_input_is_not_read(source):
    write("input/sub/a", b"x")
    write("input/.mpwc-AbCdEf/part-r-00000", b"left by a killed job")
    for _ in range(2):
        run("-f", "--hidden", source, "input/out")
        assert parts("input/out") == [b"x\t1\n"]
    assert b"cannot be the OUTPUT" in run("-f", "input/out", "input/out", status=1).stderr


@pytest.mark.parametrize(
    "args, name",
    [
        (["--compress=zstd"], "part-r-00000.zst"),
        (["-Dmapred.output.compress=true"], "part-r-00000.deflate"),
        (["-Dmapred.output.compression.codec=org.apache.hadoop.io.compress.GzipCodec"], "part-r-00000"),
        (["-D", "mapreduce.output.fileoutputformat.compress=TRUE", "-D",
          "mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.BZip2Codec"],
         "part-r-00000.bz2"),
    ],
)  # fmt: skip
def test_compressed_parts(args, name):
    text = prose(1, 200000, 50000)
    run(*args, write("in", text), "out")
    assert Path("out", name).exists() and parts() == [model.by_word(model.count([text]))]


def test_a_terminal_gets_no_control_characters():
    ours, theirs = pty.openpty()
    subprocess.run(command("-q", write("in", b"\x1b[2J"), "-"), stdout=theirs, check=True)
    assert os.read(ours, 100) == b"\\x1b[2J\t1\r\n"


@pytest.mark.parametrize("order", ["word", "count"])
@pytest.mark.parametrize("reducers", [3, 6, 11])
def test_sorted_parts_are_balanced(order, reducers):
    text = prose(2, 30000) + b" ".join(b"http://example.org/%d" % i for i in range(30000))
    run("--sort", order, "-r", reducers, write("in", text), "out", ranks=6)
    every = model.count([text])
    assert b"".join(parts()) == (model.by_word(every) if order == "word" else model.render(model.ranked(every)))
    assert max(part.count(b"\n") for part in parts()) < 1.5 * len(every) / reducers


def test_top_among_ties_and_large_counts():
    every = {b"%d" % i: 1000 + i % 7 for i in range(3000)}
    write("in", model.by_word(every))
    assert run("--merge", "-k", 500, "in", "-", ranks=4).stdout == model.render(model.ranked(every)[:500])


def test_merge_adds_hadoops_and_compressed_outputs():
    shutil.copytree(CASES / "bom/expected", "hadoop")
    write("hadoop/_SUCCESS", b"")
    write("hadoop/.part-r-00000.crc", b"crc\0")
    files = [file.read_bytes() for file in (CASES / "bom/input").iterdir()]
    run("--compress=gzip", "--separator=, ", CASES / "bom/input", "ours", ranks=2)
    found = counts("--merge", "--hidden", "hadoop", "hadoop/part-*", ranks=3)
    assert found == model.count(files * 2)
    merged = run("--merge", "--separator=, ", "hadoop", "ours", "-").stdout
    assert merged == model.render(sorted(found.items()), b", ")


@pytest.mark.parametrize("options", [[], ["--compress=gzip"], ["--compress=bzip2"]])
@pytest.mark.parametrize("word", [model.BOM + b"a", b"\xff\xfea", b"\x1f\x8b\x08", b"%PDF-1.4", b"PK\3\4"])
def test_merge_reads_back_any_first_word(word, options):
    run(*options, write("in", b" " + word), "first")
    assert counts("--merge", "first", ranks=2) == {word: 1}


def test_merge_with_ngrams_and_word_options():
    run("-n2", write("in", b"The whale dives\nWhale Dives"), "first")
    assert counts("--merge", "first") == {b"The whale": 1, b"whale dives": 1, b"Whale Dives": 1}
    assert counts("--merge", "-i", "--stopwords", write("stop", b"the"), "first") == {b"whale dives": 2}
    fails("--merge", "--words=unicode", "first", saying="n-gram")
    assert counts("--merge", "-i", "--words=unicode", write("raw", b"Whale,\t2\nwhale\t3\n")) == {b"whale": 5}


@pytest.mark.parametrize("sizes", ["", "table=1,sorter=1"])
def test_counts_have_64_bits(sizes):
    write("input/a", b"big\t4294967295\nmost\t18446744073709551614\n")
    write("input/b", b"big\t2\nmost\t1\n")
    options = dict(ranks=2, env={"MPWC_SIZES": sizes})
    assert counts("--merge", "input", **options) == {b"big": 2**32 + 1, b"most": 2**64 - 1}
    fails("--merge", "input", "input/b", saying="'most' overflows", **options)
    fails("--merge", "input", "input/b", saying="'most' overflows")


@pytest.mark.parametrize(
    "line, why",
    [
        (b"word\n", "not a word, a tab"),
        (b"\t5\n", "not a word, a tab"),
        (b"word\t5x\n", "not a word, a tab"),
        (b"word\t-2147483648\n", "negative"),
        (b"word\t0\n", "is 0"),
        (b"word\t18446744073709551616\n", "overflows"),
        (b"word\t12", "truncated"),
    ],
)
def test_merge_refuses_malformed_lines(line, why):
    write("old/_SUCCESS", b"")
    write("old/part-r-00000", b"a\t1\n" + line)
    fails("--merge", "old", saying=["old/part-r-00000: line 2: ", why])


def test_merge_refuses_an_unfinished_output():
    write("old/one/part-r-00000", b"a\t1\n")
    fails("--merge", "old", saying=["old/one: ", "no _SUCCESS"])
