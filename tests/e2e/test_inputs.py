"""Finding the inputs, and reading text as people save it."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PACK, command, counts, fails, fault, messages, parts, piped, run, write


@pytest.fixture
def tree():
    for name in ["a.txt", "b.log", "sub/c.txt", "sub/deep/d.txt", "_e.txt", ".git/f.txt"]:
        write(f"input/{name}", name.split("/")[-1].strip("_")[0].encode())


def found(*args, **options):
    return "".join(word.decode() * n for word, n in counts(*args, **options).items())


@pytest.mark.parametrize(
    "args, expected",
    [
        (["input"], "abcd"),
        (["input/"], "abcd"),
        (["input", "--hidden"], "abcdef"),
        (["input/_e.txt", "input/.git"], "ef"),
        (["input", "input/a.txt"], "aabcd"),
        (["input", "--include", "*.txt"], "acd"),
        (["input", "--include", "{a,b}.*", "--include=d*", "--exclude", "*.log"], "ad"),
        (["input/b.log", "--include", "*.txt"], "b"),
        (["input/*.txt"], "a"),
        (["input/*/?.txt"], "c"),
        (["input/*/?.txt", "--hidden"], "cf"),
        (["in*/{a*,*.txt,sub/{c.txt,deep}}"], "acd"),
        (["input/[!a].*"], "b"),
        (["input/\\a.txt"], "a"),
        (["input", "-Dmapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs=true"], "ab"),
    ],
)
def test_selection(tree, args, expected):
    assert found(*args) == expected


@pytest.mark.parametrize(
    "args, saying",
    [
        (["input", "missing"], "missing: No such file"),
        (["input/*.pdf"], "input/*.pdf: no file matches"),
        (["input/{a.txt,missing}"], "input/missing: no file matches"),
        (["input/_*"], "--hidden"),
        (["hdfs://host/books"], "mounted path"),
        (["file://host/books"], "file:///"),
        (["input", "-Dmapred.input.dir.recursive=false"], "input/sub: it is a subdirectory"),
        (["--files-from", "missing"], "missing: No such file"),
        (["new\nline\x1bc"], "new\\x0aline\\x1bc: No such file"),
    ],
)
def test_bad_inputs(tree, args, saying):
    fails(*args, saying=saying)


def test_a_missing_input_is_one_message_at_any_ranks():
    fails("missing", saying="missing", ranks=4)


def test_names_that_look_like_something_else():
    write("a[1]", b"x")
    write("a1", b"wrong")
    write("c:d", b"y")
    write("-f", b"z")
    write(os.fsdecode(b"dir/caf\xe9"), b"w")
    assert found("--", "a[1]", "c:d", "-f", "dir") == "wxyz"


def test_file_uris():
    path = write("a b", b"x").resolve()
    assert found(f"file://{path}", f"file:{path}", path.as_uri()) == "xxx"
    run(path, f"file://{path.parent}/out")
    assert parts() == [b"x\t1\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_from(tree, encoding):
    write("list", "input/a.txt\r\n\r\ninput/sub/*.txt".encode(encoding))
    assert found("--files-from", "list", "input/b.log") == "abc"
    assert found("--files-from", "-", input=Path("list").read_bytes(), ranks=2) == "ac"


def test_list(tree):
    assert run("--list", "input", "--include=[ac]*").stdout == b"1\tinput/a.txt\n1\tinput/sub/c.txt\n"


def test_links(tree):
    os.symlink("..", "input/sub/loop")
    os.symlink("a.txt", "input/again")
    assert found("input") == "aabcd"
    os.symlink("nowhere", "input/broken")
    fails("input", saying="input/broken: it is a broken symbolic link")
    assert found("input", "--exclude=broken") == "aabcd"
    run("--keep-going", "input", "out")
    assert b"input/broken" in Path("out/_SKIPPED").read_bytes()


@pytest.mark.parametrize("path, mode", [("input/a.txt", 0), ("input/sub", 0), ("input/sub", 0o444)])
def test_unreadable(tree, path, mode):
    os.chmod(path, mode)
    # Root reads everything until it gives up the capabilities for that.
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    result = subprocess.run(drop + command("input", "out"), capture_output=True)
    os.chmod(path, 0o755)
    assert result.returncode == 1 and not Path("out").exists()
    assert path in messages(result.stderr)[0] and b"Permission denied" in result.stderr


@pytest.mark.parametrize("ranks", [0, 3])
def test_standard_input_and_pipes(ranks):
    assert found("-", input=PACK[".gz"](b"x y x"), ranks=ranks) == "xxy"
    with open(write("file", b"x y" + b" " * 100), "rb") as file:
        assert found("/dev/stdin", stdin=file, ranks=ranks) == "xy"
    assert found(piped(b"p q"), "file", ranks=ranks) == "pqxy"


def test_a_deleted_file_that_is_still_open():
    with tempfile.TemporaryFile() as file:  # as a shell makes for a long here-document
        file.write(b"x " * 500000)
        file.flush()
        assert counts(f"/dev/fd/{file.fileno()}", pass_fds=[file.fileno()]) == {b"x": 500000}


def test_a_pipe_in_a_directory_is_passed_over(tree):
    os.mkfifo("input/pipe")
    assert b"1 special file" in run("input", "out").stderr


@pytest.mark.native
def test_a_file_that_cannot_be_mapped_is_read():
    write("input/a", b"x y " * 300000)
    assert counts("input", env=fault("map", 19)) == {b"x": 300000, b"y": 300000}


TEXT = "Caf\xe9 na\xefve\r\n\U0001f600 Caf\xe9"
COUNTS = {word.encode(): TEXT.split().count(word) for word in TEXT.split()}


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_declares_its_file(encoding, suffix):
    file = write("in" + suffix, PACK.get(suffix, bytes)(("\ufeff" + TEXT).encode(encoding)))
    assert counts(file, ranks=3) == COUNTS
    assert counts(file, "--encoding=latin1", env={"MPWC_SIZES": "block=1"}) == COUNTS


@pytest.mark.parametrize(
    "encoding, text",
    [("cp1252", "\u20ac5 caf\xe9"), ("shift_jis", "\u6d77 \u8868"), ("utf-16le", "a \u0120"), ("utf8", "\xe9")],
)
def test_encodings(encoding, text):
    file = write("in", (text + "\n").encode(encoding) * 200)
    assert counts(file, "--encoding", encoding, ranks=3) == {w.encode(): 200 for w in text.split()}


def test_bytes_that_the_encoding_lacks():
    write("in", b"\xff\xfea\0 \0\x00\xd8 \0")
    fails("in", saying=["in: it is not valid UTF-16LE", "--invalid-utf8"])
    assert counts("in", "--invalid-utf8=replace") == {b"a": 1, "\ufffd".encode(): 1}


@pytest.mark.parametrize(
    "data, notice",
    [
        (b"caf\xe9 caf\xe8", "2 distinct words not UTF-8"),
        ("a b".encode("utf-16-le"), "--encoding UTF-16LE"),
        ("10\xa0km".encode(), "no-break spaces; --words unicode"),
        ("e\u0301".encode(), "combining accents; --words unicode"),
    ],
)
def test_notices(data, notice):
    said = messages(run(write("in", data), "out", ranks=2).stderr)
    assert len(said) == 2 and notice in said[1]


def test_notices_of_hidden_names(tree):
    assert "2 names starting with _ or ." in messages(run("input", "-").stderr)[1]


def test_json_records():
    write(
        "in",
        rb"""{"meta": {"text": "nested"}, "note": "\"text\": \"quoted\"", "text": "a\u0020b\tc"}
{"te\u0078t": "\ud83d\ude00 \ud83d \ude00x \/\\\"", "score": NaN}

