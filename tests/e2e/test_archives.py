"""tar, zip and 7z, as their usual writers make them. Python's readers are the oracle."""

import gzip
import io
import json
import os
import random
import struct
import subprocess
import tarfile
import zipfile
import zlib
from collections import Counter
from pathlib import Path

import model
import pytest
from harness import PACK, counts, fails, messages, parts, piped, prose, run, runs_out_of_memory, skipped, write

SMALL_BLOCKS = {"MPWC_SIZES": "block=1000"}
TINY_BLOCKS = {"MPWC_SIZES": "table=1,block=161,sharing=5000"}
TEXTS = {f"d{i % 3}/f{i}.txt": prose(i, 7 * i * i % 900, 300).rstrip() for i in range(40)}
TEXTS |= {"long/" + "n" * 90 + "/" + "m" * 90: b"far away", "caf\xe9 \u4e2d.txt": b"named"}


def tar(files, format=tarfile.GNU_FORMAT):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w", format=format) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def zip_(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def sh(line):
    subprocess.run(line, shell=True, check=True, stdout=subprocess.DEVNULL)


def unpacked(files):
    for name, content in files.items():
        write("tree/" + name, content)


def seven_zip(files):
    unpacked(files)
    sh("cd tree && LC_ALL=C.UTF-8 7z a ../made.7z . && cd .. && rm -r tree")
    data = Path("made.7z").read_bytes()
    os.remove("made.7z")
    return data


MAKE = {"c.tar": tar, "c.tar.gz": lambda files: gzip.compress(tar(files)), "c.zip": zip_, "c.7z": seven_zip}
each_kind = pytest.mark.parametrize("name", MAKE)


def texts_in(path):
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return [archive.read(member) for member in archive.infolist()]
    with tarfile.open(path, ignore_zeros=True) as archive:
        return [archive.extractfile(member).read() for member in archive if member.isfile()]


def summary(*args, **options):
    return "\n".join(messages(run(*args, "-", **options).stderr))


@pytest.mark.parametrize(
    "line",
    [
        "tar -cf in --format=ustar tree",
        "tar -cf in --format=gnu -V label ./tree",
        "tar -cf in --format=pax tree",
        "tar -cf in --format=v7 tree/d0 tree/d1",
        "tar -cf 1 tree/d0 && tar -cf 2 tree/d1 && cat 1 2 >in",
        "tar -czf 1 tree/d0 && tar -czf 2 tree/d1 && cat 1 2 >in",
        "zip -qr in.zip tree && mv in.zip in",
        "zip -qr0 -fz in.zip tree && mv in.zip in",
        "zip -qr - tree | cat >in",
        "zip -qr0 - tree | cat >in",
        "zip -qr -Z bzip2 in.zip tree && mv in.zip in",
        "7z a -tzip -mm=lzma in.zip tree && mv in.zip in",
    ],
)
def test_what_others_write(line):
    unpacked(TEXTS)
    sh(line)
    expected = model.count(texts_in("in"))
    assert len(expected) > 100
    assert counts("in") == counts("in", ranks=3, env=SMALL_BLOCKS) == expected


@pytest.mark.parametrize("options", ["-Hgnu", "-Hpax --sparse-version=0.1", "-Hpax --sparse-version=1.0"])
def test_holes_are_zeros(options):
    with open("holes", "wb") as file:
        for i in range(30):
            file.seek(i * 20000)
            file.write(b" word%d " % i)
        file.truncate(700000)
    write("after", b"after")
    sh(f"tar -Scf in.tar {options} holes after")
    assert counts("in.tar") == counts("in.tar", ranks=2, env=SMALL_BLOCKS) == model.count(texts_in("in.tar"))


@pytest.mark.parametrize("suffix", ["", *PACK])
def test_compressed_and_piped(suffix):
    data = PACK.get(suffix, bytes)(tar(TEXTS, tarfile.PAX_FORMAT))
    expected = model.count(TEXTS.values())
    assert counts(write("in.tar" + suffix, data), ranks=3, env=TINY_BLOCKS) == expected
    if suffix != ".deflate":
        assert counts(piped(data), ranks=2, env=SMALL_BLOCKS) == expected


