"""Each case holds an input and the part files that Hadoop 3.4.2 wrote for it.

`reducers` is their number. `args`, if there, has the arguments before OUTPUT, one a line; otherwise
the only one is `input`. Cases named v2-* ran the mapper of the tutorial's WordCount v2.
"""

from pathlib import Path

import model
import pytest
from harness import CASES, parts, run

NAMES = sorted(case.name for case in CASES.iterdir() if case.is_dir())


def expected(name):
    return [part.read_bytes() for part in sorted((CASES / name / "expected").iterdir())]


def check(name, ranks):
    case = CASES / name
    args = (case / "args").read_text().splitlines() if (case / "args").exists() else ["input"]
    if name.startswith("invalid-"):
        args += ["--invalid-utf8", "replace"]
    reducers = (case / "reducers").read_text().strip()
    run(f"-Dmapreduce.job.reduces={reducers}", *args, Path("out").resolve(), ranks=ranks, cwd=case)
    assert parts() == expected(name)


@pytest.mark.parametrize("name", NAMES)
def test_bare(name):
    check(name, 0)


@pytest.mark.parametrize("ranks", [1, 3, 16])
@pytest.mark.parametrize("name", NAMES)
def test_launched(name, ranks):
    check(name, ranks)


@pytest.mark.parametrize(
    "name", ["bom", "partition-3", "line-endings", "invalid-utf8", "invalid-surrogates", "v2-lowercase"]
)
def test_the_model_agrees_with_hadoop(name):
    files = [file.read_bytes() for file in (CASES / name / "input").iterdir()]
    rules = model.Rules(replace=name.startswith("invalid-"), lowercase=name.startswith("v2-"))
    assert model.hadoop_parts(model.count(files, rules), len(expected(name))) == expected(name)
