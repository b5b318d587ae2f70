"""--by, against a model that counts each group as a corpus of its own. SEEDS=N draws more."""

import gzip
import json
import os
import pty
import random
import shutil
import subprocess
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import model
import pytest
from harness import TINY, command, fails, manifest, messages, parts, prose, run, write

SEEDS = int(os.environ.get("SEEDS", 40))
WORDS = "a b the The THE whale Whale, it's a.b 17 \xc9t\xe9 \xe9t\xe9 \x01".split() + ["w" * 14, "x" * 15, "Y" * 300]
NAMES = ["A", "a", "a b", "a\x01", "a\tb", "a\\tb", "\r\n", "\xc9 1,2", "7", "n" * 200]
VALUES = [*NAMES, "", None, 7, 1.5, True, "long" * 200, "long" * 200 + "er"]


def escaped(group):
    for raw, escape in [("\\", "\\\\"), ("\t", "\\t"), ("\r", "\\r"), ("\n", "\\n")]:
        group = group.replace(raw, escape)
    return model.encode(group)


def count(corpora, rules=model.Rules()):
    """`corpora` has each group's files."""
    found = {group: model.count(files, rules) for group, files in corpora.items()}
    return Counter({escaped(g) + b"\t" + word: n for g in found for word, n in found[g].items()})


def ranked(counts, top=None):
    groups = defaultdict(list)
    for key, n in model.ranked(counts):
        groups[key[: key.index(b"\t") + 1]].append((key, n))
    return [item for group in sorted(groups) for item in groups[group][:top]]


def text(rng, words):
    known = WORDS + [f"r{i}" for i in range(rng.choice([0, 300]))]
    return "".join(rng.choice(known) + rng.choice("    \n") for _ in range(words))


def draw_tree(rng, by):
    corpora = defaultdict(list)
    for i in range(rng.choice([1, 5, 150])):
        folders = [rng.choice(NAMES) for _ in range(rng.randint(0, 2))]
        path = "/".join(["in", *folders, f"{i}.txt"])
        data = text(rng, rng.choice([0, 3, 30]) if i else 2000).encode()
        write(path, rng.choice([bytes, gzip.compress])(data))
        corpora[path if by == "file" else "/".join(["in", *folders[:1]])].append(data)
    return corpora


def draw_records(rng):
    corpora = defaultdict(list)
    values = rng.sample(VALUES, rng.randint(1, len(VALUES))) + list(range(rng.choice([0, 200])))
    for i in range(rng.choice([1, 3])):
        lines, own = [], defaultdict(bytes)
        for _ in range(200):
            value = rng.choice([values[0], rng.choice(values)])
            record = {"text": text(rng, rng.randint(0, 12))}
            lines.append(json.dumps(record | ({} if value is None else {"meta": {"g": value}})).encode() + b"\n")
            own[value if isinstance(value, str) else "" if value is None else json.dumps(value)] += lines[-1]
        write(f"in/{i}.jsonl", b"".join(lines))
        for group, data in own.items():
            corpora[group].append(data)
    return corpora


def draw_rules(rng, merging=False):
    def maybe(value, chance=0.3):
        return value if rng.random() < chance else type(value)()

    rules = model.Rules(lowercase=maybe(True), unicode=maybe(True), stopwords=maybe(b"a\n7"))
    if not merging:
        rules.once_per = maybe(rng.choice(["line", "file"]), 0.4)
        rules.lines = maybe(not rules.unicode, 0.15)
    if not merging and not rules.lines:
        rules.ngram, rules.least_ngram = rng.choice([(1, 0)] * 3 + [(2, 0), (3, 1)])
        rules.span, rules.markers = maybe("paragraph", 0.2), maybe(True, 0.15)
        rules.only = maybe(b"the whale a b\nThe a.b r1 r2", 0.15) or None
    write("stop", rules.stopwords)
    write("only", rules.only or b"")
    options = {
        "-i": rules.lowercase,
        "--words=unicode": rules.unicode,
        "--words=lines": rules.lines,
        "--stopwords=stop": rules.stopwords,
        "--only=only": rules.only,
        f"-n{rules.least_ngram or rules.ngram}-{rules.ngram}": rules.ngram > 1,
        f"--span={rules.span}": rules.span,
        "--markers": rules.markers,
        f"--once-per={rules.once_per}": rules.once_per,
    }
    return rules, [option for option, given in options.items() if given]


