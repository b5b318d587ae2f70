"""A gigabyte of text as Parquet, beside DuckDB."""

import subprocess
from pathlib import Path

import inputs
import peers
from runner import ROOT, Runner, mpwc, peak, ratio, row, table


def get(codec: str, files: int) -> Path:
    """A directory of files with row groups of about 16 MB."""
    path = inputs.corpora() / "made" / f"1G-gcide-{files}.{codec}.parquet"
    if not path.exists():
        records = f"read_ndjson('{inputs.get('gcide.jsonl@1G')}/*')"
        unfinished = path.with_suffix(".unfinished")
        unfinished.mkdir(exist_ok=True)
        form = f"(COMPRESSION {codec}, ROW_GROUP_SIZE 12288)"
        copies = (f"COPY (FROM rows WHERE id % {files} = {i}) TO '{unfinished}/{i}.parquet' {form};" for i in range(files))
        subprocess.run([inputs.find_duckdb(), "-c", f"CREATE TABLE rows AS FROM {records}; {''.join(copies)}"], check=True)
        unfinished.rename(path)
    return path


def parquet(runner: Runner) -> None:
    subprocess.run(["make", "-sC", ROOT, "parquet"], check=True)
    table("Parquet, 2 ranks", "Files", "Seconds", "DuckDB, 2 threads", "mpwc is", "Peak MiB a rank")
    for codec in ["snappy", "zstd"]:
        for files in [1, 16]:
            if runner.arguments.only not in f"{codec} {files}":
                continue
            path, output = get(codec, files), Path("duckdb")
            source = f"(SELECT replace(text, chr(10), ' ') AS line FROM read_parquet('{path}/*'))"
            commands = {"mpwc": mpwc(2, "--column=text", path), "peer": (peers.duckdb(source, output), output)}
            ours, theirs = runner.time(path, commands, tuple(commands)).values()
            row(codec, files, ours, theirs, ratio(theirs, ours), peak(2, "--column=text", path))
