"""--report, and what it shares with --stats and the summary."""

import json
import math
import os
import random
import re
import socket
import subprocess
from collections import Counter
from datetime import datetime, timezone
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import TreeBuilder

import pytest
from harness import MPWC, TINY, fails, messages, parts, prose, run, write

SHOWN = 25
TAGS = "html head meta title style body h1 h2 p pre bdi kbd i dl div dt dd ul li span table thead tbody tr th td figure details summary footer svg rect line text path circle"


class Page(HTMLParser):
    """Checks that the page is well nested, and holds nothing that runs or loads."""

    def __init__(self, path="r.html"):
        super().__init__()
        self.builder, self.open = TreeBuilder(), []
        source = Path(path).read_bytes().decode()
        assert not re.search("[\0-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]", source)
        self.feed(source)
        assert not self.open
        self.root = self.builder.close()
        assert not re.search(r"url\(|@import", self.root.find("head/style").text)

    def handle_starttag(self, tag, attributes):
        assert tag in TAGS.split()
        assert not any(re.match("on|src|href", name) or re.search(r"\b(nan|inf)\b", value) for name, value in attributes)
        self.builder.start(tag, dict(attributes))
        self.open.append(tag)
        if tag == "meta":
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.builder.end(tag)

    def handle_data(self, data):
        if self.open:
            self.builder.data(data)

    def texts(self, path):
        return ["".join(found.itertext()) for found in self.root.iterfind(".//" + path)]

    def text(self, id):
        return self.texts(f"*[@id='{id}']")[0]

    def facts(self, id):
        return dict(zip(self.texts(f"*[@id='{id}']/div/dt"), self.texts(f"*[@id='{id}']/div/dd")))

    def rows(self, id):
        rows = self.root.iterfind(f".//*[@id='{id}']/tbody/tr")
        return [["".join(cell.itertext()) for cell in row] for row in rows]

    def commonest(self):
        return [(*row[1:-3], number(row[-3])) for row in self.rows("commonest")]

    def stretches(self):
        ends = lambda cell: [number(cell.split("–")[i]) for i in (0, -1)]
        return [(*ends(places), *ends(counts)) for places, counts in self.rows("points")]


def number(text):
    return int(text.replace(",", ""))


def report(*args, **options):
    run("--report", "r.html", *args, **options)
    return Page()


def ranked(counter):
    """Keys are tuples of text."""
    return sorted(((*key, n) for key, n in counter.items()), key=lambda row: (-row[-1], row))


def check_curve(page, rows, whole=True):
    """Each stretch ends on the true curve, is nearly level, and follows the one before."""
    done = 0
    for first, last, first_count, last_count in page.stretches():
        assert first == done + 1 and first_count <= last_count * 1.02
        assert (first_count, last_count) == (rows[first - 1][-1], rows[last - 1][-1])
        done = last
    assert done == len(rows) or (not whole and rows[done][-1] <= rows[-1][-1] * 1.02)


TEXT = prose(1, 60000, 3000)


@pytest.mark.parametrize(
    "ranks, options",
    [(0, ""), (3, "-r2"), (3, "--sort word"), (2, "--sort count --format csv"), (0, "-k3"), (3, "-k3 --min-count 900"), (2, "--min-count 5 -r7")],
)
def test_it_shows_all_that_was_counted(ranks, options):
    page = report(*options.split(), write("in", TEXT), "out", ranks=ranks, env={"MPWC_SIZES": "table=9000,sorter=20000"})
    rows = ranked(Counter((word,) for word in TEXT.decode().split()))
    assert page.commonest() == rows[:SHOWN]
    check_curve(page, rows)
    assert page.facts("totals").items() >= {"words": "60,000", "distinct words": f"{len(rows):,}", "ranks": str(ranks or 1)}.items()
    assert float(page.rows("commonest")[0][3][:-1]) == pytest.approx(rows[0][1] / 600, abs=0.05)
    assert ("--top" in page.text("coverage"), "--min-count" in page.text("coverage")) == ("-k" in options, "--min" in options)
    assert f"The count is 1 for {sum(row[1] == 1 for row in rows)} of" in "".join(page.texts("p"))


def test_the_picture_agrees_with_its_axes():
    page = report("-", "-", input=b"a " * 1000 + b"b c " * 100 + b" ".join(b"%d" % i for i in range(97)))
    labels = {(text.text, text.get("x"), text.get("y")) for text in page.root.iter("text")}
    assert {("1", "0.00%", "100%"), ("100", "100.00%", "100%"), ("1k", "-10", "0.00%"), ("1", "-10", "100.00%")} <= labels
    drawn = [float(x) for x in re.findall(r"[\d.]+", page.root.find(".//path").get("d"))]
    points = (1, 1000), (2, 100), (3, 100), (4, 1), (100, 1)
    assert drawn == pytest.approx([z for x, y in points for z in (50 * math.log10(x), 100 - 100 * math.log10(y) / 3)], abs=0.01)


