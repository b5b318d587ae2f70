"""The command line, and what a job says."""

import json
import re
import subprocess
import time
from pathlib import Path

import model
import pytest
from harness import command, counts, fails, messages, parts, prose, run, write


@pytest.mark.parametrize("ranks", [0, 3])
def test_help_and_version_print_once(ranks):
    assert run("--help", ranks=ranks).stdout.count(b"Usage:") == 1
    assert len(re.findall(rb"mpwc \d+\.\d+", run("--version", ranks=ranks).stdout)) == 1


@pytest.mark.parametrize(
    "args, saying",
    [
        ([], "at least one INPUT"),
        (["in", "--nonsense"], "unknown option --nonsense"),
        (["in", "--lo"], "--lo could be --lowercase or --locale"),
        (["in", "--on=file"], "--on=file could be --only or --once-per"),
        (["in", "-x"], "unknown option -x"),
        (["in", "--hidden=yes"], "--hidden takes no value"),
        (["in", "-r0"], "--reducers: '0'"),
        (["in", "-r100001"], "to 100000"),
        (["in", "-n17"], "from 1 to 16"),
        (["in", "-S", "31M"], "32M"),
        (["in", "-S", "lots"], "not a size"),
        (["in", "--sort=size"], "word|count"),
        (["in", "--delimiters=\xe9"], "only ASCII"),
        (["in", "--encoding=klingon"], "unknown encoding"),
        (["in", "--json-field=a..b"], "not a path"),
        (["in", "--stopwords=a", "--stopwords=b"], "only once"),
        (["in", "--include=a/b"], "no /"),
        (["in", "-Dmapreduce.job.reducers=2"], "no such property"),
        (["in", "-Dmapreduce.reduce.tasks=2"], "no such property"),
        (["in", "-Dmapred.reduce.\udcf4=2"], "mapred.reduce.\\xf4: mpwc has no such"),
        (["in", "-Dmapreduce.job.reduces=0"], "mapreduce.job.reduces: '0'"),
        (["in", "-Dwordcount.case.sensitive=no"], "false|true"),
        (["in", "-Dmapred.output.compression.codec=SnappyCodec"], "GzipCodec"),
        (["in", "-k5", "--sort=word"], "count order"),
        (["in", "--merge", "-n2"], "--ngram needs the text"),
        (["in", "--merge", "--once-per=file"], "--once-per needs the text"),
        (["in", "--merge", "--json-field=a"], "--json-field"),
        (["in", "--list", "-k5"], "--list writes no counts"),
        (["-", "--files-from=-"], "only once"),
        (["-", "--stopwords=/dev/stdin"], "only once"),
        (["/dev/fd/0", "--only=-"], "only once"),
        (["in", "--skip=/dev/stdin", "--stopwords=/proc/self/fd/0"], "only once"),
        (["in", "--compress=xz"], "gzip|bzip2|zstd|deflate"),
        (["in", "--separator=\\q"], "unknown escape"),
        (["in", "--separator=\\"], "unknown escape"),
        (["in", "--separator=\\777"], "unknown escape"),
        (["in", "--separator=a\\0"], "NUL"),
        (["in", "--separator=\\n"], "line end"),
        (["in", "--single-file", "-r2"], "--single-file is one file"),
        (["in", "--single-file", "-Dmapreduce.job.reduces=2"], "--single-file is one file"),
        (["in", "--single-file", "--list"], "no use for --single-file"),
        (["in", "-r2", "-Dmapreduce.job.reduces=3"], "contradicts --reducers"),
        (["in", "-Dwordcount.case.sensitive=true", "-i"], "contradicts --lowercase"),
        (["in", "--separator=,", "-Dmapred.textoutputformat.separator=;"], "contradicts --separator"),
        (["in", "--compress=gzip", "-Dmapred.output.compress=false"], "contradicts --compress"),
        (["in", "--compress=gzip", "-Dmapred.output.compression.codec=BZip2Codec"], "contradicts --compress"),
    ],
)
def test_wrong_command_lines(args, saying):
    fails(*args, saying=saying, status=2)


def test_a_wrong_command_line_is_one_message_at_any_ranks():
    fails("in", "--nonsense", saying="--nonsense", status=2, ranks=3)
    assert b"one stream" in run("in", "-r2", "-", status=2).stderr
    assert b"--single-file needs" in run("in", "--single-file", "-", status=2).stderr


@pytest.mark.parametrize(
    "option, first, second",
    [
        ("--ngram", 1, 2),
        ("--words", "unicode", "whitespace"),
        ("--once-per", "line", "file"),
        ("--skip", "a", "b"),
        
        ("--encoding", "UTF-8", "latin1"),
        ("--invalid-utf8", "keep", "replace"),
        ("--reducers", 1, 2),
        ("--sort", "word", "count"),
        ("--top", 1, 2),
        ("--min-count", 0, 2),
        ("--separator", ",", ";"),
        ("--compress", "gzip", "zstd"),
        ("--stats", "a", "b"),
    ],
)
def test_a_second_value_is_refused(option, first, second):
    fails("in", option, first, option, second, saying=[option, f"'{first}' and '{second}'"], status=2)


