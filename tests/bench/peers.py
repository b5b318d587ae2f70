"""The commands that mpwc is timed beside. Each writes word, tab and count to one file."""

from pathlib import Path

from inputs import find_duckdb

SPLIT = r"string_split(replace(replace(line, chr(9), ' '), chr(12), ' '), ' ')"


def text_source(path: Path) -> str:
    """For UTF-8 with LF line ends and no byte 01, as the benchmark's inputs are."""
    return (
        f"read_csv('{path}', columns = {{'line': 'VARCHAR'}}, delim = '\x01', quote = '', escape = '',"
        " header = false, auto_detect = false, max_line_size = 16000000)"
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
