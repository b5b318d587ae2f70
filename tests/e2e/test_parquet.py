"""Parquet. pyarrow writes the files, and the expected counts come from the values that it was given."""

import datetime
import decimal
import gzip
import json
import os
import pickle
import random
import shlex
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import model
import pytest
from harness import MPWC, ROOT, command, counts, fails, messages, parts, prose, run, runs_out_of_memory, write

PYTHON = Path.home() / ".cache/mpwc/pyarrow/bin/python"
SMALL = {"MPWC_SIZES": "block=200"}  # so that small files are divided
CHAT = {
    "id": [1, 2, 3, 4],
    "Title": ["a b", None, "", "b\nc"],
    "tags": [["x", "y x"], [], None, [None, "z"]],
    "meta": [{"body": "m", "n": 1}, None, {"body": None, "n": 2}, {"body": "m n", "n": None}],
    "messages": [[{"role": "user", "content": "hi you"}, None, {"role": "bot", "content": "hi"}], [], None, [{"role": "user", "content": None}]],
    "grid": [[["g"], None, ["g", "h"]], [[]], None, []],
    "a.b": ["dotted", None, None, None],
    "pairs": [[("k", "v w")], None, [], [("k", None)]],
    "image": [b"\x89PNG"] * 4,
    "nothing": [None] * 4,
}  # fmt: skip
CHAT_TYPES = {"pairs": "map_(string(), string())"}
CHAT_TEXT = r"Title, tags[], meta.body, messages[].role, messages[].content, grid[][], a\.b, pairs[].key, pairs[].value"


@pytest.fixture(scope="module")
def parquet():
    if not PYTHON.exists() and not os.environ.get("CI"):
        pytest.skip("no Arrow: with micromamba at hand, run tests/install-deps test")
    script = Path(__file__).with_name("parquet_writer.py")
    with subprocess.Popen([PYTHON, "-I", script], stdin=-1, stdout=-1) as writer:

        def write_table(path, columns, types=None, copies=1, **options):
            pickle.dump((os.path.abspath(path), columns, types or {}, copies, options), writer.stdin)
            writer.stdin.flush()
            assert writer.stdout.readline() == b"written\n"
            return Path(path)

        yield write_table


def words(*texts):
    return Counter(word for text in texts if text for word in text.encode().split())


def texts(seed, n):
    rng = random.Random(seed)
    lines = prose(seed, 9 * n, vocabulary=300).decode().splitlines()
    return [rng.choice([line, line, line, line.upper() + "\r\n" + line, "", None]) for line in lines]


@pytest.mark.parametrize(
    "columns, expected",
    [
        (["Title"], "a b b c"),
        (["tITLE"], "a b b c"),
        (["tags"], "x y x z"),
        (["tags[]"], "x y x z"),
        (["meta.body"], "m m n"),
        (["messages[].content"], "hi you hi"),
        (["grid"], "g g h"),
        ([r"a\.b"], "dotted"),
        (["a.b"], "dotted"),
        (["pairs[].value"], "v w"),
        (["nothing"], ""),
        (["Title", "tags", "messages[].role"], "a b b c x y x z user bot user"),
        (["tags", "TAGS[]"], "x y x z"),
    ],
    ids=str,
)
def test_paths(parquet, columns, expected):
    file = parquet("in", CHAT, CHAT_TYPES)
    assert counts(*(f"--column={name}" for name in columns), file) == words(expected)


def test_the_exact_case_wins_and_a_doubt_is_refused(parquet):
    file = parquet("in", {"text": ["lower"], "TEXT": ["upper"]})
    assert counts("--column=TEXT", file) == words("upper")
    fails("--column=Text", file, saying=["2 columns", "text, TEXT"])


@pytest.mark.parametrize("column", [None, "missing", "id", "meta", "messages.content", "Title[]"])
def test_a_refusal_lists_the_columns_that_hold_text(parquet, column):
    file = parquet("in", CHAT, CHAT_TYPES, copies=200, row_group_size=40)
    options = [f"--column={column}"] * bool(column)
    fails(*options, file, saying=["in: ", f"'{column}'" if column else "needs --column", CHAT_TEXT], ranks=2, env=SMALL)


def test_strings_keep_their_bytes(parquet):
    file = parquet("in", {"text": [b"\xef\xbb\xbfa \xff\0", b"b" * 300_000]})
    assert counts("--column=text", file) == {b"\xef\xbb\xbfa": 1, b"\xff\0": 1, b"b" * 300_000: 1}


