"""The Linux tree in archives, beside the same text without them."""

import subprocess
from pathlib import Path

import inputs
import timing
from runner import Runner, mpwc, ratio, row, table

RECIPES = {
    "linux.tar": "tar -cf - linux",
    "linux.tar.zst": "tar -cf - linux | zstd -q",
    "linux.txt.zst": "zstd -qc linux.txt",
}


def get(name: str) -> Path:
    if name not in RECIPES:
        return inputs.get(name)
    path = inputs.corpora() / "made" / name
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        unfinished = path.with_name("unfinished-" + name)
        with open(unfinished, "wb") as file:
            subprocess.run(["bash", "-o", "pipefail", "-c", RECIPES[name]], cwd=inputs.corpora(), stdout=file, check=True)
        unfinished.rename(path)
    return path


def archives(runner: Runner) -> None:
    table("Archive", "Seconds on 2 ranks", "Yardstick", "Its seconds", "The archive takes")
    for archive, yardstick in [("linux.tar", "linux"), ("linux.tar.zst", "linux.txt.zst")]:
        commands = {name: mpwc(2, get(name), name=name) for name in (archive, yardstick)}
        timing.cache(get(yardstick))
        ours, theirs = runner.time(get(archive), commands, ()).values()
        row(archive, ours, yardstick, theirs, ratio(ours, theirs))