def test_odd_zips():
    texts = {"a": b"one", "b": b"two"}
    assert counts(write("program.zip", b"#!/bin/sh\n" * 9 + zip_(texts))) == {b"one": 1, b"two": 1}
    with zipfile.ZipFile(write("comment.zip", zip_(texts)), "a") as archive:
        archive.comment = b"x" * 60000
    assert counts("comment.zip") == {b"one": 1, b"two": 1}
    assert counts(write("many.zip", zip_({f"{i}": b"w" for i in range(66000)}, 0)), "--include=7*") == {b"w": 1111}
    fails(write("joined.zip", zip_(texts) * 2), saying="joined to another")
    fails("-", input=zip_(texts), saying="save it to a file")
    fails(write("c.zip.gz", gzip.compress(zip_(texts))), saying="decompress it first")


def test_empty_archives():
    for name, data in {"c.tar": tar({}), "c.tgz": gzip.compress(tar({})), "c.zip": zip_({})}.items():
        write("input/" + name, data)
    assert summary("input").startswith("mpwc: 0 files")


@each_kind
def test_members_are_files(name):
    files = {"a.gz": gzip.compress(b"packed one"), "b": "wide one".encode("utf-16"), "c": b"\xef\xbb\xbfmarked on", "d": b"e"}
    files |= {"_SUCCESS": b"no", ".git/x": b"no", ".git/y": b"no", "__MACOSX/._b": b"no", "e": b""}
    write(name, MAKE[name](files))
    assert counts(name) == {b"packed": 1, b"one": 2, b"wide": 1, b"marked": 1, b"on": 1, b"e": 1}
    assert counts(name, "--hidden")[b"no"] == 4
    said = summary(name, ranks=2, env=TINY_BLOCKS)
    assert said.startswith("mpwc: 5 files") and "names starting with _ or ." in said


def test_a_hidden_directory_is_one_name():
    write("c.tar", tar({f".git/{i}": b"no" for i in range(99)} | TEXTS))
    assert "note: 1 name starting" in summary("c.tar", ranks=3, env=SMALL_BLOCKS)


@each_kind
def test_choosing_members(name):
    write("input/" + name, MAKE[name]({"a.txt": b"a", "b.log": b"b", "sub/c.txt": b"c", "\xe9.md": b"e"}))
    write("input/d.log", b"d")
    assert counts("input", "--include=*.txt") == {b"a": 1, b"c": 1}
    assert counts("input", "--include=\xe9*") == {b"e": 1}
    assert counts("input", "--exclude={sub,*.log,*.md}") == {b"a": 1}
    assert counts("input", "--exclude", name) == {b"d": 1}
    fails("input", "--include=*.text", saying="--include leaves no file")
    fails("-Dmapreduce.input.fileinputformat.input.dir.recursive=false", "input", saying="sub/c.txt is in a subdirectory")
    # As slurm/submit-pieces does it.
    listed = run("--list", "--include=*.txt", "input").stdout
    assert listed.split(b"\t")[1] == f"input/{name}\n".encode()
    write("list", listed.split(b"\t")[1])
    assert counts("--files-from=list", "--include=*.txt") == {b"a": 1, b"c": 1}
    fails("--files-from=list", "--include=*.text", saying="--include leaves no file")


@each_kind
def test_once_per_member(name):
    files = TEXTS | {"huge": prose(1, 9000, 300), "packed.gz": gzip.compress(b"x y x")}
    write("input/" + name, MAKE[name](files))
    write("input/other", b"x")
    texts = [*(gzip.decompress(text) if key.endswith(".gz") else text for key, text in files.items()), b"x"]
    expected = Counter(word for text in texts for word in set(text.split()))
    assert counts("input", "--once-per=file") == expected
    assert counts("input", "--once-per=file", ranks=4, env=SMALL_BLOCKS) == expected
    assert counts("input", "--once-per=file", ranks=3, env=TINY_BLOCKS) == expected


