"""Compressed input, sound and damaged."""

import bz2
import gzip
import json
import lzma
import random
import sqlite3
import struct
import zlib
from pathlib import Path

import model
import pytest
from harness import PACK, counts, fails, parts, prose, run, runs_out_of_memory, write, zstd

SUFFIXES = list(PACK)
BLOCK_MARKER, END_MARKER = f"{0x314159265359:048b}", f"{0x177245385090:048b}"


@pytest.mark.parametrize("block", [1, 5, 262144])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_members_join(suffix, block):
    members = [b"one tw", b"", b"o ", b"", prose(1, 300), b"one"]
    file = write("in" + suffix.upper(), b"".join(map(PACK[suffix], members)))
    assert counts(file, env={"MPWC_SIZES": f"block={block}"}) == model.count([b"".join(members)])


def test_a_gzip_header_with_a_name():
    with gzip.open("named.gz", "wb") as file:
        file.write(b"a b a")
    assert counts("named.gz", env={"MPWC_SIZES": "block=1"}) == {b"a": 2, b"b": 1}


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".zst", ".xz"])
def test_content_is_recognised_without_a_suffix(suffix):
    text = prose(2, 3000)
    for i in range(30):  # small enough that the planner takes them for text, and cuts some
        write(f"input/{i}.txt", PACK[suffix](text))
    assert counts("input", ranks=7) == model.count([text] * 30)
    assert counts(write("twice.gz", gzip.compress(PACK[suffix](text)))) == model.count([text])


def test_zstd_long_window_and_skippable_frame():
    skippable = b"\x50\x2a\x4d\x18\x03\0\0\0abc"
    assert counts(write("in.zst", skippable + zstd(b"a b", "--long=31"))) == {b"a": 1, b"b": 1}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_truncation_at_every_byte(suffix):
    whole = PACK[suffix](b"the tide and the moon\n" * 3)
    for size in range(len(whole)):
        fails(write("in" + suffix, whole[:size]), saying="in" + suffix)
    for size in range(1, 14):  # in a second member
        fails(write("in" + suffix, whole + whole[:size]), saying="in" + suffix)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_damage(suffix):
    whole = PACK[suffix](prose(3, 2000))
    for at in [len(whole) // 3, len(whole) // 2, len(whole) - 3]:
        damaged = whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :]
        fails(write("in" + suffix, damaged), saying=["in" + suffix, "data is"])
    fails(write("in" + suffix, whole + b"trailing words"), saying=["in" + suffix, "data is"], ranks=2)


def bgzf_block(text, other_subfields=b""):
    """As in section 4.1 of the SAM specification."""
    data, extra_size = zlib.compress(text)[2:-4], len(other_subfields) + 6
    extra = other_subfields + b"BC" + struct.pack("<HH", 2, extra_size + len(data) + 19)
    header = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff" + struct.pack("<H", extra_size) + extra
    return header + data + struct.pack("<II", zlib.crc32(text), len(text))


@pytest.mark.parametrize("block", [1, 7, 262144])
@pytest.mark.parametrize("subfields", [b"", b"XY\3\0abc"])
def test_bgzf_must_reach_its_end_of_file_block(subfields, block):
    env = {"MPWC_SIZES": f"block={block}"}
    cut, end = bgzf_block(b"a b", subfields) + bgzf_block(b"c d ", subfields), bgzf_block(b"")
    whole = cut + end
    assert counts(write("in.bgz", whole * 2 + gzip.compress(b"d") + bytes(9)), env=env) == {b"a": 2, b"bc": 2, b"d": 3}
    for data in [cut, whole + cut, gzip.compress(b"x ") + cut, cut + gzip.compress(b"x"), cut + bytes(3)]:
        fails(write("in.gz", data), saying=["in.gz", "truncated"], env=env)
    assert counts(write("in.gz", cut), "--keep-going", env=env) == {b"a": 1, b"bc": 1, b"d": 1}


def test_another_extra_field_is_not_bgzf():
    member = bgzf_block(b"a", b"XY\4\0BC\2\0").replace(b"\0BC\2\0BC", b"\0BC\2\0RA")
    assert counts(write("in.gz", member)) == {b"a": 1}


@pytest.mark.parametrize("block", [1, 262144])
@pytest.mark.parametrize(
    "suffix, zeros, accepted",  # by gzip 1.12, bzip2 1.0.8, xz 5.4 and zstd 1.5
    [(".gz", 1, True), (".gz", 512, True), (".bz2", 1, True), (".bz2", 512, True)]
    + [(".xz", 512, True), (".xz", 3, False), (".zst", 512, False)],
)
def test_zero_padding_reads_as_the_formats_own_tool_reads_it(suffix, zeros, accepted, block):
    env = {"MPWC_SIZES": f"block={block}"}
    padded = PACK[suffix](b"a b") + bytes(zeros)
    if accepted:
        assert counts(write("in" + suffix, padded), env=env) == {b"a": 1, b"b": 1}
    else:
        fails(write("in" + suffix, padded), saying="data is", env=env)
    fails(write("in" + suffix, padded + b"trailing words"), saying="data is", env=env)


