"""Runs the code of docs/recipes.md as it stands on the page."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import MPWC, ROOT

SECTIONS = dict(section.split("\n", 1) for section in (ROOT / "docs/recipes.md").read_text().split("\n## ")[1:])
INTERPRETERS = {
    "sh": ["bash", "-euo", "pipefail"],
    "python": [sys.executable],
    "r": ["Rscript"],
    "sql": [str(Path.home() / ".cache/mpwc/duckdb/bin/duckdb"), "-bail", "-f"],
}


def follow(heading, language, then=""):
    """Runs a recipe's blocks in one language, and more code after them. Returns what that prints."""
    blocks = re.findall(f"^```{language}\n(.*?)^```", SECTIONS[heading], re.M | re.S)
    assert blocks
    program = INTERPRETERS[language]
    if not shutil.which(program[0]) and not os.environ.get("CI"):
        pytest.skip(f"no {Path(program[0]).name}: run tests/install-deps test")
    setup = f'mpwc() {{ {shlex.join(MPWC)} "$@"; }}\n' * (language == "sh")
    Path("recipe").write_text(setup + "".join(blocks) + then, encoding="utf-8")
    result = subprocess.run([*program, "recipe"], capture_output=True, env=os.environ | {"LC_ALL": "C.UTF-8"}, timeout=120)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout.decode()
