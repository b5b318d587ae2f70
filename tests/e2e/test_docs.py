"""The manual agrees with the program, and what is installed works."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import model
import pytest
from harness import MPWC, ROOT, parts, run, write

pytestmark = pytest.mark.native
OPTIONS = (ROOT / "docs/options.md").read_text()
SAMPLES = [file.read_bytes() for file in (ROOT / "data").iterdir()]


def sh(line, **options):
    # Not the settings of the make that runs the tests.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    result = subprocess.run(["bash", "-euc", line], env=env, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_help_and_the_manual_have_the_same_options():
    in_help = re.findall(r"^  (?:(-\w), |    )(--[\w-]+(?: \S+)?)(?:  |$)", run("--help").stdout.decode(), re.M)
    in_manual = re.findall(r"^\| (?:`(-\w)`, )?`(--[^`]+)` \|", OPTIONS.replace("\\|", "|"), re.M)
    assert sorted(in_help) == sorted(in_manual) and len(in_help) > 30


def test_the_manuals_hadoop_names_are_understood():
    names = re.findall(r"`((?:mapred|wordcount)[\w.]+\w)`", (ROOT / "docs/hadoop.md").read_text())
    assert len(names) > 10
    for name in names:
        value = "GzipCodec" if "codec" in name else "2" if "reduce" in name[9:] or "tasks" in name else "true"
        assert b"note" not in run("-f", f"-D{name}={value}", write("in", b"a"), "out").stderr


def test_the_manuals_examples():
    os.symlink(ROOT / "data", "data")
    lines = re.findall(r"^    (mpwc .*)", OPTIONS.split("## Examples")[1], re.M)
    printed = sh("\n".join([f'mpwc() {{ {MPWC[0]} "$@"; }}', *lines]))
    folded = dict(lowercase=True, unicode=True)
    assert printed.encode() == model.render(model.ranked(model.count(SAMPLES, model.Rules(ngram=2, **folded)))[:10])
    assert parts("frequencies") == [model.render(model.ranked(model.count(SAMPLES, model.Rules(once_per="file", **folded))))]
    assert parts("total") == [model.by_word(model.count(SAMPLES))]


def test_the_readmes_examples():
    for name in ["input", "books"]:
        shutil.copytree(ROOT / "data", name)
    os.symlink(MPWC[0], "mpwc")
    first, second = re.findall(r"^((?:mpirun .*)?\./mpwc .*)", (ROOT / "README.md").read_text(), re.M)[:2]
    sh(first.replace("mpirun", os.environ.get("MPIRUN", "mpirun"), 1))
    assert parts("output") == model.hadoop_parts(model.count(SAMPLES), 16)
    folded = model.count(SAMPLES, model.Rules(lowercase=True, unicode=True))
    assert sh(second).encode() == model.render(model.ranked(folded)[:20])


def check_links(root):
    for page in [root / "README.md", root / "CHANGELOG.md", *root.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
            target = page.parent / (name or page.name)
            assert target.exists(), (page, name)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
            assert anchor in [re.sub(r"[^\w-]", "", x.lower().replace(" ", "-")) for x in headings], (page, name, anchor)


def test_links_lead_somewhere():
    check_links(ROOT)


def test_installing_from_the_tarball_without_a_codec():
    here = Path.cwd()
    sh(f"make -s -C {ROOT} dist TARBALL={here}/mpwc.tar.gz; tar -xf mpwc.tar.gz; mv mpwc-* source")
    make = f"make -s -j4 -C source CFLAGS=-O0 WITHOUT=xz PREFIX={here}/prefix DESTDIR={here}/stage"
    sh(f"{make} install; cp -r stage{here}/prefix .; {make} uninstall; rm -r source")
    assert [path for path in Path("stage").rglob("*") if path.is_file() or path.name == "mpwc"] == []

    sh(f"prefix/bin/mpwc {ROOT}/data out")
    assert parts() == [model.by_word(model.count(SAMPLES))]
    assert "built without xz" in sh("printf '\\xfd7zXZ\\0' | prefix/bin/mpwc - - 2>&1 || true")
    assert sh("prefix/share/mpwc/slurm/wordcount.sbatch --which") == f"{here}/prefix/bin/mpwc\n"
    page = sh("MANWIDTH=200 man --warnings -l prefix/share/man/man1/mpwc.1 2>&1")
    assert page.startswith("MPWC(1)") and "--once-per line|file" in page and "`" not in page and "](" not in page
    assert f"{here}/prefix/share/mpwc/slurm" in page and f"{here}/prefix/share/doc/mpwc" in page
    check_links(Path("prefix/share/doc/mpwc"))
    complete = '. prefix/share/bash-completion/completions/mpwc; _mpwc prefix/bin/mpwc {}; echo "${{COMPREPLY[@]}}"'
    assert sorted(sh(complete.format("--s x")).split()) == "--separator --single-file --skip --sort --span --stats --stopwords".split()
    assert sh(complete.format("'' --sort")) == "word count\n"
    assert sh(complete.format("'' --format")) == "tsv jsonl csv\n"
    table = (ROOT / "src/cli/option_table.c").read_text()
    assert sh(complete.format("-- x")).split() == ["--" + name for name in re.findall(r'^    \{"([\w-]+)"', table, re.M)]
