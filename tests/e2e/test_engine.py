"""How ranks share the work, and the audit of what they did."""

import bz2
import gzip
import lzma
import os
import random
import subprocess
from collections import Counter
from pathlib import Path

import model
import pytest
from harness import PACK, TINY, command, counts, fails, fault, messages, parts, piped, prose, run, stats, take_fault_log, wait_until, write

TEXT = prose(1, 60000)
COUNTS = model.count([TEXT])
SMALL_BLOCKS = {"MPWC_SIZES": "block=1000"}


def xz(data, *options):
    return subprocess.run(["xz", "-c0", *options], input=data, stdout=-1, check=True).stdout


@pytest.mark.native
@pytest.mark.parametrize(
    "call, rank, name, args, finding",
    [
        ("task", 0, "in", [], "every byte of the inputs"),
        ("text", 0, "in.gz", [], "the text that was counted"),
        ("sizes", 1, "in", [], "that the reducers summed"),
        ("sizes", 1, "in", ["--once-per=file"], "that the reducers summed"),
        ("lines", 1, "in", ["-r1"], "the lines that were written"),
        ("lines", 1, "in", ["-r1", "--sort=count"], "the lines that were written"),
    ],
)
def test_the_audit_sees_a_dropped_block(call, rank, name, args, finding):
    write(name, gzip.compress(TEXT * 20, 1) if name == "in.gz" else TEXT)
    env = SMALL_BLOCKS | fault(call, "lose", rank, every=0, log="log")
    fails(*args, name, ranks=2, env=env, saying=["the audit failed", finding])
    assert take_fault_log("log")[1] == 1


@pytest.mark.native
def test_a_rank_that_is_held_up_loses_its_tasks_to_the_others():
    write("input/text", TEXT * 4)
    env = SMALL_BLOCKS | fault("read", 4, rank=1, every=2, delay_ms=10)
    assert counts("input", "--io=read", "--stats=stats", ranks=2, env=env) == model.count([TEXT] * 4)
    assert stats()["ranks"][1]["bytes"] < len(TEXT)


@pytest.mark.parametrize("name", ["in.gz", "in.zst", "in.xz", "in.utf16", "-"])
@pytest.mark.parametrize(
    "args, rules",
    [([], model.Rules()), (["-n3"], model.Rules(ngram=3)), (["--once-per=file"], model.Rules(once_per="file"))],
)
def test_one_stream_is_shared_out(name, args, rules):
    text = TEXT * 5
    data = text.decode().encode("utf-16") if name == "in.utf16" else PACK.get(Path(name).suffix, bytes)(text)
    name = piped(data) if name == "-" else write(name, data)
    expected = {word: n * (1 if rules.once_per else 5) for word, n in model.count([TEXT], rules).items()}
    assert counts(*args, name, "--stats=stats", ranks=3, env={"MPWC_SIZES": "block=200"}) == expected
    assert 0 < stats()["shared_bytes"] <= stats()["text_bytes"]


def test_many_shards_go_whole():
    texts = [prose(i, words, 200) for i, words in enumerate([300] * 100 + [3000] * 60)]
    for i, text in enumerate(texts):
        write(f"input/{i}.gz", gzip.compress(text, 1))
    assert counts("input", "--stats=stats", ranks=4, env=SMALL_BLOCKS) == model.count(texts)
    assert stats()["shared_bytes"] == 0 and all(rank["bytes"] > 0 for rank in stats()["ranks"])


def test_bad_records_in_a_shared_stream_are_listed_in_order():
    lines = [b"bad" if i % 7 == 0 else b'{"text": "a b"}' for i in range(20000)]
    write("input/a.gz", gzip.compress(b"\r\n".join(lines)))
    write("input/b", b"\n".join(lines))
    run("--json-field=text", "--keep-going", "-r1", "input", "out", ranks=4, env=SMALL_BLOCKS)
    good = 2 * (len(lines) - lines.count(b"bad"))
    assert parts() == [b"a\t%d\nb\t%d\n" % (good, good)]
    places = [f"input/a.gz: line {i + 1}" for i in range(0, 20000, 7)]
    places += [f"input/b: byte {i * 100}" for i in range(len(places))]
    assert Path("out/_SKIPPED").read_text() == "".join(f"{place}: this is not JSON\n" for place in places)


@pytest.mark.parametrize("ranks", [2, 7])
@pytest.mark.parametrize("options", [["--block-size=30000"], ["-T2", "--block-size=9000", "--check=sha256"]])
def test_an_xz_file_of_many_blocks_is_split(options, ranks):
    write("in.xz", xz(model.BOM + TEXT, *options) + bytes(8) + xz(b"") + xz(TEXT, *options) + bytes(4))
    assert counts("in.xz", "--stats=stats", ranks=ranks, env=SMALL_BLOCKS) == model.count([TEXT * 2])
    assert all(rank["bytes"] > 0 for rank in stats()["ranks"]) and stats()["shared_bytes"] == 0
    assert (stats()["bytes"], stats()["lines"]) == (os.path.getsize("in.xz"), 2 * TEXT.count(b"\n"))


