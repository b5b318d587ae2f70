"""Times mpwc beside its peers, checks that they agree, and prints Markdown tables."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import inputs
from archives import archives
from engine import memory, ranks, scaling, uneven
from formats import formats
from groups import groups
from headline import headline
from matrix import matrix
from options import options
from parquet import parquet
from prefilter import prefilter
from record_formats import records
from runner import Runner
from spans import spans

SUITES: dict[str, Callable[[Runner], None]] = {
    suite.__name__: suite
    for suite in [headline, options, matrix, ranks, uneven, memory, scaling]
    + [formats, archives, parquet, records, spans, prefilter, groups]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", default="headline", choices=SUITES)
    peer = dict(action="append", default=[], metavar="'NAME=COMMAND {input} {output}'")
    parser.add_argument("--peer", **peer, help="another program to time, whose lines must agree")
    parser.add_argument("--inexact-peer", **peer, help="the same, for one with other word rules")
    parser.add_argument("--inputs", nargs="+", metavar="NAME", help="for headline and options; see inputs.py")
    parser.add_argument("--sizes", nargs="+", default=["1M", "250M"], choices=inputs.SIZES, help="for matrix")
    parser.add_argument("--baseline", type=lambda name: Path(name).resolve(), metavar="PROGRAM", help="another mpwc to compare with")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the rows that hold TEXT")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--chart", type=lambda name: Path(name).resolve(), metavar="FILE.svg")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        os.chdir(scratch)
        SUITES[arguments.suite](Runner(arguments))


if __name__ == "__main__":
    main()