def check_result(rng, options, counts):
    """Draws the ranks, the sizes and the result's shape."""
    ranks, reducers = rng.choice([0, 0, 2, 3, 5]), rng.choice([1, 1, 2, 7])
    order, least = rng.choice(["parts", "word", "count", "top", "top"]), rng.choice([1, 1, 2])
    top = rng.choice([1, 3, 100, 10**9]) if order == "top" else None
    shape = {"parts": [], "top": [f"-k{top}"]}.get(order, [f"--sort={order}"])
    env = rng.choice([{}, {"MPWC_SIZES": TINY}, {"MPWC_SIZES": "table=300000,block=500,sketch=20000"}])
    run(*options, *shape, f"-r{reducers}", f"--min-count={least}", "--stats=stats", "out", ranks=ranks, env=env)
    stats = json.loads(Path("stats").read_text())
    assert stats["words"] == sum(counts.values())
    assert stats["distinct_words"] == len(counts) or (stats["distinct_words"] is None and least > 1)
    kept = {key: n for key, n in counts.items() if n >= least}
    if order == "parts":
        assert parts() == model.hadoop_parts(kept, reducers)
    else:
        assert b"".join(parts()) == (model.by_word(kept) if order == "word" else model.render(ranked(kept, top)))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_trees(seed):
    rng = random.Random(seed)
    by, (rules, options) = rng.choice(["file", "dir"]), draw_rules(rng)
    check_result(rng, ["--by", by, *options, "in"], count(draw_tree(rng, by), rules))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_records(seed):
    rng = random.Random(-seed - 1)
    rules, options = draw_rules(rng)
    counts = count(draw_records(rng), replace(rules, json_field="text"))
    check_result(rng, ["--by=meta.g", "--json-field=text", *options, "in"], counts)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_random_merges(seed):
    rng = random.Random(1000 + seed)
    rules, options = draw_rules(rng, merging=True)
    counts = count(draw_tree(rng, "dir"), rules)
    run("--by=dir", "-r3", "in", "first")
    run("--by=dir", "--sort=count", "--compress=gzip", "in", "second")
    check_result(rng, ["--merge", *options, "first", "second"], counts + counts)


@pytest.fixture
def tree():
    for path in ["in/top", "in/2019/a", "in/2019/01/b", "in/2020/c", "other/2019/d"]:
        write(path, b"x\n")
    os.symlink("../other/2019", "in/link")


def lines(*args, **options):
    return run(*args, "-", **options).stdout.decode().splitlines()


@pytest.mark.parametrize(
    "inputs, groups",
    [
        (["in", "other"], {"in": 1, "in/2019": 2, "in/2020": 1, "in/link": 1, "other/2019": 1}),
        (["other//"], {"other/2019": 1}),
        (["other/."], {"other/2019": 1}),
        (["--include=d", "."], {"./in": 1, "./other": 1}),
        (["in/20*"], {"in/2019": 1, "in/2019/01": 1, "in/2020": 1}),
        (["in/2019/01/b", "in/top"], {"in": 1, "in/2019/01": 1}),
        (["in/./2019/01/b"], {"in/2019": 1}),
    ],
)
def test_directories(tree, inputs, groups):
    expected = [f"{group}\tx\t{n}" for group, n in groups.items()]
    assert lines("--by=dir", *inputs) == expected
    listed = run("--list", "--by=dir", *inputs).stdout.splitlines()
    write("_list", b"".join(line.split(b"\t")[1] + b"\n" for line in listed))
    assert lines("--by=dir", "--files-from=_list") == expected


@pytest.mark.parametrize("kind, name", [("tar", "all.tar"), ("gztar", "all.tar.gz"), ("zip", "all.zip")])
def test_an_archive_is_a_directory(tree, kind, name):
    os.remove("in/link")
    shutil.make_archive("packed/all", kind, "in")
    archive = f"packed/{name}"
    groups = {"": 1, "/2019": 2, "/2020": 1}
    assert lines("--by=dir", archive, ranks=2) == [f"{archive}{group}\tx\t{n}" for group, n in groups.items()]
    assert lines("--by=dir", "packed") == lines("--by=dir", f"packed/./{name}") == [f"{archive}\tx\t4"]
    assert lines("--by=file", archive) == [f"{archive}/{x}\tx\t1" for x in ["2019/01/b", "2019/a", "2020/c", "top"]]


def test_standard_input_is_a_file():
    assert lines("--by=file", "-", input=b"x x") == ["-\tx\t2"]


def test_the_separator_stands_before_the_count(tree):
    run("--by=file", "--separator=,", "in/top", "out")
    assert parts() == [b"in/top\tx,1\n"]
    assert lines("--merge", "--separator=,", "out", "out") == ["in/top\tx,2"]