def test_repeats_that_lose_nothing():
    write("in", b"a,b;c")
    same = ["-n2", "--ngram=2", "-i", "-i", "-Dwordcount.case.sensitive=false"]
    assert counts("in", *same, "--delimiters=,", "--delimiters=;") == {b"a b": 1, b"b c": 1}
    tuning = ["-S64M", "-S32M", "-Tmissing", "-T.", "--io=read", "--io=mmap", "--progress=bar", "--progress=none"]
    run("in", "out", *tuning, "-Dmapreduce.job.reduces=2", "-Dmapred.reduce.tasks=3", "--stats=stats")
    assert len(parts()) == 3
    assert json.loads(Path("stats").read_text())["ranks"][0]["memory_budget_bytes"] == 32 << 20


@pytest.mark.parametrize(
    "option, separator",
    [
        (r"--separator=\t", b"\t"),
        (r"--separator=\x01\\\174" + "\xe9", b"\x01\\|\xc3\xa9"),
        (r"-Dmapreduce.output.textoutputformat.separator=\t", rb"\t"),
    ],
)
def test_escapes_in_a_separator(option, separator):
    assert run(option, write("in", b"a a"), "-").stdout == b"a" + separator + b"2\n"


def test_hadoops_codec_classes():
    suffixes = dict(DefaultCodec="deflate", DeflateCodec="deflate", GzipCodec="gz", BZip2Codec="bz2", ZStandardCodec="zst")
    for name, suffix in suffixes.items():
        codec = "-Dmapred.output.compression.codec=org.apache.hadoop.io.compress." + name
        run(codec, "-Dmapred.output.compress=TRUE", write("in", b"a"), name)
        assert Path(name, "part-r-00000." + suffix).exists() and parts(name) == [b"a\t1\n"]


def test_places_are_checked_before_counting():
    write("in", b"a")
    fails("in", "-T", "missing", saying="missing: cannot be the --temp-dir")
    fails("in", "--stats", "missing/stats", saying="missing/stats")
    assert b"in/sub/out" in run("in", "in/sub/out", status=1).stderr


def test_summary_quiet_and_engine_properties():
    write("in", b"a b a\n" * 1000)
    said = messages(run("in", "-", "-Dmapreduce.task.io.sort.mb=200", ranks=2).stderr)
    assert said[0].startswith("mpwc: 1 file, 6.00 kB, 3,000 words, 2 distinct words, ")
    assert said[1:] == ["mpwc: note: -D mapreduce.task.io.sort.mb ignored; it only tunes Hadoop's engine"]
    assert run("-q", "in", "-").stderr == b""


@pytest.mark.parametrize(
    "option, env, pattern",
    [
        ("--progress=lines", {}, rb"^mpwc: counting: .*/s\n"),
        ("--progress=bar", {}, rb"^\rcounting: .*\r\x1b\[Kmpwc: "),
        ("-q", {}, rb"\A\Z"),
        # Open MPI 5's launcher would hold a bar back, and put it among the counts.
        ("--progress=bar", {"OMPI_COMM_WORLD_SIZE": 1, "PRTE_LAUNCHED": 1, "OMPI_VERSION": "5.0.9", "PMIX_SERVER_URI4": "a.0;b"}, rb"\Ampwc: counting: [^\r]*\Z"),
    ],
)
def test_progress_of_a_slow_job(option, env, pattern):
    job = subprocess.Popen(command(option, "-", "out", env=env), stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    job.stdin.write(b"x " * 1000000)  # more than the pipe holds, so the job has started
    time.sleep(1.3)
    assert re.search(pattern, job.communicate(b"a")[1])


def test_stats_and_even_shares():
    text = prose(1, 50000).replace(b"\n", b" ")
    write("input/one-line", text)
    for i in range(100):
        write(f"input/small/{i}", text[:2000])
    run("input/one-line", "one", "--stats=one.json", ranks=4)
    run("input/small", "many", "--stats=many.json", ranks=4)
    for name, files, size in [("one.json", 1, len(text)), ("many.json", 100, 200000)]:
        stats = json.loads(Path(name).read_text())
        assert (stats["files"], stats["bytes"], stats["lines"], stats["spilled_bytes"]) == (files, size, files, 0)
        assert stats["shuffled_bytes"] > 0 and stats["seconds"] > 0
        for rank in stats["ranks"]:
            assert abs(rank["bytes"] - size / 4) < 10
            assert rank["peak_memory_bytes"] > 1e6 and rank["cpu_seconds"] >= rank["count_cpu_seconds"] > 0


@pytest.mark.parametrize(
    "env, mebibytes",
    [({"SLURM_MEM_PER_NODE": 1024}, 1024), ({"SLURM_MEM_PER_CPU": 300, "SLURM_CPUS_ON_NODE": 2}, 600)],
)
def test_the_default_budget_fits_the_allocation(env, mebibytes):
    run(write("in", b"a"), "out", "--stats=stats", ranks=2, env=env)
    budgets = [rank["memory_budget_bytes"] for rank in json.loads(Path("stats").read_text())["ranks"]]
    assert mebibytes / 4 < sum(budgets) / 2**20 <= mebibytes / 2


def test_many_parts():
    text = prose(2, 5000)
    run("-r", 2000, write("in", text), "out", ranks=3)
    assert parts() == model.hadoop_parts(model.count([text]), 2000)
