"""Which files the inputs stand for: links, name patterns, lists of names, network file systems."""

import os
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from harness import counts, fails, messages, parts, run, write


def link(path, target):
    os.symlink(os.path.abspath(target), path)


def listed(*args, **options):
    lines = run("--list", *args, **options).stdout.decode().splitlines()
    return sorted(line.split("\t")[1] for line in lines)


@pytest.mark.parametrize("siblings", [2, 7, 60])
@pytest.mark.parametrize("inputs", ["parent", "glob", "each", "one"])
def test_siblings_that_all_link_to_each_other(siblings, inputs):
    names = [f"in/{i}" for i in range(siblings)]
    for name in names:
        write(f"{name}/file", name.encode())
        for other in set(names) - {name}:
            link(f"{name}/to-{other[3:]}", other)
    args = {"parent": ["in"], "glob": ["in/*"], "each": names, "one": names[:1]}[inputs]
    assert counts(*args, timeout=20) == {name.encode(): 1 for name in names}


def test_a_long_ring_is_read_by_its_real_paths():
    for i in range(3000):
        write(f"in/{i}/file", b"x")
        link(f"in/{i}/next", f"in/{(i + 1) % 3000}")
    assert listed("in") == sorted(f"in/{i}/file" for i in range(3000))
    assert "form a loop at in/0/next" in messages(run("in", "-").stderr)[1]


def test_what_is_not_on_the_loop_counts_for_each_path():
    write("in/a", b"a")
    write("in/sub/deep/b", b"b")
    link("in/alias", "in/sub")
    link("in/self", "in")
    assert listed("in") == ["in/a", "in/alias/deep/b", "in/sub/deep/b"]
    assert counts("in", "in/", "in/sub", ranks=2) == {b"a": 2, b"b": 5}


@pytest.mark.parametrize("seed", range(40))
def test_random_links(seed):
    rng = random.Random(seed)
    names, edges = ["in"], []
    for i in range(rng.randrange(1, 9)):
        parent = rng.choice(names)
        names.append(f"{parent}/{i}")
        edges.append((parent, names[-1]))
    for name in names:
        write(f"{name}/file", name.encode())
    for i in range(rng.randrange(1, 6)):
        source, target = rng.choice(names), rng.choice(names[1:])
        link(f"{source}/link{i}", target)
        edges.append((source, target))

    def below(name):
        found = {b for a, b in edges if a == name}
        for _ in names:
            found |= {b for a, b in edges if a in found}
        return found

    def times(name):
        """A directory on a loop is reached through its real parent alone."""
        if name in below(name):
            return times(os.path.dirname(name))
        return (name == "in") + sum(times(a) for a, b in edges if b == name)

    assert counts("in") == {name.encode(): times(name) for name in names}


def diamond(levels):
    write(f"{levels}/file", b"x")
    for level in range(levels):
        os.mkdir(str(level))
        link(f"{level}/left", str(level + 1))
        link(f"{level}/right", str(level + 1))


def test_a_small_diamond_counts_for_each_path():
    diamond(11)
    assert counts("0") == {b"x": 2**11}


def test_a_deep_diamond_is_refused_quickly():
    diamond(35)
    fails("0", "--keep-going", saying=["too many paths", "--exclude"], timeout=10)
    assert counts("0", "--exclude=right") == {b"x": 1}


def test_exclude_prunes_directories():
    for name in ["a.c", "Documentation/b.c", "sub/Documentation/deep/c.c", "sub/d.c"]:
        write(f"in/{name}", b"x")
    link("in/sub/linked", "in/Documentation")
    assert listed("in", "--exclude={Doc*,linked}", "--include=*.c") == ["in/a.c", "in/sub/d.c"]
    assert listed("in/Documentation", "--exclude=Documentation") == ["in/Documentation/b.c"]


