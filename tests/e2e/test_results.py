"""The manifest, what --merge makes of it, and --single-file."""

import json
import os
import shutil
from pathlib import Path

import model
import pytest
from harness import TINY, UNPACK, counts, fails, leftovers, manifest, messages, parts, prose, run, write

STORED = Path(__file__).parent / "stored-results"
TEXT = (STORED / "text").read_bytes()
WORDS = model.count([TEXT])


def result(name, *args, text=TEXT):
    run(*args, write("in", text), name)
    return name


@pytest.mark.parametrize("stored", sorted(STORED.glob("format-*/*")), ids=lambda p: f"{p.parent.name}-{p.name}")
def test_stored_results_open_and_can_be_replaced(stored):
    assert counts("--merge", "--hidden", stored) == WORDS
    shutil.copytree(stored, "out")
    run("-f", write("in", b"new"), "out")
    assert counts("--merge", "out") == {b"new": 1}


def test_formats_add_up():
    assert counts("--merge", STORED / "format-*") == {word: 7 * n for word, n in WORDS.items()}


def test_the_manifest_is_as_stored_at_any_ranks():
    run("-r2", STORED / "text", "out", ranks=3)
    assert Path("out/.mpwc.json").read_bytes() == (STORED / "format-2/plain/.mpwc.json").read_bytes()
    assert manifest(result("cut", "-i", "-n2", "--once-per=line", "-k3", "--min-count=2", "-r4")) == {
        "format": 2, "parts": 4, "lines": 1, "counts": "lines", "ngram": 2, "top": 3, "min_count": 2,
        "lowercase": True, "unicode_words": False, "invalid_utf8_replaced": False,
    }  # fmt: skip


def test_a_manifest_may_be_laid_out_anew_and_gain_keys():
    write("a/.mpwc.json", json.dumps({"x": ['"parts": 9', 1.5, None], **manifest(result("a"))}).encode())
    assert counts("--merge", "a") == WORDS


@pytest.mark.parametrize(
    "text, saying",
    [(b'{"format": 3}', ["format 3", "later mpwc"]), (b"", "damaged"), (b'{"format": 2}', "damaged"), (b'"\xff', "damaged")],
)
def test_a_manifest_that_cannot_be_read(text, saying):
    write(result("a") + "/.mpwc.json", text)
    fails("--merge", "a", saying=saying)
    run("-f", "in", "a", status=1)


@pytest.mark.parametrize("source", ["top/a", "top", "top/*", "t*"])
@pytest.mark.parametrize("gone", [[0], [2], [3], [0, 1, 2, 3]])
def test_a_missing_part(source, gone):
    result("top/a", "-r4", "--compress=gzip")
    for part in gone:
        os.remove(f"top/a/part-r-0000{part}.gz")
    fails("--merge", "--keep-going", source, saying=f"top/a: part-r-0000{gone[0]} is missing")


def test_a_gap_without_a_manifest():
    shutil.copytree(STORED / "format-1/plain", "a")
    os.remove("a/part-r-00000")
    fails("--merge", "a", saying="part-r-00000 is missing")
    assert run("--merge", "a/part-r-00001", "-").stdout == Path("a/part-r-00001").read_bytes()


@pytest.mark.parametrize("name, saying", [("part-r-00000", "twice"), ("part-r-00001", "not a part"), ("part-00000", "not a part")])
def test_a_part_too_many(name, saying):
    write(f"{result('a', '--compress=gzip')}/{name}", b"the\t3\n")
    fails("--merge", "a", saying=[name, saying])


def packed(form, directory):
    """The INPUT that holds the directory."""
    if form == "directory":
        return directory
    return Path(shutil.make_archive("packed", form, ".", directory)).name


forms = pytest.mark.parametrize("form", ["directory", "gztar", "zip"])


@forms
@pytest.mark.parametrize("name", ["part-r-00000 (copy)", "part-r-00000.bak", "notes", "all.tsv", "old/all"])
def test_a_stray_file(form, name):
    write(f"{result('top/a')}/{name}", b"the\t3\n")
    stray, source = name.split("/")[0], packed(form, "top")
    fails("--merge", "--keep-going", source, saying=f"top/a: '{stray}' is not a part")
    assert counts("--merge", "--exclude", stray, source) == WORDS


