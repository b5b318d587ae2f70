"""Seeded texts and combinations of options, against the model. SEEDS=N draws more."""

import json
import os
import random
from pathlib import Path

import model
import pytest
from harness import PACK, TINY, counts, parts, run, write

SEEDS = int(os.environ.get("SEEDS", 120))
# Without : and @, on which versions of ICU differ: the model need not have the same as mpwc.
ATOMS = [
    *"a b the The THE whale Whale, it's it\u2019s 3.14 1,000 a.b _ __a -- , . ;".split(),
    *"\xe9 e\u0301 \xc9T\xc9 \u039f\u0394\u039f\u03a3 \u0130 \u1e9e \u041c\u0438\u0440".split(),
    *"End. Why? no! Mr. I\u015eIK I <s> </s> \u3002 a-b-c-d-e-f a-b-c \u2029".split(" "),
    *["soft\xadhy", "\xad", "\xa0", "\0", "\v", "\ufeff", "\U0001f600", "\U00010400"],
    *"\u202f \u3000 \u200b \u200e \u2060 \ufe0f \u200c \u200d \u037e \u0323 \uff9e".split(" "),
    *"\u0645\u06cc \u0631 \u064e \u0d28\u0d4d \u30fc\u30b8\u30e7\u30f3 \u305f\u3063".split(),
    *["\u6211\u4eec\u559c\u6b22\u5927\u6d77", "x" * 15, "y" * 47, "z" * 111, "W" * 239, "q" * 700],
]
BAD = [b"\xe9", b"\xe8", b"\x80", b"\xed\xa0\x80", b"\xf0\x90", b"\xc0\x80"]
GAPS = [b" "] * 8 + [b""] * 4 + [b"\n"] * 3 + [b"\r\n", b"\r", b"\t", b"\f", b"  ", b"\n\n"]
GAPS += [b"\n \t\n", b"\r\n\r\n", b" ", b" "]
PATTERNS = [r"\.", ",", "the", r"^a", r"[0-9]+", r"(?<=l)e\b", r"b$", r"x{3}", "[Tt]he|a[-.]b", " b"]


def text(rng, atoms):
    known = [model.encode(atom) for atom in ATOMS] + BAD
    known = rng.sample(known, rng.randint(3, len(known)))
    data = b"".join(rng.choice(known) + rng.choice(GAPS) for _ in range(atoms))
    return rng.choice([b"", b"", model.BOM]) + data


