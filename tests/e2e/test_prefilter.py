"""--top and --min-count of n-grams in two passes. MPWC_SIZES=sketch=N forces those, in N bytes."""

import errno
import os
import random
import subprocess
from pathlib import Path

import model
import pytest
import test_groups
from harness import MPIRUN, PACK, command, counts, fails, fault, messages, notes, parts, piped, prose, run
from harness import stats, take_fault_log, wait_until, write
from test_random import SEEDS, draw_rules, json_lines, text

TEXT = prose(1, 60000)
PAIRS = model.count([TEXT], model.Rules(ngram=2))
FORCED = {"MPWC_SIZES": "sketch=1000000"}


def wanted(every, top=None, least=1):
    return {word: n for word, n in model.ranked(every)[:top] if n >= least}


def times_read(*args, env=FORCED):
    """For a bare job of one file. Returns its counts, and how often it read that file."""

    def job(env):
        found = counts("--stats=stats", *args, env=env | fault("open", 0, first=10**9, log="log"))
        return found, take_fault_log("log")[0]["open", 0]

    opens_of_one_pass = job({})[1]
    found, opens = job(env)
    return found, opens - opens_of_one_pass + 1


@pytest.mark.parametrize("seed", range(SEEDS))
def test_options_compose(seed):
    rng = random.Random(f"prefilter {seed}")
    rules, args = draw_rules(rng)
    while rules.ngram == 1:
        rules, args = draw_rules(rng)
    make = json_lines if rules.json_field else text
    files = [make(rng, rng.choice([5, 200, 4000])) * rng.choice([1, 1, 3]) for _ in range(rng.randint(1, 4))]
    files = [data[:3] + data[3:].replace(b"\n" + model.BOM, b"\n") if rules.json_field else data for data in files]
    for i, data in enumerate(files):
        suffix = rng.choice(["", "", "", "", *PACK])
        write(f"input/{i}{suffix}", PACK.get(suffix, bytes)(data))
    top, least = rng.choice([(1, 1), (10, 1), (300, 1), (10, 3), (None, 2), (None, 3), (None, 20)])
    reducers = rng.choice([1, 3])
    args += [f"-r{reducers}", f"--min-count={least}", "--stats=stats", *[f"-k{top}"] * bool(top), "input"]
    sizes = rng.choice(["", "table=1,sorter=30000,outbox=500,block=61,", "block=200,"]) + f"sketch={rng.choice([1, 40, 2000, 20000, 1000000])}"

    result = run(*args, "out", ranks=rng.choice([0, 0, 2, 3, 5]), env={"MPWC_SIZES": sizes})

    every = model.count(files, rules)
    kept = wanted(every, top, least)
    if top:
        assert b"".join(parts()) == model.render(kept.items())
    else:
        assert parts() == model.hadoop_parts(kept, reducers)
    figures = stats()
    assert (figures["words"], figures["distinct_words"]) == (sum(every.values()), None)
    assert notes(result) == notes(run(*args, "once"))
    assert all(figures[key] == stats()[key] for key in ["files", "bytes", "text_bytes", "lines", "skipped"])