def test_stray_files_without_a_manifest():
    shutil.copytree(STORED / "format-1/plain", "a")
    write("a/named-r-00000", b"more\t3\n")
    assert counts("--merge", "a") == WORDS | {b"more": 3}
    shutil.copy("a/part-r-00001", "a/Copy of part-r-00001")
    fails("--merge", "a", saying="'Copy of part-r-00001' is not a part")


@forms
@pytest.mark.parametrize("choice", ["--exclude=*1", "--include=*0", "--include=other"])
def test_a_part_that_is_not_chosen(form, choice):
    result("top/a", "-r2"), write("top/other", b"a\t1\n")
    fails("--merge", choice, packed(form, "top"), saying=["top/a: part-r-0000", "would be passed over"])


@forms
def test_choosing_among_results_and_copies(form):
    result("top/a", "-r2", "--compress=gzip"), result("top/cut", "-k1"), result("top/_hidden", "-k1")
    write("top/a/part-r-00000", UNPACK[".gz"](Path("top/a/part-r-00000.gz").read_bytes()))
    assert counts("--merge", "--include=*.gz", "--exclude=cut", packed(form, "top")) == WORDS


@pytest.mark.parametrize("form", ["tar", "zip"])
def test_results_in_archives_are_judged_alike(form):
    fails("--merge", packed(form, result("cut", "-k2")), result("whole"), saying=f"packed.{form}/cut: --top cut it")
    run("--merge", packed(form, result("grouped", "--by=file", "--once-per=line")), "copy")
    assert manifest("copy") == manifest("grouped")
    os.remove(result("a", "-r3") + "/part-r-00002")
    fails("--merge", packed(form, "a"), saying="a: part-r-00002 is missing")
    os.remove("whole/_SUCCESS")
    fails("--merge", shutil.make_archive("flat", form, "whole"), saying=f"flat.{form}: it has part files but no _SUCCESS")


@forms
@pytest.mark.parametrize("change", [lambda x: [], lambda x: x[:-1], lambda x: x + x[:1]], ids=["emptied", "cut", "grown"])
def test_a_part_with_other_lines(form, change):
    result("top/a", "-r2"), result("top/b", "-r2")
    part = Path("top/b/part-r-00001")
    part.write_bytes(b"".join(change(part.read_bytes().splitlines(keepends=True))))
    fails("--merge", packed(form, "top"), saying=["top/b: its parts hold", f"where {len(WORDS)} were written"])


@pytest.mark.parametrize("options", [[], ["--sort=count", "-r5"], ["-k700", "-r2"], ["--min-count=2"], ["--by=file", "-k700", "-r1"]])
def test_lines_are_tallied_over_all_ranks(options):
    run(*options, write("in", prose(1, 5000)), "a", ranks=3, env={"MPWC_SIZES": TINY})
    assert manifest("a")["lines"] == b"".join(parts("a")).count(b"\n")
    assert counts("--merge", "a", ranks=3, env={"MPWC_SIZES": TINY}) == counts(*[x for x in options if x[:2] != "-r"], "in")


def test_a_loss_is_not_hidden_by_a_gain():
    write(result("a", text=b"x y") + "/part-r-00000", b"x\t1\n")
    write(result("b", text=b"x") + "/part-r-00000", b"x\t1\r\n\r\ny\t1\r\n")
    fails("--merge", "a", "a", "b", ranks=2, saying="a: its parts hold 1 lines, where 2")
    run("--merge", "--keep-going", "a", "b", "sum")
    assert [line[:17] for line in Path("sum/_SKIPPED").read_text().splitlines()] == ["a: its parts hold", "b: its parts hold"]
    assert counts("--merge", "a/part-r-00000", "b/part-r-00000") == {b"x": 2, b"y": 1}


def test_results_in_a_piped_archive_cannot_be_judged():
    fails("--merge", "-", input=Path(packed("tar", result("a"))).read_bytes(), saying="save it to a file")


def test_the_separator_of_a_result_is_known():
    result("a", "--separator=:\\t"), result("b", text=b"note:")
    fails("--merge", "a", saying="it was written with --separator")
    fails("--merge", "--separator=:\\t", "b", saying="it was written with tabs")
    run("--merge", "--separator=:\\t", "a", "copy")
    assert manifest("copy") == manifest("a")