@pytest.mark.parametrize("ranks, options", [(0, ""), (3, "-k1"), (2, "--sort count")])
@pytest.mark.parametrize("stem", ["", "x" * 9, "é" * 300])
def test_ties_and_groups(ranks, options, stem):
    rng = random.Random(ranks)
    pairs = [(rng.choice("abc") + stem, f"{stem[:9]}{rng.randrange(2000)}") for _ in range(600)]
    write("in", "".join(json.dumps({"g": g, "t": t}) + "\n" for g, t in pairs).encode())
    page = report("--json-field=t", "--by=g", *options.split(), "in", "out", ranks=ranks, env={"MPWC_SIZES": TINY})
    rows = ranked(Counter(pairs))
    assert page.commonest() == [(g[:100] + "…" * (len(g) > 100), t, n) for g, t, n in rows[:SHOWN]]
    check_curve(page, rows)
    assert "--by" in page.text("coverage")
    page = report("--json-field=t", *options.split(), "in", "-", ranks=ranks)
    assert page.commonest() == ranked(Counter((t,) for _, t in pairs))[:SHOWN]


@pytest.mark.parametrize("cut", ["--top=10", "--top=300", "--min-count=4"])
@pytest.mark.parametrize("ranks, sketch", [(0, 200), (3, 20000), (2, 2000000)])
def test_it_stops_at_the_cut_where_rare_ngrams_are_not_counted(cut, ranks, sketch):
    page = report("-n2", cut, write("in", TEXT), "out", ranks=ranks, env={"MPWC_SIZES": f"sketch={sketch}"})
    lines = [line.split() for line in TEXT.decode().splitlines()]
    rows = ranked(Counter((f"{a} {b}",) for words in lines for a, b in zip(words, words[1:])))
    rows = rows[: int(cut[6:])] if "top" in cut else [row for row in rows if row[1] >= 4]
    assert [(re.sub("…$", "", word), n) for word, n in page.commonest()] == [(word[:100], n) for word, n in rows[:SHOWN]]
    check_curve(page, rows, whole=cut != "--top=300")
    assert "only what passes " + cut.split("=")[0] in page.text("coverage")
    assert page.facts("totals")["distinct n-grams"] == "not counted"


def test_counts_of_any_size():
    rng = random.Random(2)
    counts = Counter({(f"w{i}",): rng.getrandbits(rng.randint(1, 64)) | 1 for i in range(3000)})
    page = report("--merge", write("in", "".join(f"{w}\t{n}\n" for (w,), n in counts.items()).encode()), "out", ranks=3)
    assert page.commonest() == ranked(counts)[:SHOWN]
    check_curve(page, ranked(counts))


def test_it_says_that_a_merged_result_was_cut():
    run("-k2", "-", "cut", input=b"a b c")
    assert "had been cut" in report("--merge", "cut", "-").text("coverage")


@pytest.mark.parametrize(
    "options, summed, remarks",
    [("-n2", "3 n-grams", []), ("--once-per=line", "5 word-document pairs", ["--once-per"]), ("-n1-2", "8 n-grams", ["all lengths"]), ("--only=list", "2 words", ["--only"])],
)
def test_it_says_what_was_counted_after_a_merge_too(options, summed, remarks):
    write("list", b"a")
    for args in [options, write("in", b"a b c\na b"), "out"], ["--merge", "out", "-"]:
        assert f" B, {summed}, " in run("--report=r.html", *args).stderr.decode()
        n, unit = summed.split(" ", 1)
        assert Page().facts("totals")[unit] == n
        assert [r for r in ("--once-per", "all lengths", "--only") if r in Page().text("coverage")] == remarks


def test_it_says_that_shares_leave_out_stop_words():
    page = report("--stopwords", write("list", b"a"), "-", "-", input=b"a a a b")
    assert page.rows("commonest")[0][3] == "100%" and "--stopwords" in page.text("coverage")


def test_an_empty_result():
    page = report(write("in", b""), "out", ranks=2)
    assert page.commonest() == page.stretches() == [] and page.facts("totals")["words"] == "0"
    assert len(page.rows("ranks")) == 2


