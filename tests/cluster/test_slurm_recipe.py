"""Runs inside with-slurm: the recipe of docs/recipes.md that needs a cluster."""

import json
import os
from pathlib import Path

import model
from harness import ROOT, parts
from recipes import follow
from test_slurm import COUNTS, corpus  # noqa: F401 (corpus is a fixture)


def test_a_strong_scaling_run():
    os.rename("input", "corpus")
    os.symlink(ROOT / "slurm", "slurm")
    follow("A strong-scaling run on Slurm", "sh")
    seconds = {}
    for nodes in 1, 2, 4:
        assert parts(f"counts-{nodes}") == model.hadoop_parts(COUNTS, 8)
        seconds[2 * nodes] = json.loads(Path(f"stats-{nodes}.json").read_text())["seconds"]
    table = [f"{ranks} ranks: {time:.2f} s, speed-up {seconds[2] / time:.2f}" for ranks, time in seconds.items()]
    assert follow("A strong-scaling run on Slurm", "python").splitlines() == table