@pytest.mark.parametrize("seed", range(SEEDS // 4))
def test_each_group_is_cut_alike(seed):
    rng = random.Random(seed)
    by, once = rng.choice(["file", "dir", "meta.g"]), rng.choice(["", "", "line", "file"])
    rules = model.Rules(ngram=2, once_per=once, json_field="text" * (by == "meta.g"))
    corpora = test_groups.draw_records(rng) if rules.json_field else test_groups.draw_tree(rng, by)
    top, least = rng.choice([(3, 1), (3, 2), (10**9, 2), (10**9, 5)])
    args = [f"--once-per={once}"] * bool(once) + ["--json-field=text"] * bool(rules.json_field)
    args += ["-n2", f"--by={by}", f"-k{top}", f"--min-count={least}", "--stats=stats", "in", "out"]

    run(*args, ranks=rng.choice([0, 3]), env={"MPWC_SIZES": f"block=500,sketch={rng.choice([500, 1000000])}"})

    every = test_groups.count(corpora, rules)
    assert parts() == [model.render(test_groups.ranked(wanted(every, least=least), top))]
    assert stats()["words"] == sum(every.values())


@pytest.mark.parametrize("ranks", [0, 3])
@pytest.mark.parametrize("args", [["-k10"], ["--min-count=9"], ["-k10", "--once-per=line"]])
def test_rare_ngrams_are_not_shuffled_or_spilled(args, ranks):
    every = model.count([TEXT], model.Rules(ngram=2, once_per="line" * (len(args) - 1)))
    expected = wanted(every, 10) if args[0] == "-k10" else wanted(every, least=9)
    moved = []
    for sizes in ["", ",sketch=1000000"]:
        env = {"MPWC_SIZES": "table=1,sorter=400000,block=10000" + sizes}
        assert counts("-n2", *args, "--stats=stats", write("in", TEXT), ranks=ranks, env=env) == expected
        assert stats()["words"] == sum(every.values())
        moved += [stats()["spilled_bytes"] + stats()["shuffled_bytes"]]
    assert moved[1] < moved[0] / 10


@pytest.mark.native
def test_a_guess_that_holds_takes_two_passes():
    assert times_read("-n2", "-k10", write("input/a", TEXT)) == (wanted(PAIRS, 10), 2)


@pytest.mark.native
@pytest.mark.parametrize("sorter, passes", [(9000000, 1), (2300000, 2)])
def test_costly_ngrams_are_kept_for_the_second_pass_if_they_fit(sorter, passes):
    data = TEXT + (b"a " + b"B" * 70000 + b" c\n") * 3
    every = model.count([data], model.Rules(lowercase=True, ngram=2))
    env = {"MPWC_SIZES": f"sketch=200000,table=1,sorter={sorter}"}
    args = ["-in2", "-k5000", "--min-count=3", write("input/a", data)]
    assert times_read(*args, env=env) == (wanted(every, 5000, 3), passes)
    assert (stats()["words"], stats()["bytes"]) == (sum(every.values()), len(data))


@pytest.mark.native
@pytest.mark.parametrize("copies, passes", [(1, 3), (2, 4)])
def test_a_guess_that_is_too_high_is_lowered(copies, passes):
    """Every n-gram has the same count, so the highest cells are those that several share."""
    data = b"".join(b"a %d\n" % i for i in range(10000)) * copies
    expected = wanted(model.count([data], model.Rules(ngram=2)), 3)
    assert times_read("-n2", "-k3", write("input/a", data)) == (expected, passes)
    assert (stats()["words"], stats()["lines"], stats()["bytes"]) == (10000 * copies, 10000 * copies, len(data))
    assert counts("-n2", "-k3", "input", ranks=3, env=FORCED) == expected


@pytest.mark.parametrize("ranks", [0, 3])
@pytest.mark.parametrize("least", [65535, 65536, 70000, 70001])
def test_counts_beyond_what_a_cell_holds(least, ranks):
    data = b"a b\n" * 70000 + b"c d\n" * 65535 + b"e f\n" * 200000 + b"g h\n" * 65534
    every = model.count([data], model.Rules(ngram=2))
    env = {"MPWC_SIZES": "sketch=100000,block=5000"}
    assert counts("-n2", f"--min-count={least}", write("in", data), ranks=ranks, env=env) == wanted(every, None, least)
    assert counts("-n2", "-k2", "in", ranks=ranks, env=env) == wanted(every, 2)


@pytest.mark.parametrize("width", [1, 300])
def test_a_document_with_more_rare_ngrams_than_are_remembered(width):
    line = b" ".join(b"%0*d" % (width, i) for i in range(4000 if width > 1 else 40000))
    data = (line + b" " + line + b" a b\n") * 2 + b"a b\n"
    args = ["-n2", "--once-per=line", "--min-count=3", "--stats=stats", write("in", data)]
    assert counts(*args, env={"MPWC_SIZES": "sketch=10000000"}) == {b"a b": 3}
    assert stats()["words"] == sum(model.count([data], model.Rules(ngram=2, once_per="line")).values())


def test_notes_count_the_rare_ngrams_too():
    write("input/a", TEXT + "x\xa0y z w\n".encode() + TEXT + b"p\0 q\n")
    write("input/b", b"caf\xe9 noir\n")
    said = messages(run("-n2", "-k3", "input", "out", ranks=2, env=FORCED).stderr)
    assert f" {2 * sum(PAIRS.values()) + 4:,} n-grams, distinct n-grams not counted, " in said[0]
    for note in ["1 distinct n-gram with NUL", "1 distinct n-gram with no-break", "input/b has such bytes"]:
        assert sum(note in message for message in said) == 1


@pytest.mark.parametrize("ranks", [0, 3])
def test_bad_input_is_listed_once(ranks):
    write("input/a.jsonl", b'{"text":"a b c"}\n{bad\n{"other":1}\n' * 50)
    write("input/b.gz", b"not gzip")
    os.symlink("nowhere", "input/c")
    args = ["-n2", "--min-count=2", "--json-field=text", "--keep-going", "--stats=stats", "input"]
    once, twice = run(*args, "once", ranks=ranks), run(*args, "out", ranks=ranks, env=FORCED)
    assert sorted(b"".join(parts()).splitlines()) == [b"a b\t50", b"b c\t50"]
    assert Path("out/_SKIPPED").read_bytes() == Path("once/_SKIPPED").read_bytes()
    assert stats()["skipped"] == 52 and notes(twice) == notes(once)


@pytest.mark.native
def test_a_read_that_fails_only_in_the_first_pass_loses_nothing():
    # Two reads stamp the file, and one gives the sketch some text.
    env = FORCED | fault("read", errno.EIO, first=4, every=0, log="log")
    run("-n2", "--min-count=2", "--keep-going", "--io=read", write("in", TEXT), "out", env=env)
    assert take_fault_log("log")[1] == 1
    assert parts() == [model.by_word(wanted(PAIRS, least=2))] and not Path("out/_SKIPPED").exists()


@pytest.mark.native
@pytest.mark.parametrize(
    "call, rank, name, finding",
    [("task", 0, "in", "every byte of the inputs"), ("text", 0, "in.gz", "the text that was counted")],
)
@pytest.mark.parametrize("in_second_pass", [False, True])
def test_the_audit_sees_a_block_dropped_by_either_pass(call, rank, name, finding, in_second_pass):
    write(name, PACK.get(Path(name).suffix, bytes)(TEXT))
    args, sizes = ["-n2", "--min-count=2", name], {"MPWC_SIZES": "sketch=1000000,block=1000"}
    if not in_second_pass:
        env = sizes | fault(call, "lose", rank, every=0)
        fails(*args, ranks=2, env=env, saying=["the audit failed", finding])
        return
    # How many messages a pass takes varies, so each run strikes a later one, until none is left.
    for first in [2**i for i in range(1, 20)]:
        env = sizes | fault(call, "lose", rank, first=first, log="log")
        done = subprocess.run(command("-f", *args, "out", ranks=2, env=env), capture_output=True, timeout=60)
        if take_fault_log("log")[1] == 0:
            break
        assert done.returncode == 1 and finding in done.stderr.decode()
    assert done.returncode == 0 and first > 2


@pytest.mark.native
def test_the_audit_sees_counts_dropped_by_a_pass_that_is_made_again():
    write("in", b"".join(b"a %d\n" % i for i in range(10000)))
    env = {"MPWC_SIZES": "sketch=1000000,block=1000"} | fault("sizes", "lose", 0, every=0)
    fails("-n2", "-k3", "in", ranks=2, env=env, saying="that the reducers summed")


def change_between_passes(change):
    """The job is held as it reads the last file for the first time."""
    files = [TEXT[:100000], b"", b"x y " * 200000]
    for name, data in zip("abc", files):
        write(f"input/{name}", data)
    args = ["-n2", "--min-count=2", "--io=mmap", "input", "out"]
    job = subprocess.Popen(command(*args, env=FORCED | fault("map", "hold")), stderr=subprocess.PIPE)
    wait_until(Path("held").exists)
    change()
    os.remove("held")
    said = messages(job.communicate(timeout=30)[1])
    return job.returncode, said, files


def append(path, data):
    with open(path, "ab") as file:
        file.write(data)


@pytest.mark.native
@pytest.mark.parametrize("name", ["input/a", "input/b"])
def test_a_file_that_grows_is_counted_as_it_was_listed(name):
    status, _, files = change_between_passes(lambda: append(name, b" new words\n" * 9))
    assert status == 0 and parts() == [model.by_word(wanted(model.count(files, model.Rules(ngram=2)), least=2))]


@pytest.mark.native
def test_a_file_that_is_replaced_is_refused():
    status, [said], _ = change_between_passes(lambda: os.replace(write("new", TEXT), "input/a"))
    assert status == 1 and "input/a: it was replaced" in said and not Path("out").exists()


@pytest.mark.parametrize("name", ["-", "pipe"])
def test_a_pipe_is_read_once(name):
    if name == "pipe":
        piped(TEXT)
    found = counts("-n2", "-k10", "--stats=stats", write("in", TEXT), name, input=TEXT * (name == "-"), env=FORCED)
    assert found == wanted(PAIRS + PAIRS, 10) and stats()["distinct_words"] == len(PAIRS)


@pytest.mark.parametrize("ranks", [0, 2])
@pytest.mark.parametrize("args", [["-k3"], ["--min-count=2"], ["-ik3"]])
def test_the_sketch_is_abandoned_for_repetitive_text(args, ranks):
    """The odd lines are shuffled, which shows that nothing was screened."""
    data = b"a b c d e f g h i\n" * 1500000 + b"".join(b"odd %d\n" % i for i in range(9999)) + b"y z\n" * 1500001
    found = counts("-n2", *args, "--stats=stats", write("in", data), ranks=ranks)
    pairs = {b"%c %c" % (c, c + 1): 1500000 for c in b"abcdefgh"} | {b"y z": 1500001}
    assert found == wanted(pairs, None if "--min-count=2" in args else 3)
    assert (stats()["words"], stats()["bytes"]) == (sum(pairs.values()) + 9999, len(data))
    assert stats()["shuffled_bytes"] > 10000 or not ranks


def test_large_input_reports_the_same_at_any_ranks_and_budgets():
    """Twelve ranks have too little text each for two passes."""
    copies = 9 * 2**20 // len(TEXT) + 1
    args = ["-n2", "-k10", "--stats=stats", write("in", TEXT * copies), "-"]
    unlike = [*MPIRUN, "-np", "1", *command("-S32M", *args), ":", "-np", "2", *command("-S1G", *args)]
    for line in [command(*args), command(*args, ranks=12), unlike]:
        done = subprocess.run(line, capture_output=True, check=True, timeout=120)
        assert done.stdout == model.render((word, n * copies) for word, n in wanted(PAIRS, 10).items())
        assert (stats()["words"], stats()["distinct_words"]) == (sum(PAIRS.values()) * copies, None)
        assert " n-grams, distinct n-grams not counted, " in messages(done.stderr)[0]