def test_zeros_between_gzip_members_are_a_hole():
    member = gzip.compress(b"a ")
    fails(write("in.gz", member + bytes(len(member)) + member), saying="damaged")


def test_a_gzip_match_that_reaches_before_the_start():
    data = bytes.fromhex("1f8b0800000000000003cbcf3f4b552829731f385cb6f37d05fbfbfbfbfb0000007b")
    for block in [24, 27, 34, 4096]:
        fails(write("in.gz", data), saying="damaged", env={"MPWC_SIZES": f"block={block}"})


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_suffix_that_the_content_contradicts(suffix):
    fails(write("in" + suffix, b"plain text, at some length"), saying="in" + suffix)
    other = PACK[".xz" if suffix == ".gz" else ".gz"]
    fails(write("in" + suffix, other(b"words")), saying="its name says")


@pytest.mark.parametrize(
    "name, data, kind",
    [
        ("in", b"7z\xbc\xaf\x27\x1c\0\4", "7z"),
        ("in", b"\x04\x22\x4d\x18\x64", "lz4"),
        ("in.snappy", b"\0\0\0\5\0\0\0\7", "snappy"),
        ("in", b"PAR1\x15\x04", "Parquet"),
        ("in", b"SEQ\x06\x19org.apache", "SequenceFile"),
        ("in", b"%PDF-1.7\n", "PDF"),
        ("in.br", b"\x0b\x01\x80a b\x03", "brotli"),
        ("in.BR", b";", "brotli"),
        ("in.br", random.Random(1).randbytes(2000), "brotli"),
        ("in.br.gz", gzip.compress(b"\x0b\x01\x80a b\x03"), "brotli"),
        ("in.snappy.XZ.zst", zstd(PACK[".xz"](b"\0\0\0\5\0\0\0\7")), "snappy"),
        ("in.pkl.gz", gzip.compress(b"\x80\x04\x95\x07\0\0\0"), "pickle"),
        ("in.zz", zlib.compress(b"a b"), "zlib"),
        ("in", zlib.compress(prose(1, 500), 9), "zlib"),
        ("in", b"LZIP\0\x0c\0", "lzip"),
        ("in", b"LZIP\1\x0c\0", "lzip"),
        ("in", lzma.compress(b"a b", lzma.FORMAT_ALONE), "lzma"),
        ("in", b"\x1f\x9d\x8ca@\x88\x01", "compress"),
        ("in", b"BZ3v1\0\0\0\1", "bzip3"),
        ("in", b"070701" + b"0" * 104 + b"a\0", "cpio"),
        ("in", b"ORC\x11\0\0", "ORC"),
        ("in.arrow", b"\xff\xff\xff\xff\x78\0\0\0", "Arrow"),
        ("in.gz", gzip.compress(b"ARROW1\0\0"), "Arrow"),
        ("in", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".doc"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_containers_are_refused(name, data, kind):
    fails(write(name, data), saying=[name + ": ", kind], ranks=2)


def test_a_packed_format_is_refused_when_its_file_is_split():
    data = b"".join(PACK[".bz2"](random.Random(seed).randbytes(500)) for seed in range(40))
    fails(write("in.br.bz2", data), saying="brotli", ranks=2, env={"MPWC_SIZES": "block=61"})


def test_text_that_was_packed_anew_may_keep_its_old_suffix():
    names = [write(name + ".gz", gzip.compress(b"a b\n")) for name in ["a.br", "a.lz4", "a.bz2"]]
    assert counts(*names, write("empty.br.gz", gzip.compress(b""))) == {b"a": 3, b"b": 3}


def test_a_database_is_refused():
    sqlite3.connect("in").execute("create table texts (body)").connection.close()
    fails("in", saying="SQLite")


def test_text_that_starts_like_a_format():
    texts = [b"BZh9 is a word", b"PAR1 PAR2", b"SEQUENCE", b"PK", b"+/v8 x", b"LZIP 1.23", b"ORCHID\xc9E", b"x^2 + 1"]
    texts += ["x\u06a9 y".encode(), b"070701 is a date", b"BZ3v1 bvx2", b"a -lh5-", b"x\1y\1z", b"Salted__ \x1b[0m"]
    for i, text in enumerate(texts):
        write(f"input/{i}", text)
    assert counts("input") == model.count(texts)


def test_text_that_is_named_like_a_format():
    texts = {"example.com.br": "n\xe3o \xe9".encode(), "LEIAME.br": b"n\xe3o " * 200, "notes.zz": b"a b\n", "x.orc": b"instr 1"}
    for name, text in texts.items():
        write("input/" + name, text)
    assert counts("input") == model.count(texts.values())


def test_an_endless_word():
    write("in.zst", zstd(b"before ") + zstd(b"x" * (1 << 26)) * 5 + zstd(b" after"))
    fails("in.zst", saying=["in.zst: byte 7", "a word is longer than 256 MiB"])
    fails("in.zst", "-n2", saying=["in.zst: byte 0", "a line is longer"], ranks=2)
    assert counts("in.zst", "--keep-going") == {b"before": 1, b"after": 1}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_keep_going_counts_what_came_before(suffix):
    write("input/bad" + suffix, PACK[suffix](b"early words ") + PACK[suffix](b"lost")[:5])
    write("input/good", b"words")
    write("input/zip", b"PK\3\4")
    run("--keep-going", "-r1", "input", "out", ranks=3)
    assert parts() == [b"early\t1\nwords\t2\n"]
    skipped = sorted(Path("out/_SKIPPED").read_text().splitlines())
    assert [line.split(": ")[0] for line in skipped] == ["input/bad" + suffix, "input/zip"]


def bits_of(data):
    return f"{int.from_bytes(data, 'big'):0{8 * len(data)}b}"


def bytes_of(bits):
    return int(bits + "0" * (-len(bits) % 8), 2).to_bytes((len(bits) + 7) // 8, "big")


@pytest.fixture(scope="module")
def blocks():
    text = prose(4, 60000)
    return text, bz2.compress(text, 1)


@pytest.mark.parametrize("ranks", [2, 3, 16])
def test_one_bzip2_file_is_split(blocks, ranks):
    text, packed = blocks
    file = write("in.bz2", packed + bz2.compress(b"") + packed)
    assert counts(file, "--stats=stats", ranks=ranks) == model.count([text * 2])
    assert all(rank["bytes"] > 0 for rank in json.loads(Path("stats").read_text())["ranks"])
    assert counts(file, "-n2", ranks=ranks) == model.count([text * 2], model.Rules(ngram=2))


def test_a_split_bzip2_file_may_be_padded(blocks):
    text, packed = blocks
    padded = packed + bytes(len(packed))
    assert counts(write("in.bz2", padded), ranks=5) == model.count([text])
    fails(write("in.bz2", padded + packed), saying="damaged", ranks=5)


@pytest.mark.parametrize("marker", [BLOCK_MARKER, END_MARKER])
def test_a_false_marker_in_every_block(marker):
    # A block's header has a bit for each byte value in use, so these values spell the marker.
    alphabet = b" " + bytes(0x40 + i for i, bit in enumerate(marker) if bit == "1")
    text = bytes(random.Random(5).choices(alphabet, k=700000))
    for _ in range(9):  # bzip2 writes the length of a run of four as one more byte value
        for c in alphabet:
            text = text.replace(bytes([c]) * 4, bytes([c]) * 3)
    packed = bz2.compress(text, 1)
    assert bits_of(packed).count(marker) > 7 + 6 * (marker == BLOCK_MARKER)
    for ranks in [0, 5, 7]:
        assert counts(write("in.bz2", packed), ranks=ranks) == model.count([text])


@pytest.mark.parametrize("ranks", [0, 4])
@pytest.mark.parametrize("harm", ["drop", "swap", "marker", "data", "cut"])
def test_bzip2_damage_is_found_when_split(blocks, harm, ranks):
    head, *rest = bits_of(blocks[1]).split(BLOCK_MARKER)
    rest = [BLOCK_MARKER + block for block in rest]
    middle = len(rest) // 2
    block = rest[middle]
    if harm == "swap":
        rest[middle], rest[middle + 1] = rest[middle + 1], block
    elif harm == "cut":
        rest = rest[:middle]
    else:
        at = 5 if harm == "marker" else len(block) // 2
        rest[middle] = "" if harm == "drop" else block[:at] + "10"[int(block[at])] + block[at + 1 :]
    bits = head + "".join(rest)
    if harm != "cut":
        bits = bits[: bits.rindex(END_MARKER) + 80]
    fails(write("in.bz2", bytes_of(bits)), saying="in.bz2: the bzip2 data is", ranks=ranks)


def xz_with_huge_dictionary(text):
    """The fifth byte of the block's header says 1 GiB. To pack with that would take ten times as much."""
    data = lzma.compress(text)
    header = data[12:16] + bytes([36]) + data[17:20]
    return data[:12] + header + struct.pack("<I", zlib.crc32(header)) + data[24:]


@pytest.mark.native
@pytest.mark.parametrize("pack", [xz_with_huge_dictionary, lambda text: zstd(text, "--long=30")], ids=["xz", "zstd"])
def test_a_lack_of_memory_is_not_damage(pack):
    write("in", pack(b"one two"))
    assert counts("in") == {b"one": 1, b"two": 1}
    runs_out_of_memory("in", "--keep-going", mebibytes=500)