def json_lines(rng, atoms):
    def record():
        body = text(rng, rng.randint(0, 12)).decode(errors="ignore")
        value = {"text": "decoy", "meta": rng.choice([{"text": body}] * 5 + [{}, {"text": None}, 7])}
        return json.dumps(value, ensure_ascii=rng.random() < 0.5).encode()

    records = [b'{"meta":{"text":"a"}}'] + [record() for _ in range(atoms // 6)]
    return b"".join(line + rng.choice([b"\n", b"\r\n", b"\n\n"]) for line in records)


def draw_rules(rng):
    def maybe(value, otherwise, chance=0.3):
        return value if rng.random() < chance else otherwise

    rules = model.Rules(
        lowercase=maybe(True, False),
        skip=maybe(tuple(rng.sample(PATTERNS, 2)), (), 0.2),
        delimiters=maybe(rng.choice([",", "\v;", "_'"]), ""),
        unicode=maybe(True, False),
        stopwords=maybe("The\r\nwhale, a\n\xc9t\xe9".encode(), b""),
        ngram=maybe(rng.choice([2, 2, 3, 5, 16]), 1, 0.55),
        once_per=maybe(rng.choice(["line", "file"]), "", 0.4),
        replace=maybe(True, False),
        json_field=maybe("meta.text", "", 0.2),
        span=maybe(rng.choice(["sentence", "line", "paragraph", "record"]), "", 0.5),
        markers=maybe(True, False, 0.2),
        only=maybe(text(rng, 3000).removeprefix(model.BOM), None, 0.2),
        lines=maybe(True, False, 0.1),
    )
    rules.least_ngram = maybe(rng.randint(1, rules.ngram), rules.ngram, 0.5)
    if rules.lines:
        rules.delimiters = rules.span = ""
        rules.unicode = rules.markers = False
        rules.ngram = rules.least_ngram = 1
    if rules.span == "sentence" and rules.lowercase:
        rules.skip = ()
    if rules.lowercase or rules.unicode or rules.span == "sentence":
        rules.locale = maybe(rng.choice(["tr", "el", "en-US"]), "")
    write("only", model.BOM + (rules.only or b""))
    write("patterns", "\n".join(rules.skip).encode())
    write("stop", rules.stopwords)
    options = {
        "-i": rules.lowercase,
        "--skip=patterns": rules.skip,
        f"--delimiters={rules.delimiters}": rules.delimiters,
        "--words=unicode": rules.unicode,
        "--stopwords=stop": rules.stopwords,
        "--words=lines": rules.lines,
        f"--locale={rules.locale}": rules.locale,
        f"-n{rules.ngram}": 1 < rules.ngram == rules.least_ngram,
        f"-n{rules.least_ngram}-{rules.ngram}": rules.least_ngram < rules.ngram,
        f"--span={rules.span}": rules.span,
        "--markers": rules.markers,
        "--only=only": rules.only is not None,
        f"--once-per={rules.once_per}": rules.once_per,
        "--invalid-utf8=replace": rules.replace,
        f"--json-field={rules.json_field}": rules.json_field,
    }
    return rules, [option for option, wanted in options.items() if wanted]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_options_compose(seed):
    rng = random.Random(seed)
    rules, args = draw_rules(rng)
    make = json_lines if rules.json_field else text
    files = [make(rng, rng.choice([0, 5, 200, 4000])) for _ in range(rng.randint(1, 4))]
    for i, data in enumerate(files):
        suffix = rng.choice(["", "", "", "", *PACK])
        write(f"input/{i}{suffix}", PACK.get(suffix, bytes)(data))
    ranks = rng.choice([0, 0, 2, 3, 5])
    reducers = rng.choice([1, 2, 3, 7, max(ranks, 1)])
    order = rng.choice(["", "", "word", "count", "top"])
    least, top = rng.choice([1, 1, 1, 2, 5]), rng.choice([1, 10, 300])
    args += [f"-r{reducers}", f"--min-count={least}", "--stats=stats"]
    args += {"": [], "top": [f"-k{top}"]}.get(order, [f"--sort={order}"])
    args += rng.choice([[], [], [], ["--compress=" + rng.choice(["gzip", "zstd", "bzip2", "deflate"])]])
    sizes = rng.choice(["", TINY, "table=1,sorter=30000,outbox=500"])

    run(*args, "input", "out", ranks=ranks, env={"MPWC_SIZES": sizes})

    every = model.count(files, rules)
    kept = {word: n for word, n in every.items() if n >= least}
    assert len(parts()) == reducers
    if not order:
        assert parts() == model.hadoop_parts(kept, reducers)
    elif order == "word":
        assert b"".join(parts()) == model.by_word(kept)
    else:
        assert b"".join(parts()) == model.render(model.ranked(kept)[: top if order == "top" else None])
    stats = json.loads(Path("stats").read_text())
    assert (stats["words"], stats["distinct_words"]) == (sum(every.values()), len(every))
    assert stats["lines"] == sum(len(model.lines_of(f.removeprefix(model.BOM))) for f in files)
    assert stats["bytes"] == sum(file.stat().st_size for file in Path("input").iterdir())


@pytest.mark.parametrize(
    "args, rules",
    [
        ([], model.Rules()),
        (["-n2", "--once-per=line"], model.Rules(ngram=2, once_per="line")),
        (["--once-per=file"], model.Rules(once_per="file")),
    ],
)
def test_a_share_edge_on_every_byte(args, rules):
    data = model.BOM + b"a b\r\na b a b\rb"
    assert counts(*args, write("in", data), ranks=len(data)) == model.count([data], rules)


@pytest.mark.parametrize("size", range(1, 20))
def test_block_and_round_edges_on_every_byte(size):
    data = text(random.Random(size), 60)
    env = {"MPWC_SIZES": f"block={size},outbox={size}"}
    assert counts(write("in", data), ranks=2, env=env) == model.count([data])


def test_every_kernel():
    data = text(random.Random(0), 30000)
    kernels = run("--version").stdout.decode().split("kernels:")[1].splitlines()[0].split()
    assert "portable" in kernels
    for kernel in kernels:
        run("-fr3", write("in", data), "out", env={"MPWC_KERNEL": kernel})
        assert parts() == model.hadoop_parts(model.count([data]), 3)


@pytest.mark.parametrize("io", ["mmap", "read"])
@pytest.mark.parametrize("size", [4096, 1 << 20, 8 << 20, (8 << 20) + 1, (8 << 20) + 4096])
def test_files_that_end_with_a_page_or_a_window(size, io):
    data = ((b"a" * 999 + b" " + b"b" * 200 + b" cc ") * (size // 1200))[: size - 2].ljust(size, b"z")
    assert counts("--io", io, write("in", data)) == model.count([data])