@pytest.mark.parametrize(
    "options",
    [
        *({"compression": codec} for codec in ["none", "snappy", "gzip", "zstd", "lz4", "brotli"]),
        {"use_dictionary": False, "data_page_version": "2.0"},
        {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"},
        {"use_dictionary": False, "column_encoding": "DELTA_LENGTH_BYTE_ARRAY"},
        {"dictionary_pagesize_limit": 500, "use_compliant_nested_type": False},
    ],
    ids=str,
)
def test_codecs_and_encodings(parquet, options):
    values = texts(1, 3000)
    lists = [values[i : i + i % 5] for i in range(len(values))]
    file = parquet("in.parquet.gz", {"text": values, "list": lists}, data_page_size=999, write_batch_size=50, **options)
    assert counts("--column=text", "--column=list", file) == words(*values, *sum(lists, []))


@pytest.mark.parametrize("ranks", [0, 2, 5])
@pytest.mark.parametrize("rows_a_group", [7, 1100, 3000])
def test_every_rank_helps_and_every_row_counts_once(parquet, ranks, rows_a_group):
    values = texts(2, 3000)
    file = parquet("in", {"id": list(range(3000)), "text": values}, row_group_size=rows_a_group)
    run("--column=text", "--stats=stats", "-r1", file, "out", ranks=ranks, env=SMALL)
    assert parts() == [model.by_word(words(*values))]
    read = [rank["bytes"] for rank in json.loads(Path("stats").read_text())["ranks"]]
    assert sum(read) == file.stat().st_size
    assert (sum(n > 0 for n in read) > 1) == (ranks > 0 and rows_a_group < 3000)


def test_files_without_rows_or_text(parquet):
    Path("in").mkdir()
    parquet("in/empty", {"text": []}, {"text": "string()"})
    parquet("in/nulls", {"text": [None] * 200_000 + ["last"]})
    assert counts("--column=text", "in", ranks=2) == words("last")


@pytest.mark.parametrize("rows_a_group", [50, 1000])
@pytest.mark.parametrize(
    "options, rules",
    [
        ("-i --words unicode", model.Rules(lowercase=True, unicode=True)),
        ("--delimiters a1", model.Rules(delimiters="a1")),
        ("--skip patterns", model.Rules(skip=("^[0-9]",))),
        ("--once-per line", model.Rules(once_per="line")),
        ("--once-per file", model.Rules(once_per="file")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_word_options(parquet, options, rules, rows_a_group):
    titles, bodies = texts(3, 400), texts(4, 1200)
    rows = [[titles[i], *bodies[3 * i : 3 * i + 3]] for i in range(400)]
    file = parquet("in", {"title": titles, "body": [row[1:] for row in rows]}, row_group_size=rows_a_group)
    write("patterns", b"^[0-9]\n")
    as_json = "".join(json.dumps({"all": "\n".join(filter(None, row))}) + "\n" for row in rows)
    expected = model.count([as_json.encode()], model.Rules(**vars(rules) | {"json_field": "all"}))
    assert counts("--column=title", "--column=body", *options.split(), file, ranks=3, env=SMALL) == expected


def test_no_ngram_joins_two_strings(parquet):
    file = parquet("in", {"a": ["p q", "r"], "b": [["s t", "u"], ["v w"]]})
    assert counts("--column=a", "--column=b", "-n2", file) == {b"p q": 1, b"s t": 1, b"v w": 1}


@pytest.mark.parametrize(
    "values, kind, groups",
    [
        (["en", "", None], "string()", ["en", "", ""]),
        ([True, False, None], "bool_()", ["true", "false", ""]),
        ([-1, 2**40, 0], "int64()", ["-1", "1099511627776", "0"]),
        ([2**32 - 1, 1, 2], "uint32()", ["4294967295", "1", "2"]),
        ([0.1, 2.0, -1e300], "float64()", ["0.1", "2.0", "-1e+300"]),
        ([0.1, 2.5, None], "float32()", ["0.1", "2.5", ""]),
        ([decimal.Decimal("-1.50"), decimal.Decimal(7), None], "decimal128(5, 2)", ["-1.50", "7.00", ""]),
        ([datetime.date(2024, 2, 29), None, None], "date32()", ["2024-02-29", "", ""]),
        ([datetime.datetime(2024, 2, 29, 1, 2, 3), None, None], "timestamp('ms')", ["2024-02-29 01:02:03.000", "", ""]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_groups(parquet, values, kind, groups):
    file = parquet("in", {"key": values, "text": [["a", "b a"], ["a"], ["c"]]}, {"key": kind}, copies=300, row_group_size=200)
    expected = Counter(f"{group}\t{word}".encode() for group, text in zip(groups, ["aba", "a", "c"]) for word in text * 300)
    assert run("--column=text", "--by=key", file, "-", ranks=2, env=SMALL).stdout == model.by_word(expected)


@pytest.mark.parametrize("name", ["missing", "tags"])
def test_a_group_needs_one_value_a_row(parquet, name):
    fails("--column=Title", f"--by={name}", parquet("in", CHAT, CHAT_TYPES), saying=[f"'{name}'", "id, Title, meta.body, meta.n, a"])


def test_pipes_and_packed_files_are_refused(parquet):
    data = parquet("in", {"text": ["a"]}).read_bytes()
    fails("--column=text", "-", input=data, saying=["Parquet", "pipe"])
    fails("--column=text", write("in.gz", gzip.compress(data)), saying=["packed Parquet", "unpacked"])
    fails("--stopwords=in", write("text", b"a"), saying="it is a Parquet file; give a text file")


def test_text_may_start_like_parquet():
    assert counts(write("in", b"PAR1 PARE")) == words("PAR1 PARE")


def skipped_and_counted(variants, **options):
    """Counts them in one job, and returns the numbers of those that were passed over."""
    for i, data in enumerate(variants):
        write(f"in/{i}.parquet", data)
    run("--column=text", "--keep-going", "-r1", "in", "out", **options)
    lines = Path("out/_SKIPPED").read_text(errors="replace").splitlines()
    return {int(line.split("in/")[1].split(".")[0]) for line in lines}, parts()[0]


def test_a_file_cut_at_any_byte_is_refused(parquet):
    data = parquet("whole", {"text": ["a b", "c", None, "d"]}, row_group_size=2).read_bytes()
    fails("--column=text", write("cut", data[:-1]), saying=["cut: ", "truncated"], ranks=2, env=SMALL)
    assert skipped_and_counted(data[:n] for n in range(len(data))) == (set(range(len(data))), b"")


def test_damage_to_any_byte_is_found_or_harmless(parquet):
    """Each file has words of its own, so the sum shows what became of each."""

    def rows(i):
        return [[f"{i:04}a", f"{i:04}b"], None, [f"{i:04}c"], [f"{i:04}d {i:04}a"]]

    def damaged(i):
        options = dict(row_group_size=2, compression="none", store_schema=False, write_statistics=False)
        data = bytearray(parquet("whole", {"text": rows(i)}, write_page_checksum=True, **options).read_bytes())
        data[i % len(data)] ^= 1 << i // len(data)
        return data

    n = 3 * len(damaged(0))
    skipped, output = skipped_and_counted(map(damaged, range(n)))
    found = [line for line in output.splitlines(keepends=True) if int(line[:4]) not in skipped]
    sound = words(*(text for i in range(n) if i not in skipped for row in rows(i) for text in row or []))
    assert b"".join(found) == model.by_word(sound) and len(skipped) > n / 3


@pytest.mark.parametrize("rows", [2, 40_000])
def test_joined_files_are_refused(parquet, rows):
    """They are alike in layout, so that the second's footer fits the first's data."""
    first, second = (parquet("in", {"text": [f"{c}{i}" for i in range(rows)]}, compression="none", row_group_size=rows // 2).read_bytes() for c in "ab")
    for ranks in 0, 3:
        fails("--column=text", write("in", first + second), saying="several Parquet files joined", ranks=ranks, env=SMALL)


def test_keep_going_is_the_same_at_any_ranks(parquet):
    values = [f"word{i}" for i in range(5000)]
    options = dict(row_group_size=100, compression="none", write_page_checksum=True, write_statistics=False)
    data = parquet("whole", {"text": values}, **options).read_bytes().replace(b"word2550", b"WORD2550")
    fails("--column=text", write("bad", data), saying=["bad: ", "CRC"], ranks=3, env=SMALL)
    results = []
    for ranks in [0, 3]:
        assert skipped_and_counted([data], ranks=ranks, env=SMALL) == ({0}, model.by_word(words(*values[:2500])))
        results.append(Path("out/_SKIPPED").read_bytes())
        shutil.rmtree("out")
    assert results[0] == results[1]


def test_shards_counted_in_pieces_add_up(parquet):
    """As slurm/submit-pieces does it."""
    Path("in").mkdir()
    shards = [texts(seed, 50) for seed in range(3)]
    for i, values in enumerate(shards):
        parquet(f"in/{i}.parquet", {"text": values})
    for i, line in enumerate(run("--list", "--column=text", "in").stdout.splitlines()):
        run("--column=text", "--files-from", write("list", line.split(b"\t")[1]), f"pieces/{i}")
    assert counts("--merge", "pieces/0", "pieces/1", "pieces/2") == words(*sum(shards, []))


def test_list_needs_no_column(parquet):
    file = parquet("in", {"text": ["a"]})
    assert run("--list", file).stdout.split() == [b"%d" % file.stat().st_size, b"in"]


@pytest.mark.native
def test_a_large_row_group_is_read_a_page_at_a_time(parquet):
    file = parquet("in", {"text": ["a b " * 250] * 1000}, copies=300, use_dictionary=False, row_group_size=10**6)
    assert counts("--column=text", "-S32M", "--stats=stats", file) == {b"a": 75_000_000, b"b": 75_000_000}
    assert json.loads(Path("stats").read_text())["ranks"][0]["peak_memory_bytes"] < (32 + 48) * 2**20


def test_large_pages_of_changing_sizes(parquet):
    values = [f"w{i} " * size for i, size in enumerate([400_000, 1_500_000, 9, 700_000, 2_000_000, 380_000, 1, 900_000])]
    file = parquet("in", {"a": values, "b": values[::-1]}, use_dictionary=["b"], row_group_size=3, write_batch_size=1)
    assert counts("--column=a", "--column=b", file) == {value.split(" ", 1)[0].encode(): 2 * value.count(" ") for value in values}


@pytest.mark.slow
def test_a_row_above_the_limit(parquet):
    file = parquet("in", {"text": [["a"], ["b " * 2**19] * 257, ["c"]]})
    fails("--column=text", file, saying="a row is longer than 256 MiB")
    assert counts("--column=text", "--keep-going", file) == words("a c")


@pytest.mark.native
def test_arrow_is_loaded_only_for_parquet_and_starts_no_thread(parquet):
    def while_writing(*args):
        """Output that is not read holds the process still."""
        with subprocess.Popen(command("-q", *args, "-"), stdout=-1) as job:
            job.stdout.read(1)
            state = "libarrow" in Path(f"/proc/{job.pid}/maps").read_text(), len(os.listdir(f"/proc/{job.pid}/task"))
            job.stdout.read()
        return state

    values = [str(i) for i in range(100_000)]
    loaded, threads = while_writing(write("plain", " ".join(values).encode()))
    assert not loaded and while_writing("--column=text", parquet("in", {"text": values})) == (True, threads)


def install(prefix, *settings):
    """Installs the program that is under test, and not a new build."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    subprocess.run(["make", "-sC", ROOT, "install-parquet", f"PREFIX={prefix}", *settings], env=env, check=True)
    (prefix / "bin").mkdir()
    return shutil.copy(MPWC[-1], prefix / "bin/mpwc"), env


@pytest.mark.native
def test_the_prefix_does_not_reach_pkg_config():
    """conda's is a script that would look for the libraries there."""
    script = write("pkg-config", b'#!/bin/sh\ntest -z "$PREFIX" && exec pkg-config "$@"\n').resolve()
    script.chmod(0o755)
    build = Path.cwd() / "build"
    subprocess.run(["make", "-sC", ROOT, f"BUILD={build}", f"PKG_CONFIG={script}", "PREFIX=/opt", build / "flags"], check=True)


@pytest.mark.native
def test_an_installed_mpwc_has_the_module_and_can_be_moved(parquet):
    install(Path.cwd() / "first")
    os.rename("first", "second")
    result = subprocess.run(["second/bin/mpwc", "--column=text", parquet("in", {"text": ["a"]}), "-"], capture_output=True)
    assert result.stdout == b"a\t1\n", result.stderr


@pytest.mark.native
@pytest.mark.parametrize("follow", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_without_the_module_the_refusal_has_the_command_that_adds_it(parquet, follow):
    program, env = install(Path.cwd() / "it's here", "HAS_ARROW=")
    job = [program, "--column=text", "--keep-going", parquet("in", {"text": ["a"]}), "-"]
    result = subprocess.run(job, capture_output=True)
    [said] = messages(result.stderr)
    remedy = said.split("running: ")[1]
    assert result.returncode == 1 and shlex.split(remedy) == ["make", "-C", f"{Path.cwd()}/it's here/lib/mpwc"]
    if follow:
        subprocess.run(remedy, shell=True, env=env, check=True)
        assert subprocess.run(job, capture_output=True).stdout == b"a\t1\n"


@pytest.mark.native
def test_a_lack_of_memory_is_not_damage(parquet):
    one_page = {"use_dictionary": False, "data_page_size": 1 << 30, "write_statistics": False, "compression": "zstd"}
    parquet("large.parquet", {"text": ["one" + " " * (1 << 20)]}, copies=128, **one_page)
    assert counts("large.parquet", "--column=text") == {b"one": 128}
    runs_out_of_memory("large.parquet", "--column=text", "--keep-going", mebibytes=128)
