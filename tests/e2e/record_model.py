"""What the records of JSON, CSV and WET files hold, by Python's own readers."""

import csv
import io
import re
from collections import Counter

csv.field_size_limit(1 << 30)


def strings_at(value, steps):
    """A step is a key, or None for each element."""
    if not steps:
        if isinstance(value, list):
            return [string for element in value for string in strings_at(element, [])]
        return [] if value is None else [value]
    if steps[0] is None:
        return [s for element in value for s in strings_at(element, steps[1:])] if isinstance(value, list) else []
    return strings_at(value.get(steps[0]), steps[1:]) if isinstance(value, dict) else []


def csv_records(text, separator, columns):
    rows = csv.DictReader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    return [[row[column] for column in columns] for row in rows]


def warc(kind, body, **headers):
    fields = {"WARC-Type": kind, **{f"WARC-{name}": value for name, value in headers.items()}, "Content-Length": len(body)}
    return ("WARC/1.0\r\n" + "".join(f"{name}: {value}\r\n" for name, value in fields.items()) + "\r\n").encode() + body + b"\r\n\r\n"


def count(records, ngram=1, once=False):
    """A record is a list of strings."""
    total = Counter()
    for record in records:
        grams = []
        for string in record:
            words = re.findall(rb"[^ \t\n\r\f]+", string.encode())
            grams += [b" ".join(words[i : i + ngram]) for i in range(len(words) - ngram + 1)]
        total.update(set(grams) if once else grams)
    return total