def test_a_terminal_gets_the_tab_and_no_other_control():
    write("a\x1bb", b"c\x07\n")
    master, slave = pty.openpty()
    subprocess.run(command("-q", "--by=file", "a\x1bb", "-"), stdout=slave, check=True)
    assert os.read(master, 100) == b"a\\x1bb\tc\\x07\t1\r\n"


def test_the_summary_counts_pairs_and_its_notes_look_at_words_alone():
    write("in/a\xa0b", b"x y x\n")
    write(os.fsdecode(b"in/\xff"), b"x\n")
    (summary,) = messages(run("--by=file", "in", "out").stderr)
    assert "4 words, 3 distinct word-group pairs" in summary


def test_a_field_that_is_always_empty_gets_a_note():
    result = run("--by=files", "--json-field=t", write("a", b'{"t": "x", "files": ""}\n'), "-")
    assert result.stdout == b"\tx\t1\n" and b"a value for 'files'" in result.stderr


@pytest.mark.parametrize("options", [[], ["-n1-2"], ["--words=unicode"], ["--once-per=file"]])
def test_groups_are_repaired_like_words(options):
    write("in", b'{"g":"a\xff\\t","t":"x"}\n{"g":"a\xfe\\t","t":"x"}\n{"t":"x"}\n')
    args = ["--by=g", "--json-field=t", "in"]
    n = 1 if options == ["--once-per=file"] else 2
    assert lines("--invalid-utf8=replace", *options, *args) == ["\tx\t1", f"a\ufffd\\t\tx\t{n}"]
    run(*args, "kept")
    assert parts("kept") == [b"\tx\t1\na\xfe\\t\tx\t1\na\xff\\t\tx\t1\n"]
    assert lines("--merge", "--invalid-utf8=replace", "kept") == ["\tx\t1", "a\ufffd\\t\tx\t2"]


def test_a_long_group_is_refused():
    write("a", json.dumps({"text": "x " * 9000}).encode())
    fails("--json-field=text", "--by=text", "a", saying="a: a group is longer than 16 KiB")


@pytest.mark.parametrize("shape", [["--sort=count"], ["--sort=word"], ["-k5000"], ["-r1"]])
def test_one_large_group_is_shared_by_all_ranks(shape):
    corpora = {f"in/{i}": [prose(i, 300 if i != 3 else 300_000, 100_000 if i == 3 else 100)] for i in range(6)}
    for path, (data,) in corpora.items():
        write(path, data)
    counts = Counter((path.encode() + b"\t" + word) for path, (data,) in corpora.items() for word in data.split())
    run("--by=file", *shape, *["-r4"] * (shape != ["-r1"]), "in", "out", ranks=4)
    expected = ranked(counts, 5000 if shape == ["-k5000"] else None)
    assert b"".join(parts()) == model.render(sorted(expected) if shape[0] in ("-r1", "--sort=word") else expected)
    lengths = [part.count(b"\n") for part in parts()]
    assert max(lengths) < 1.2 * min(lengths)


def test_top_shuffles_few_words_twice():
    write("in", b"".join(b"%x " % random.Random(i).getrandbits(40) * (1 + i % 3) for i in range(100_000)))
    shuffled = []
    for shape in ["-r2", "-k10"]:
        run("--by=file", shape, "--stats=stats", "-f", "in", "out", ranks=2)
        shuffled.append(json.loads(Path("stats").read_text())["shuffled_bytes"])
    assert shuffled[1] < 1.2 * shuffled[0]


@pytest.mark.native
def test_a_million_groups_fit_the_least_memory():
    n = 1_000_000
    write("in", b"".join(b'{"g":"site-%07d.example.org","t":"b a b"}\n' % (i * 7 % n) for i in range(n)))
    run("--by=g", "--json-field=t", "-k1", "-S32M", "--stats=stats", "in", "out")
    assert parts() == [b"".join(b"site-%07d.example.org\tb\t2\n" % i for i in range(n))]
    assert json.loads(Path("stats").read_text())["ranks"][0]["peak_memory_bytes"] < (32 + 48) << 20


@pytest.mark.parametrize(
    "options, settings",
    [
        (["--by=dir"], {"by": "dir"}),
        (["--by=./file", "--json-field=t"], {"by": "./file"}),
        (['--by=a\\."\n\xe9', "--json-field=t"], {"by": './a\\."\n\xe9'}),
        (["-n2-3", "--span=line", "--markers"], {"ngram": 3, "least_ngram": 2, "span": "line", "markers": True}),
        (["--words=lines", "-i", "--locale=tr"], {"words_are_lines": True, "locale": "tr"}),
    ],
)
def test_the_manifest_has_the_settings_and_a_merge_keeps_them(options, settings):
    write("in/a", json.dumps({"t": "x y", "file": 1, 'a."\n\xe9': 2}).encode())
    run(*options, "in", "first")
    run("--merge", "first", "first", "second")
    assert manifest("first").items() >= settings.items() and manifest("second") == manifest("first")


