"""The commands that mpwc is timed beside. Each writes word, tab and count to one file."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import inputs

SPLIT = r"string_split(replace(replace(line, chr(9), ' '), chr(12), ' '), ' ')"
TOKENS = f"list_filter({SPLIT}, lambda w: w <> '')"
BY_COUNT = "n DESC, word"


def find_duckdb() -> str:
    """Debian has no package of it; conda-forge does."""
    prefix = inputs.corpora() / "duckdb"
    if found := shutil.which("duckdb") or shutil.which("duckdb", path=prefix / "bin"):
        return found
    if not shutil.which("micromamba"):
        sys.exit("bench: put DuckDB's `duckdb` on the PATH, or `micromamba` to install it with")
    subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "duckdb-cli"], check=True)
    return str(prefix / "bin/duckdb")


def text_source(path: Path, options: str = "") -> str:
    """For UTF-8 with LF line ends and no byte 01, as the benchmark's inputs are."""
    return (
        f"read_csv('{path}', columns = {{'line': 'VARCHAR'}}, delim = '\x01', quote = '', escape = '',"
        f" header = false, auto_detect = false, max_line_size = 16000000{options})"
    )


def json_source(directory: Path) -> str:
    return (
        "(SELECT replace(text, chr(10), ' ') AS line"
        f" FROM read_ndjson('{directory}/*', columns = {{'text': 'VARCHAR'}}))"
    )


def duckdb(
    source: str,
    output: Path,
    words: str = SPLIT,
    where: str = "true",
    total: str = "count(*)",
    tail: str = "ORDER BY word",
    columns: str = "",
    format: str = "",
) -> list[str]:
    query = (
        f"SELECT word, {total} AS n FROM (SELECT unnest({words}) AS word{columns} FROM {source})"
        f" WHERE word <> '' AND {where} GROUP BY word {tail}"
    )
    target = f"'{output}' (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '', ESCAPE ''{format})"
    return [find_duckdb(), "-c", f"SET threads = 2; COPY ({query}) TO {target}"]


def shell(line: str) -> list[str]:
    return ["sh", "-c", line]


def coreutils(path: Path, output: Path, reader: str = "", before: str = "", after: str = "") -> list[str]:
    """The classic pipeline, with whatever an option needs before and after it."""
    source, target = shlex.quote(str(path)), shlex.quote(str(output))
    split = r"tr -s ' \t\r\f' '\n'"
    steps = [f"{reader} {source}", before, split] if reader else [f"<{source} {before or split}", before and split]
    steps += ["sort", "uniq -c", after]
    return shell(f"export LC_ALL=C; {' | '.join(filter(None, steps))} >{target}")
