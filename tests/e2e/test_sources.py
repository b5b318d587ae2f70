"""Seeded options on every kind of source, with and without --by. SEEDS=N draws more."""

import csv
import io
import json
import os
import random
from collections import defaultdict
from dataclasses import replace

import model
import pytest
import test_groups
from harness import PACK, TINY, parts, run, write
from record_model import warc
from test_archives import tar, zip_
from test_random import draw_rules, text

SEEDS = int(os.environ.get("SEEDS", 60))
GROUPS = ["", "a", "A", "a b", "a\tb", "\xe9", "g" * 100]


def as_json(rng, records):
    values = [{"t": first.decode(), "g": group, "u": [second.decode()]} for group, (first, second) in records]
    return rng.choice([json.dumps(values, indent=1), "\n".join(map(json.dumps, values))]).encode()


def as_csv(rng, records):
    table = io.StringIO()
    rows = [[first.decode(), group, second.decode(), "-"] for group, (first, second) in records]
    csv.writer(table, delimiter=rng.choice(",;")).writerows([["t", "g", "u", "other"], *rows])
    return table.getvalue().encode()


def as_wet(_, records):
    return b"".join(warc("conversion", page, G=group) for group, (page,) in records)


# How to write a file, the strings in a record, the options that read them, and the field of groups.
FORMATS = {
    "json": (as_json, 2, ["--json-field=t", "--json-field=u[]"], "g"),
    "csv": (as_csv, 2, ["--column=t", "--column=u"], "g"),
    "wet": (as_wet, 1, [], "WARC-G"),
}


def draw_records(rng, strings):
    def string():
        return text(rng, rng.choice([1, 3, 25])).decode(errors="ignore").replace("\0", "").encode()

    return [(rng.choice(GROUPS), [string() for _ in range(strings)]) for _ in range(rng.choice([1, 4, 60]))]


class Store:
    """Puts files in a directory, in archives or on standard input."""

    def __init__(self):
        self.stdin, self.members = None, {tar: {}, zip_: {}}
        os.mkdir("in")

    def put(self, rng, name, data):
        """Returns the file's groups for --by file and --by dir."""
        place = rng.choice(["directory"] * 3 + [tar, zip_] + ["-"] * (self.stdin is None))
        suffix = rng.choice(["", "", *PACK])
        if place == "-":
            self.stdin = data
            return {"file": "-", "dir": "."}
        folder, packed = rng.choice("xy"), PACK.get(suffix, bytes)(data)
        if place == "directory":
            return {"file": str(write(f"in/{folder}/{name}{suffix}", packed)), "dir": f"in/{folder}"}
        self.members[place][f"{folder}/{name}{suffix}"] = packed
        return {"file": f"{self.path_of(place)}/{folder}/{name}{suffix}", "dir": self.path_of(place)}

    @staticmethod
    def path_of(archiver):
        return "in/all.tar" if archiver is tar else "in/all.zip"

    def close(self):
        """Returns the INPUTs."""
        for archiver, members in self.members.items():
            if members:
                write(self.path_of(archiver), archiver(members))
        return ["in"] * bool(os.listdir("in")) + ["-"] * (self.stdin is not None)


def draw_corpora(rng, kinds, by, store):
    """Returns each group's files, as the model takes them."""
    corpora = defaultdict(list)
    for i in range(rng.randint(1, 5)):
        kind = rng.choice(kinds)
        if kind == "plain":
            data = text(rng, rng.choice([0, 5, 100, 1000]))
            corpora[store.put(rng, i, data).get(by)].append(data)
            continue
        make, strings, _, field = FORMATS[kind]
        records = draw_records(rng, strings)
        group_of_file = store.put(rng, i, make(rng, records)).get(by)
        shares = defaultdict(list)
        for group, record in records:
            shares[group if by == field else group_of_file].append(record)
        for group, share in shares.items():
            corpora[group].append(share)
    return corpora


@pytest.mark.parametrize("seed", range(SEEDS))
def test_options_compose(seed):
    rng = random.Random(f"sources {seed}")
    rules, args = draw_rules(rng)
    rules, args = replace(rules, json_field=""), [arg for arg in args if not arg.startswith("--json-field")]
    kinds = rng.choice([["plain"], ["json"], ["csv"], ["wet"], ["wet", "plain"]])
    _, _, reading, field = FORMATS.get(kinds[-1], (None, None, [], None))
    by, store = rng.choice([None, "file", "dir", field, field]), Store()
    corpora = draw_corpora(rng, kinds, by, store)
    args += [*reading, *[f"--by={by}"] * bool(by), *store.close()]
    counts = test_groups.count(corpora, rules) if by else model.count(corpora[None], rules)

    def job(*args, **options):
        sizes = rng.choice(["", TINY, "block=7,sketch=2000", "table=1,block=300,sketch=500000"])
        run(*args, ranks=rng.choice([0, 0, 2, 3]), env={"MPWC_SIZES": sizes}, **options)

    top, least = rng.choice([(None, 1), (None, 1), (None, 2), (3, 1), (40, 2)])
    shape = ["--sort=count", f"--min-count={least}", *[f"-k{top}"] * bool(top), f"-r{rng.choice([1, 3])}"]
    if rng.random() < 0.2:
        job(*args, "first", input=store.stdin)
        job("--merge", *shape, "first", "first", "out")
        counts += counts
    else:
        job(*args, *shape, "out", input=store.stdin)
    kept = {key: n for key, n in counts.items() if n >= least}
    assert b"".join(parts()) == model.render(test_groups.ranked(kept, top) if by else model.ranked(kept)[:top])