@pytest.mark.parametrize(
    "args, saying",
    [
        (["in", "--include=*.nope"], "--include leaves no file"),
        (["in", "--include=sub", "--keep-going"], "--include leaves no file"),
        (["in", "--exclude=sub"], "--exclude leaves no file"),
        (["in", "--include=a*", "--exclude=*.txt"], "--include and --exclude leave no file"),
        (["dots", "--include=.*rc"], "--hidden"),
    ],
)
def test_patterns_that_leave_nothing(args, saying):
    write("in/sub/a.txt", b"a")
    write("dots/.bashrc", b"b")
    fails(*args, saying=saying, ranks=2)


def test_patterns_that_leave_only_what_was_named():
    write("in/a", b"a")
    result = run("in", write("b", b"b"), "--include=*.nope", "-")
    assert result.stdout == b"b\t1\n" and b"--include leaves none" in result.stderr
    os.mkdir("empty")
    assert counts("empty", "--exclude=*.log") == {}


@pytest.mark.native
@pytest.mark.parametrize("form", ["é{}-*", "*é{}-*", "?{}-*", "*[é]{}-*"])
def test_many_alternatives_over_names_that_are_not_ascii(form):
    os.mkdir("in")
    for i in range(20000):
        os.mknod(f"in/é{i}-ü")
    glob = form.format("{" + ",".join(map(str, range(100, 190))) + "}")
    expected = [f"in/é{i}-ü" for i in range(100, 190)]
    assert listed("in", "--include", glob, timeout=10) == expected
    assert listed(f"in/{glob}", timeout=10) == expected


@pytest.mark.parametrize("glob, words, noted", [("in/**/*.txt", [b"b"], True), ("in/**", [b"a", b"b", b"c"], False)])
def test_a_double_star_that_reads_one_depth_gets_a_note(glob, words, noted):
    for path in ["in/a.txt", "in/x/b.txt", "in/x/y/c.txt"]:
        write(path, Path(path).stem.encode())
    result = run(glob, "-")
    assert result.stdout.split()[::2] == words
    assert (b"** stands for one directory" in result.stderr) == noted


def test_a_glob_that_matches_a_dash():
    write("-", b"file")
    assert counts("*", input=b"stdin") == {b"file": 1}


def test_white_space_in_a_list_of_names():
    for name in ["a", "b", "b ", "c d", "  "]:
        write(name, name.encode().hex().encode())
    names = write("list", b"   \n\t\r\n a\t\nb \n c d \n  \n \t ")
    assert listed("--files-from", names) == ["  ", "a", "b ", "c d"]


def test_list_reports_what_keep_going_passes_over():
    write("in/a", b"a")
    link("in/broken", "nowhere")
    result = run("--list", "--keep-going", "in")
    assert result.stdout == b"1\tin/a\n"
    assert result.stderr == b"in/broken: it is a broken symbolic link\n"


@pytest.fixture(scope="module")
def network_fs(tmp_path_factory):
    library = tmp_path_factory.mktemp("mock") / "network_fs.so"
    source = Path(__file__).with_name("network_fs.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return {"LD_PRELOAD": library}


@pytest.mark.native
def test_directories_that_share_an_inode_number(network_fs):
    for name in ["a", "sub/b", "sub/deep/c"]:
        write(f"in/{name}", name[-1].encode())
    link("in/sub/up", "in/sub")
    assert counts("in", env=network_fs) == Counter([b"a", b"b", b"c"])
    run("in", "in/out")
    # From another device, or the working directory too would have the number of OUTPUT.
    run("-f", Path("in").resolve(), Path("in/out").resolve(), env=network_fs, cwd="/dev")
    assert parts("in/out") == [b"a\t1\nb\t1\nc\t1\n"]


@pytest.mark.native
@pytest.mark.parametrize("path", ["in", "in/a", "in/*"])
def test_the_size_after_open_decides_on_nfs(network_fs, path):
    write("in/a", b"early late!!")
    assert counts(path, env=network_fs | {"MOCK_TYPE": 0x6969}) == {b"early": 1, b"late!!": 1}
    # On ext4 no file is opened to be listed, so the mock's size shows.
    assert run("--list", path, env=network_fs | {"MOCK_TYPE": 0xEF53}).stdout == b"6\tin/a\n"