def test_a_merge_of_unlike_settings_says_so(tree):
    run("-n2", "--markers", "in", "first")
    run("-n2", "in", "second")
    run("--merge", "first", "second", "third")
    run("--merge", "third", "fourth")
    assert manifest("third")["markers"] == manifest("fourth")["markers"] == "mixed"


@pytest.mark.parametrize(
    "first, second, merge, saying",
    [
        (["--by=file"], [], [], "differ in --by"),
        (["--by=file"], ["--by=dir"], [], "differ in --by"),
        ([], [], ["--by=dir"], "not counted with that --by"),
        ([], ["--words=lines"], [], "differ in --words lines"),
        ([], [], ["--words=lines"], "not counted with --words lines"),
        (["--words=lines"], ["--words=lines"], ["--words=unicode"], "would split its lines"),
        (["--words=lines"], ["--words=lines"], ["--stopwords=x"], "give --words lines"),
        (["--markers"], ["--markers"], ["--words=unicode"], "would split its markers"),
        (["--only=x"], [], [], "differ in --only"),
        (["--only=x"], ["--only=y"], [], "differ in --only"),
        (["--only=x"], ["--only=x"], ["-i"], "wrong after --only"),
        (["--only=x"], ["--single-file"], [], "--only cut it"),
        (["--by=file"], ["--single-file"], [], "second: line 1: this has no group"),
        (["--by=file", "--single-file"], [], [], "give that option again"),
    ],
)
def test_results_that_do_not_add_up(tree, first, second, merge, saying):
    write("x", b"x\n")
    write("y", b"y\n")
    run(*first, "in", "first")
    run(*second, "in", "second")
    fails("--merge", *merge, "first", "second", saying=saying)


def test_a_field_adds_up_with_a_field_of_any_name_and_nothing_else():
    write("in", b'{"t": "x", "year": 1, "jahr": 1}')
    for by in ["year", "jahr", "dir"]:
        run("--json-field=t", f"--by={by}", "in", by)
    assert lines("--merge", "year", "jahr") == ["1\tx\t2"]
    fails("--merge", "year", "dir", saying="differ in --by")


def test_parts_that_are_named_outright_keep_their_groups(tree):
    run("--by=dir", "other", "first")
    assert lines("--merge", "first/part-r-00000", "first/part-*") == ["other/2019\tx\t2"]


def test_results_of_one_list_add_up(tree):
    run("--only", write("x", b"x\n"), "in", "first")
    run("--only", write("same", b"x\n"), "other", "second")
    assert lines("--merge", "first", "second") == ["x\t6"]


LINES = [b"a\tb\t7", b"a\tb\t7", b"7", b"\t7", b" x 12", b"a\t-3", b"a\t", b"the end"]


@pytest.mark.parametrize("by", [[], ["--by=file"]])
@pytest.mark.parametrize("separator", ["\t", " "])
def test_lines_are_read_back(by, separator):
    write("in", b"\n".join(LINES))
    options = ["--words=lines", f"--separator={separator}", *by]
    run(*options, "in", "parts")
    run(*options, "--single-file", "in", "single")
    doubled = sorted((b"in\t" * len(by) + line, 2 * n) for line, n in Counter(LINES).items())
    for inputs in [[options[1], "parts", "single"], [*options, "single", "single"]]:
        assert run("--merge", *inputs, "-", ranks=2).stdout == model.render(doubled, separator.encode())


def test_a_stop_word_among_lines_is_a_whole_line():
    run("--words=lines", write("in", b"the\nthe end\n"), "out")
    assert lines("--merge", "--words=lines", "--stopwords", write("stop", b"the\n"), "out") == ["the end\t1"]


@pytest.mark.parametrize("options", [["--by=file"], ["--by=file", "-k2"], ["--words=lines", "--sort=count"]])
def test_overwrite_knows_a_single_file(options):
    write("in/a", b"x\ty\nz\nz\n")
    write("in/b", b"x\ty\n" * 3)
    run(*options, "--single-file", "in", "single")
    run(*options, "--single-file", "-f", "in/b", "single")
    assert Path("single").read_bytes() in (b"in/b\tx\t3\nin/b\ty\t3\n", b"x\ty\t3\n")
    write("single", b"b\tx\t1\na\tx\t2\n")
    assert b"not from a word count" in run(*options, "--single-file", "-f", "in", "single", status=1).stderr