def test_text_stays_text():
    shown = {
        b"<script>alert(1)</script>": "<script>alert(1)</script>",
        b"</bdi>&amp;<!--\"'": "</bdi>&amp;<!--\"'",
        b"a\0\x1b\xff": "aU+0000U+001B\\xff",
        "\u202eab\u200b\u2066\x85".encode(): "U+202EabU+200BU+2066U+0085",
        "می\u200cروم".encode(): "می\u200cروم",
        "😀".encode() * 100: "😀" * 100,
        "😀".encode() * 99999: "😀" * 100 + "…",
    }
    name = os.fsdecode(b"<img src=x> '\\\n\xe9" + "\u202e$(x)".encode())
    args = ["--report", "r.html", "--by=file", "--stats=s", str(write(name, b" ".join(shown))), "-"]
    said = messages(run(*args).stderr)
    page = Page()
    assert page.commonest() == [("<img src=x> '\\U+000A\\xe9U+202E$(x)", shown[word], 1) for word in sorted(shown)]
    assert page.texts("*[@id='notes']/li") == [note.removeprefix("mpwc: note: ") for note in said[1:]] != []
    again = subprocess.run(["bash", "-c", "printf '%s\\0' " + page.text("command")], stdout=-1, check=True)
    assert again.stdout.split(b"\0")[1:-1] == [os.fsencode(arg) for arg in args]
    assert json.loads(Path("s").read_bytes())["command"] == [MPWC[-1], *(a.replace("\udce9", "\ufffd") for a in args)]


def test_a_quiet_job_still_has_its_notes():
    result = run("-q", "--report=r.html", write("in", b"caf\xe9"), "out")
    assert result.stderr == b"" and "not UTF-8" in Page().text("notes")


def test_it_records_the_setting_as_stats_do():
    before = int(datetime.now(timezone.utc).timestamp())
    page = report("--stats=s", write("in", TEXT), "out", ranks=3, env={"MPWC_KERNEL": "portable"})
    stats = json.loads(Path("s").read_text())
    version, mpi = re.match(r"mpwc (\S+)\nmpi: (\w+)", run("--version").stdout.decode()).groups()
    assert (stats["version"], stats["kernel"]) == (version, "portable") and (mpi in stats["mpi"] or mpi == "other")
    assert before <= datetime.strptime(stats["started"], "%Y-%m-%dT%H:%M:%S%z").timestamp() <= Path("s").stat().st_mtime + 1
    assert list(page.facts("setting").values()) == [stats[key] for key in ("version", "kernel", "mpi", "started")]
    assert [rank["host"] for rank in stats["ranks"]] == [row[1] for row in page.rows("ranks")] == [socket.gethostname()] * 3
    phases = [f"{phase}_seconds" for phase in ("plan", "count", "shuffle", "write", "wait")]
    longest = max(sum(rank[phase] for phase in phases) for rank in stats["ranks"])
    widths = [float(rect.get("width")[:-1]) for rect in page.root.iterfind(".//*[@id='ranks']//rect")]
    assert widths == pytest.approx([100 * rank[p] / longest for rank in stats["ranks"] for p in phases], abs=0.05)


def test_it_replaces_only_an_untouched_report():
    write("in", b"a")
    report("in", "-")
    assert report("-", "-", input=b"b").commonest() == [("b", 1)]
    page = Path("r.html").read_bytes()
    for mine in b"<!DOCTYPE html>\n<p>Mine", page.replace(b"<h1>", b"<h1>Week 3: "), page.replace(b"<h1>Word", b"<h1>Verb"), page + b"more", page * 2:
        fails("--report", write("mine", mine), "in", saying=["mine", "so it is kept"], ranks=2 * (mine == page * 2))
        assert Path("mine").read_bytes() == mine
    fails("--report=r.html", "r.html", saying="the job reads this file")
    fails("--stats=r.html", "in", saying="so it is kept")
    fails("--report=r.html", "missing", saying="missing")
    assert Path("r.html").read_bytes() == page


def test_where_it_cannot_go():
    write("in", b"a")
    fails("--report=out/r.html", "in", saying="OUTPUT")
    fails("--report=missing/r.html", "in", saying="cannot write the --report")
    fails("--report=r", "--stats=./r", "in", saying="the --stats go there")
    fails("--report=-", "--stats=/dev/stdout", "in", saying="the --stats go there")
    assert b"the counts go there" in run("--report=-", "in", "-", status=1).stderr
    write("r.html", run("--report=-", "in", "out").stdout)
    assert Page().commonest() == [("a", 1)] and parts() == [b"a\t1\n"]