def test_words_that_span_many_xz_blocks():
    text = b"a " + b"x" * 5000 + b" b\r\nc d " * 40 + b"y" * 900
    write("in.xz", xz(text, "--block-size=61"))
    assert counts("in.xz", ranks=5, env={"MPWC_SIZES": TINY}) == model.count([text])
    assert counts("in.xz", "-n2", ranks=16) == model.count([text], model.Rules(ngram=2))


@pytest.mark.parametrize("at", [7, 13, 16, 0.3, 0.7, -30, -10, "cut"])
def test_xz_damage_is_found_when_split(at):
    packed = bytearray(xz(TEXT, "--block-size=50000"))
    if at == "cut":
        del packed[len(packed) // 8 * 4 :]
    else:
        packed[int(at * len(packed)) if isinstance(at, float) else at] ^= 1
    with pytest.raises((lzma.LZMAError, EOFError)):
        lzma.decompress(packed)
    fails(write("in.xz", packed), saying="in.xz: the xz data is", ranks=3)


@pytest.mark.parametrize("pack", [bz2.compress, lambda data: xz(data, "--block-size=20000")])
def test_a_format_that_splits_around_text_that_does_not(pack):
    assert counts(write("in", pack(TEXT.decode().encode("utf-16"))), ranks=3) == COUNTS


@pytest.mark.parametrize("reducers, args", [(1, []), (2, []), (1, ["--sort=word"])])
def test_every_rank_reduces_however_few_parts_there_are(reducers, args):
    write("in", TEXT)
    run("-r", reducers, *args, "in", "out", "--stats=stats", ranks=5, env={"MPWC_SIZES": "sorter=3000,relay=9000"})
    assert parts() == model.hadoop_parts(COUNTS, reducers)
    assert all(rank["spilled_bytes"] > 0 for rank in stats()["ranks"])


@pytest.mark.parametrize("reducers, args", [(1, []), (2, []), (1, ["--sort=word"])])
def test_a_merge_into_few_parts_is_sorted_by_all_ranks_alike(reducers, args):
    words = {b"%x" % (i * 7919): i for i in range(1, 200_000)}
    for i, part in enumerate(model.hadoop_parts(words, 6)):
        write(f"in/part-r-{i:05}", part)
    write("in/_SUCCESS", b"")
    sizes = {"MPWC_SIZES": "table=1,sorter=100000"}
    run("--merge", "-r", reducers, *args, "in", "out", "--stats=stats", ranks=6, env=sizes)
    assert parts() == model.hadoop_parts(words, reducers)
    spilled = [rank["spilled_bytes"] for rank in stats()["ranks"]]
    assert max(spilled) < 3 * min(spilled)


def test_every_rank_reduces_long_words():
    words = {b"%x" % (i * 7919) * 100: 1 for i in range(1, 2000)}
    write("in", b" ".join(words))
    run("-r1", "in", "out", "--stats=stats", ranks=4, env={"MPWC_SIZES": "sorter=30000"})
    assert parts() == model.hadoop_parts(words, 1)
    assert all(rank["spilled_bytes"] > 0 for rank in stats()["ranks"])


@pytest.mark.parametrize("order", ["word", "count"])
def test_parts_are_cut_alike_whoever_counts_what(order):
    results = []
    for sizes, data in [("", TEXT), ("block=500,table=1", TEXT), ("block=500", gzip.compress(TEXT))]:
        run("-f", "--sort", order, "-r3", write("in", data), "out", ranks=4, env={"MPWC_SIZES": sizes})
        results.append(parts())
    assert results[0] == results[1] == results[2] and all(results[0])


@pytest.mark.parametrize("codec", ["gzip", "zstd"])
def test_compressed_parts_are_the_same_bytes_at_any_ranks(codec):
    write("in", prose(2, 200000, 100000))
    results = set()
    for ranks, sizes in [(0, ""), (3, ""), (2, "block=500,table=100000,relay=9000")]:
        run("-f", "-r1", "--compress", codec, "in", "out", ranks=ranks, env={"MPWC_SIZES": sizes})
        results.add(next(Path("out").glob("part-*")).read_bytes())
    assert len(results) == 1


def test_a_silent_pipe_holds_up_neither_claims_nor_a_failure():
    os.mkfifo("pipe")
    write("text", TEXT)
    write("bad.gz", gzip.compress(b"a")[:-1])
    fails("pipe", "text", "bad.gz", saying="bad.gz: ", ranks=2, env=SMALL_BLOCKS, timeout=30)


def count_after(change, *args):
    """Counts the file `b`, which is changed between listing and reading."""
    os.mkfifo("gate")
    job = subprocess.Popen(command(*args, "gate", "b", "-"), stdout=-1, stderr=-1)
    with open("gate", "wb"):
        change()
    return job, *job.communicate(timeout=30)


def replace(data):
    os.replace(write("new", data), "b")


def rewrite_keeping_the_time(data):
    before = os.stat("b")
    write("b", data)
    os.utime("b", ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("data", [b"entirely new words\n", b"new new\n", b"new\n"])
@pytest.mark.parametrize("change", [replace, lambda data: write("b", data), rewrite_keeping_the_time])
def test_a_file_that_changes_after_listing_is_refused(change, data):
    os.utime(write("b", b"old old\n"), (0, 0))
    job, stdout, stderr = count_after(lambda: change(data), "--keep-going")
    assert (job.returncode, stdout) == (1, b"")
    [said] = messages(stderr)
    assert said.startswith("mpwc: b: it ") and "after it was listed" in said


def test_an_empty_file_that_is_replaced_is_refused():
    write("b", b"")
    job, stdout, stderr = count_after(lambda: replace(b"new words"))
    assert (job.returncode, stdout) == (1, b"") and b"b: it was replaced" in stderr


def append():
    with open("b", "ab") as log:
        log.write(b"later\n")


@pytest.mark.parametrize("change", [append, lambda: os.chmod("b", 0o600), lambda: os.link("b", "c")])
@pytest.mark.parametrize("text", [b"", b"old old\n", TEXT], ids=["empty", "small", "large"])
def test_a_log_that_only_grows_is_read_as_far_as_it_was(change, text):
    write("b", text)
    job, stdout, stderr = count_after(change)
    assert (job.returncode, stdout) == (0, model.by_word(model.count([text]))), stderr


@pytest.mark.native
def test_two_ranks_never_mix_two_versions_of_a_file():
    write("input/b", b"old " * 300000)
    job = subprocess.Popen(command("input", "out", ranks=2, env=fault("open", "hold", 1)), stderr=-1)
    wait_until(Path("held").exists)
    os.replace(write("new", b"new " * 400000), "input/b")
    os.remove("held")
    [said] = messages(job.communicate(timeout=30)[1])
    assert job.returncode == 1 and "input/b: it was replaced" in said and not Path("out").exists()


@pytest.mark.native
@pytest.mark.parametrize(
    "kind, args, maps",
    [(0xEF53, [], True), (0x0BD00BD0, [], False), (0x47504653, [], False), (0x65735546, [], False),
     (0x65735546, ["--io=mmap"], True), (0xEF53, ["--io=read"], False)],
)  # fmt: skip
def test_files_are_read_and_not_mapped_on_lustre_gpfs_and_fuse(kind, args, maps):
    write("input/text", TEXT * 8)
    env = fault("map", 19, first=1000, log="log") | {"FAULT_FILE_SYSTEM": kind}
    assert counts(*args, "input", env=env) == Counter({word: 8 * n for word, n in COUNTS.items()})
    assert (take_fault_log("log")[0]["map", 0] > 0) == maps


@pytest.mark.native
def test_a_file_that_is_not_cached_is_read_ahead():
    with open(write("input/text", TEXT * 20), "rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    if int(subprocess.check_output(["fincore", "-nbo", "RES", "input/text"])) > 0:
        pytest.skip("this file system keeps its files in memory")
    env = fault("read,map", 5, first=100000, log="log")
    assert counts("input", env=env) == Counter({word: 20 * n for word, n in COUNTS.items()})
    made = take_fault_log("log")[0]
    assert made["read", 0] > len(TEXT) * 20 >> 21 and made["map", 0] == 0


def test_a_file_in_proc_or_sys():
    for path in ["/proc/version", "/sys/devices/system/cpu/online"]:
        assert counts(path, ranks=2) == model.count([Path(path).read_bytes()])


@pytest.mark.parametrize("ranks, options", [(0, []), (0, ["--lowercase"]), (0, ["--words=unicode"]), (3, ["-r1"])])
def test_words_that_are_mostly_new_skip_the_table(ranks, options):
    """The words are new, then few, then new again, so that the gate has reason to shut and to open."""
    rng = random.Random(5)
    words = [b"w%x" % rng.getrandbits(bits) for bits in (19, 6, 19) for _ in range(60000)]
    write("in", b" ".join(words))
    assert counts("in", *options, ranks=ranks, env={"MPWC_SIZES": "table=400000"}) == Counter(words)