@pytest.mark.parametrize("name", ["c.tar", "c.tar.gz", "c.zip"])
@pytest.mark.parametrize("members", [1, 300])
def test_every_rank_has_work(name, members):
    text = prose(1, 1000) * (600 // members)
    write(name, MAKE[name]({f"{i}": text for i in range(members)}))
    run(name, "-n3", "--stats=stats", "out", ranks=2, env={"MPWC_SIZES": "block=40000" if "gz" in name else "block=1000"})
    stats = json.loads(Path("stats").read_text())
    assert stats["files"] == members and stats["bytes"] == os.path.getsize(name)
    if members == 1 or "gz" in name:
        assert stats["shared_bytes"] > 0
    else:
        assert all(rank["bytes"] > 0 for rank in stats["ranks"])


@each_kind
def test_records_and_the_order_of_skipped(name):
    files = {f"{i:02}.jsonl": b'{"t": "a b"}\n' * (90 - i) + b"bad\n" for i in range(30)}
    write(name, MAKE[name](files))
    fails(name, "--json-field=t", saying=f"{name}/00.jsonl: line 91")
    run(name, "--json-field=t", "--keep-going", "-r1", "out", ranks=3, env=SMALL_BLOCKS)
    total = sum(90 - i for i in range(30))
    assert parts() == [b"a\t%d\nb\t%d\n" % (total, total)]
    assert [line.split(": ")[:2] for line in skipped()] == [[f"{name}/{i:02}.jsonl", f"line {91 - i}"] for i in range(30)]


def test_merging_archived_results():
    run(write("text", b"PK\1 a a b"), "-r3", "--compress=gzip", "result")
    sh("tar -cf result.tar result && zip -qr result.zip result")
    assert counts("--merge", "result.tar", "result.zip") == {b"PK\1": 2, b"a": 4, b"b": 2}


def test_links_are_passed_over():
    unpacked({"a": b"once"})
    sh("ln -s a tree/soft && zip -qry c.zip tree && ln tree/a tree/hard && tar -cf c.tar tree")
    assert counts("c.tar", "c.zip") == {b"once": 2}
    assert "note: 3 links" in summary("c.tar", "c.zip")


@pytest.mark.parametrize("name, update", [("c.tar", "tar -rf"), ("c.tar", "tar -uf"), ("c.zip", "")])
def test_a_member_that_was_replaced_is_not_counted_twice(name, update):
    first, files = {"a": b"old"}, {f"f{i}": b"w " * 500 for i in range(40)}
    if update:
        write(name, tar(first | files))
        sh(f"{update} {name} ./{write('a', b'new')}")
    else:
        write(name, zip_(first | files | {"./a": b"new"}))
    for ranks in 0, 3:
        fails(name, saying=f"{name}/a: the archive has an earlier member of this name", ranks=ranks, env=SMALL_BLOCKS)
    assert counts(name, "--exclude=a", ranks=3, env=SMALL_BLOCKS) == {b"w": 20000}


def test_volumes_and_joined_archives_are_refused():
    sh(f"tar -cM -L 20 -f 1.tar -f 2.tar {write('a', b'word ' * 6000)}")
    fails("1.tar", saying="1.tar/a: the tar data is truncated")
    fails("2.tar", saying="2.tar/a: it is the rest of a file from another volume")
    fails(write("c.7z", seven_zip({"a": b"a"}) + seven_zip({"b": b"b"})), saying="joined to another")


@pytest.mark.parametrize("name", [*MAKE, "c.parquet"])
def test_a_failed_download_is_named(name):
    fails(write(name, b"version https://git-lfs.github.com/spec/v1\nsize 9\n"), saying="run git lfs pull")
    fails(write(name, b"<!DOCTYPE html>\n<title>Not found</title>"), saying="it is a web page")


def test_a_method_that_libarchive_lacks_is_not_damage():
    sh(f"7z a -m0=deflate64 c.7z {write('a', prose(1, 500))}")
    fails("c.7z", saying=["libarchive cannot read it", "unpack it first"])


def test_names_are_only_text():
    files = {"../up": b"a", "/tmp/../abs": b"b", "new\nline\x1b[0m.pdf": b"%PDF-1.7\n", "\udcff": b"c"}
    write("deep/c.tar", tar(files, tarfile.PAX_FORMAT))
    run("deep/c.tar", "--keep-going", "-r1", "out")
    assert parts() == [b"a\t1\nb\t1\nc\t1\n"] and len(skipped()) == 1 and "\x1b" not in skipped()[0]
    assert sorted(os.listdir()) == ["deep", "out"] and os.listdir("deep") == ["c.tar"]


DOCX = zip_({"word/document.xml": b"<w/>", "[Content_Types].xml": b"<Types/>"})
EPUB = zip_({"mimetype": b"application/epub+zip", "META-INF/container.xml": b"<c/>"})


@each_kind
def test_members_that_are_refused(name):
    refused = {"b": zip_({"x": b"x"}), "c.tgz": gzip.compress(tar({"x": b"x"})), "d": b"PAR1\x15\x04", "e.docx": DOCX}
    write(name, MAKE[name]({"a": b"first", **refused, "f": b"last"}))
    fails(name, saying=f"{name}/b: it is a zip archive within an archive")
    run(name, "--keep-going", "-r1", "out", ranks=2)
    assert parts() == [b"first\t1\nlast\t1\n"]
    for line, member, what in zip(skipped(), refused, ["zip", "tar", "Parquet", "office"], strict=True):
        assert line.startswith(f"{name}/{member}: ") and what in line


def test_documents_and_lists_are_refused():
    for name, data in {"a.docx": DOCX, "b": DOCX, "c.zip": EPUB}.items():
        fails(write(name, data), saying=f"{name}: it is an office document")
    fails(write("text", b"a"), "--stopwords", write("c.tar", tar({"a": b"a"})), saying="c.tar: it is a tar archive")


@pytest.mark.parametrize("name, add, lock", [("c.zip", "zip -q", "-P x"), ("c.7z", "7z a", "-px")])
def test_encrypted_members(name, add, lock):
    write("a", b"first"), write("b", b"secret"), write("c", b"last")
    sh(f"{add} {name} a c && {add} {lock} {name} b")
    fails(name, saying=f"{name}/b: it is encrypted")
    assert counts(name, "--keep-going") == {b"first": 1, b"last": 1}


def test_encrypted_names():
    sh(f"7z a -px -mhe c.7z {write('a', b'secret')}")
    fails("c.7z", saying="c.7z: it is encrypted")


def failing_archives(name, samples):
    """One job reads them all. Returns the numbers of those that it passed over, in part or whole."""
    for i, data in enumerate(samples):
        write(f"input/{i}-{name}", data)
    run("input", "--keep-going", "out")
    return {int(line.split("/")[1].split("-")[0]) for line in skipped()}


@each_kind
def test_cut_at_every_byte(name):
    data = MAKE[name]({"a": b"one two", "b": b"x " * 256, "c": zip_({"inner": b"lost"})})
    if name == "c.tar":
        data = data[: 8 * 512]  # up to the end of its end blocks
        assert counts(write("whole.tar", data), "--exclude=c")[b"x"] == 256
    assert failing_archives(name, (data[:size] for size in range(len(data)))) == set(range(len(data)))


def test_cuts_that_look_like_ends():
    header = io.BytesIO()
    tarfile.open(fileobj=header, mode="w", format=tarfile.PAX_FORMAT, pax_headers={"comment": "x"}).close()
    stored = zip_({"a": b"lost", "inner.zip": zip_({"x": b"x"})}, zipfile.ZIP_STORED)
    zeros = tar({"a": b"\0" * 2048, "b": b"lost"})
    fails(write("global.tar", header.getvalue()[:1024]), saying="truncated")
    fails(write("zeros.tar", zeros[:2560]), saying="truncated")
    fails(write("cut.tar.gz", gzip.compress(tar({"a": b"a"})[:1024])), saying="truncated")
    fails(write("inner.zip", stored[: stored.index(b"PK\5\6") + 22]), saying="cut short")


def test_reserved_room_is_not_padding():
    sh(f"tar -cf padded.tar --record-size=16M {write('a', b'a')}")
    assert counts("padded.tar") == {b"a": 1}
    os.truncate(write("c.tar", tar(TEXTS)[:100000]), 20 << 20)
    fails("c.tar", saying="unfinished download")
    fails("c.tar", saying="unfinished download", ranks=2)


def test_a_cut_is_found_by_any_ranks():
    write("c.tar", tar(TEXTS)[:100000])
    fails("c.tar", saying="the tar data is truncated", ranks=3, env=SMALL_BLOCKS)
    results = []
    for ranks in 0, 3:
        run("c.tar", "--keep-going", "--overwrite", "-r1", "out", ranks=ranks, env=SMALL_BLOCKS)
        results.append((parts(), skipped()))
    assert results[0] == results[1]


@pytest.mark.parametrize("name", ["c.zip", "c.7z"])
def test_no_damage_changes_a_count(name):
    """Each sample, with one byte changed, is reported or else gives all its words."""
    data = MAKE[name]({"a": b"one two", "b": b"three " * 9})
    rng = random.Random(1)
    samples = [data[:i] + bytes([data[i] ^ 1 << rng.randrange(8)]) + data[i + 1 :] for i in range(len(data))]
    failed = failing_archives(name, samples)
    for i in failed:
        os.remove(f"input/{i}-{name}")
    n = len(samples) - len(failed)
    assert counts("input", "--hidden") == {b"one": n, b"two": n, b"three": 9 * n}


@pytest.mark.parametrize("method, why", [(zipfile.ZIP_STORED, "CRC"), (zipfile.ZIP_DEFLATED, "checksum")])
def test_a_bad_checksum_spoils_one_member(method, why):
    data = zip_({"a": b"first", "b": b"sound", "c": b"last"}, method)
    write("c.zip", data.replace(*(struct.pack("<I", zlib.crc32(text)) for text in [b"sound", b"wound"])))
    fails("c.zip", saying=["c.zip/b: the zip data is damaged", why])
    assert counts("c.zip", "--keep-going") == {b"first": 1, b"last": 1}


@pytest.mark.parametrize("size", [3, 8, 7 + 2**32])
def test_a_member_must_have_its_stated_size(size):
    with zipfile.ZipFile("c.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", b"one two")
        archive.getinfo("a").file_size = size
    fails("c.zip", saying="c.zip/a: the zip data is damaged")


def deflated(data, text, size=None):
    """A zip of one member, whose data is as given, and which claims to hold the text."""
    archive = bytearray(zip_({"a": data}, zipfile.ZIP_STORED))
    for method_at in 8, archive.rindex(b"PK\1\2") + 10:
        archive[method_at] = zipfile.ZIP_DEFLATED
        struct.pack_into("<III", archive, method_at + 6, zlib.crc32(text), len(data), size or len(text))
    return write("c.zip", archive)


@pytest.mark.parametrize("padding", [b"\0", b"junk", b"x" * 600000], ids=len)
def test_padding_after_deflate_data(padding):
    path = deflated(zlib.compress(b"one two")[2:-4] + padding, b"one two")
    assert zipfile.ZipFile(path).read("a") == b"one two"
    assert counts(path) == {b"one": 1, b"two": 1}


def test_text_before_the_damage_in_a_member_stays_counted():
    text = b"one two three four"
    data = zlib.compress(text, 0)[2:-4]
    fails(deflated(data[:-7], text), saying="c.zip/a: the zip data is truncated")
    assert counts("c.zip", "--keep-going") == {b"one": 1, b"two": 1}
    assert counts(deflated(data, text, size=10), "--keep-going") == {b"one": 1, b"two": 1}


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_sizes_that_were_turned_to_zeros(method):
    """A streamed member's header has no sizes to contradict them."""
    data = bytearray(zip_({"a": b"lost"}, method))
    record = data.index(b"PK\1\2")
    data[6] = data[record + 8] = 8
    data[14:26], data[record + 20 : record + 28] = bytes(12), bytes(8)
    fails(write("c.zip", data), saying="c.zip/a: the zip data is damaged")


def test_deflated_members_of_many_blocks_and_wide_offsets(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    files = {"a": b"", "b": random.Random(1).randbytes(600000).hex(" ", 2).encode(), "c": b"last"}
    assert counts(write("c.zip", zip_(files))) == model.count(files.values())


def test_an_empty_member_that_says_deflated_and_has_no_data():
    with zipfile.ZipFile("c.zip", "w") as archive:
        archive.writestr("a", b"", zipfile.ZIP_STORED)
        archive.writestr("b", b"last", zipfile.ZIP_DEFLATED)
    data = bytearray(Path("c.zip").read_bytes())
    data[8] = data[data.index(b"PK\1\2") + 10] = zipfile.ZIP_DEFLATED
    assert zipfile.ZipFile(write("c.zip", data)).read("a") == b""
    assert counts("c.zip") == {b"last": 1}


def test_a_bad_header_is_an_error():
    data = tar({"a": b"first", "second": b"x"})
    fails(write("c.tar", data.replace(b"second", b"sekond")), saying="c.tar: the tar data is damaged")
    fails(write("d.tar", data + b"junk" * 200), saying="d.tar: the tar data is damaged")


@pytest.mark.native
def test_a_thousandfold_zip_stays_in_memory():
    with zipfile.ZipFile("c.zip", "w", zipfile.ZIP_DEFLATED) as archive, archive.open("a", "w") as member:
        for _ in range(200):
            member.write(b"abc " * (1 << 18))
    assert counts("c.zip", "--memory=32M", "--stats=stats") == {b"abc": 200 << 18}
    assert json.loads(Path("stats").read_text())["ranks"][0]["peak_memory_bytes"] < 48 << 20


@each_kind
def test_the_note_names_the_member_that_is_not_utf8(name):
    write(name, MAKE[name]({"a": b"fine " * 1000000, "b": b"fine " * 1000 + b"caf\xe9 fine", "c": b"fine"}))
    assert f"{name}/b has such bytes" in summary(name)


@each_kind
def test_groups(name):
    write(name, MAKE[name]({"2019/a": b"x", "2019/b": b"x", "2020/c": b"x"}))
    assert run(name, "--by=dir", "-").stdout.decode() == f"{name}/2019\tx\t2\n{name}/2020\tx\t1\n"
    assert run(name, "--by=file", "-", ranks=2).stdout.decode().startswith(f"{name}/2019/a\tx\t1\n")


@pytest.mark.parametrize("name, packing", [("c.7z", "7z a -si c.7z"), ("c.7z", "7z a -sia.txt c.7z"), ("c.zip", "zip c.zip -")])
def test_text_that_was_packed_from_a_pipe(name, packing):
    sh(f"printf 'one two' | {packing}")
    assert counts(name) == {b"one": 1, b"two": 1}


def with_huge_dictionary(data):
    """LZMA's five bytes of properties end in the dictionary's size, which may be larger than is used."""
    at = data.index(b"\x5d\0\0") + 1
    return data[:at] + struct.pack("<I", 1 << 30) + data[at + 4 :]


@pytest.mark.native
def test_a_lack_of_memory_is_not_damage():
    write("c.zip", with_huge_dictionary(zip_({"a": b"one two"}, zipfile.ZIP_LZMA)))
    sh("printf 'one two' | 7z a -si -mhc=off -mtm=off -m0=lzma:d=64k c.7z")
    data = with_huge_dictionary(Path("c.7z").read_bytes())
    start = data[12:28] + struct.pack("<I", zlib.crc32(data[32 + data[12] :]))
    write("c.7z", data[:8] + struct.pack("<I", zlib.crc32(start)) + start + data[32:])
    for name in "c.zip", "c.7z":
        assert counts(name) == {b"one": 1, b"two": 1}
        runs_out_of_memory(name, "--keep-going", mebibytes=500)