@pytest.mark.parametrize("other", [[], ["--once-per=file"]])
def test_unlike_counts_do_not_add_up(other):
    result("a", "--once-per=line"), result("b", *other)
    fails("--merge", "a", "b", saying="do not add up")
    run("--merge", "a", "a", "aa")
    assert counts("--merge", "aa", "a")[b"the"] == 6
    fails("--merge", "b", "aa", saying="do not add up")


def test_counts_without_a_manifest_are_of_any_kind():
    run("--merge", STORED / "format-1/plain", "old")
    assert manifest("old")["counts"] == "unknown"
    run("--merge", "old", result("a", "--once-per=line"), "sum")
    assert manifest("sum")["counts"] == "lines"


@pytest.mark.parametrize("cut", ["--top=2", "--min-count=2"])
def test_a_cut_result_is_in_no_sum(cut):
    result("cut", cut), result("whole")
    run("--merge", "cut", "copy")
    run("--merge", cut, "whole", "whole", "later")
    for inputs in [("cut", "whole"), ("cut", "cut"), ("cut", "whole/part-r-00000"), ("whole", "copy"), ("later", "whole")]:
        fails("--merge", *inputs, saying=[cut.split("=")[0], "cut it"])
    assert counts("--merge", "-k1", "cut/") == {b"the": 3}
    assert counts("--merge", "cut/part-r-00000", "whole")[b"the"] == 6
    assert counts("--merge", result("all", "--min-count=1"), "whole")[b"far"] == 2


@pytest.mark.parametrize("first", ["--top=2", "--once-per=line"])
def test_folding_words_is_a_sum_too(first):
    fails("--merge", "-i", result("a", first, text=b"A a"), saying="--lowercase would add up")
    run("--merge", result("b", "-i", first, text=b"A"), "copy")
    assert counts("--merge", "-i", "copy") == {b"a": 1}


@pytest.mark.parametrize("ranks", [0, 3])
def test_a_single_file(ranks):
    text = prose(1, 20000)
    run("--single-file", write("in", text), "new/out", ranks=ranks)
    assert Path("new/out").read_bytes() == model.by_word(model.count([text]))
    run("--single-file", "-f", "-k9", "in", "new/out", ranks=ranks)
    assert Path("new/out").read_bytes() == model.render(model.ranked(model.count([text]))[:9])
    assert os.listdir("new") == ["out"] and not leftovers()
    assert os.stat("new/out").st_mode == os.stat("in").st_mode
    assert b"already exists" in run("--single-file", "in", "new/out", status=1).stderr


@pytest.mark.parametrize("codec, suffix", [("gzip", ".gz"), ("zstd", ".zst"), ("bzip2", ".bz2"), ("deflate", ".deflate")])
def test_a_compressed_single_file(codec, suffix):
    for text in b"", prose(1, 50000, 20000), TEXT:
        result("out", "--single-file", "-f", "--compress", codec, text=text)
        assert UNPACK[suffix](Path("out").read_bytes()) == model.by_word(model.count([text]))


@pytest.mark.parametrize("name, options", [("a.gz", []), ("a.XZ", []), ("a.gz", ["--compress=zstd"])])
def test_a_single_file_is_what_its_name_says(name, options):
    assert b"its name says" in run("--single-file", *options, write("in", TEXT), name, status=2).stderr
    run("--single-file", "--compress=zstd", "in", "a.zst")
    assert counts("--merge", "a.zst") == WORDS and not Path(name).exists()


def test_a_single_file_lists_what_was_skipped_on_standard_error():
    write("input/a", b"a"), write("input/b.gz", b"not gzip")
    stderr = run("--single-file", "--keep-going", "input", "out", ranks=2).stderr
    assert stderr.count(b"input/b.gz") == 1 and "listed above" in messages(stderr)[-1]
    assert Path("out").read_bytes() == b"a\t1\n" and sorted(os.listdir()) == ["input", "out"]


def test_a_single_file_that_fails_is_not_there():
    fails("--single-file", write("in.gz", b"not gzip"), saying="in.gz")
    run("--single-file", write("in", b"a"), "out/", status=2)