{"text": null}
{"list": [{"text": "inner"}]}
{"text": "first", "text": "last"}""",
    )
    expected = 'a b c \U0001f600 \ufffd \ufffdx /\\" last'
    assert counts("--json-field=text", "in") == {word.encode(): 1 for word in expected.split()}
    assert b"2 JSON records without" in run("--json-field=text", "in", "-").stderr
    assert counts("--json-field=meta.text", "in") == {b"nested": 1}
    fails("--json-field=body", "in", saying="no JSON record has the field 'body'", ranks=2)


@pytest.mark.parametrize(
    "line, why",
    [
        (b'{"text": "cut', "ends inside"),
        (b'{"text": "a"} {"text": "b"}', "more follows"),
        (b'{"text": 5}', "not a string"),
        (b'{"text": "a\\x"}', "bad escape"),
        (b"plain words", "not JSON"),
        (b"[" * 1025 + b"]" * 1025, "1024 deep"),
    ],
)
def test_bad_json_lines(line, why):
    write("in", b'{"text": "a"}\r\n' * 200 + line + b'\n{"text": "z"}\n')
    fails("--json-field=text", "in", saying=["in: line 201: ", why], env={"MPWC_SIZES": "block=7"})
    fails("--json-field=text", "in", saying=["in: byte 3000: ", why], ranks=2)
    run("--json-field=text", "--keep-going", "-r1", "in", "out", ranks=2)
    assert parts() == [b"a\t200\nz\t1\n"]
    assert Path("out/_SKIPPED").read_text().count(why) == 1
