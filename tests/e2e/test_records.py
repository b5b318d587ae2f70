"""JSON in all its layouts, CSV as spreadsheets save it, and WET."""

import csv
import gzip
import io
import json
import random
from collections import Counter

import pytest
from harness import TINY, counts, fails, messages, parts, run, skipped, write, zstd
from record_model import count, csv_records, strings_at, warc

BITS = ["a", "b", "word", "é", "中", "😀", " ", " ", " ", "\n", "\r\n", "\t", '"', ",", ";", "\\", "{", "]", "x" * 40]
SMALL = {"MPWC_SIZES": TINY}
SHARED = {"MPWC_SIZES": "block=4099"}
OPTIONS = [([], {}), (["--once-per=line"], {"once": True}), (["-n2"], {"ngram": 2})]


def words(text):
    return Counter(text.encode().split())


def phrase(rng):
    return "".join(rng.choices(BITS, k=rng.randrange(12)))


def chat(rng):
    record = {
        "messages": [{"role": "user", "content": rng.choice([phrase(rng), None, [phrase(rng)]])} for _ in range(rng.randrange(4))],
        "a.b": phrase(rng),
        "a": {"b": phrase(rng), "tags": [phrase(rng), None, phrase(rng)]},
        "other": [1.5, True, {"content": phrase(rng)}],
    }
    return dict(rng.sample(sorted(record.items()), rng.randint(1, 4)))


def among(records, indent):
    values = (value for i in range(0, len(records), 5) for value in (records[i : i + 4], records[i + 4]))
    return "{}\n" + "".join(json.dumps(value, indent=indent) + "\n" for value in values)


LAYOUTS = {
    "lines": lambda records: "".join(json.dumps(record) + "\n" for record in records),
    "joined": lambda records: "".join(f"\ufeff{json.dumps(record)}\r\n\0\0" for record in records),
    "indented": lambda records: "{}\n" + "\n".join(json.dumps(record, indent=2) for record in records),
    "abutting": lambda records: "".join(json.dumps(record, indent=0, ensure_ascii=False) for record in records),
    "array": lambda records: json.dumps(records, ensure_ascii=False),
    "indented array": lambda records: "\ufeff" + json.dumps(records, indent="\t").replace("\n", "\r\n"),
    "arrays on a line each": lambda records: "".join(json.dumps(records[i : i + 3]) + "\n" for i in range(0, len(records), 3)),
    "arrays": lambda records: json.dumps(records[:9], indent=1) + "[]\n" + json.dumps(records[9:]),
    "arrays, then lines": lambda records: "".join(json.dumps(value) + "\n" for value in [records[:3], records[3:9], *records[9:]]),
    "an indented array, then all kinds": lambda records: json.dumps(records[:10], indent=1) + among(records[10:], 1),
    "arrays among lines": lambda records: among(records, None),
    "arrays among indented records": lambda records: among(records, 1),
}
PATHS = {"messages[].content": ["messages", None, "content"], r"a\.b": ["a.b"], "a.tags": ["a", "tags"]}


@pytest.mark.parametrize("seed, layout", enumerate(LAYOUTS))
def test_json_agrees_with_python(seed, layout):
    rng = random.Random(seed)
    records = [chat(rng) for _ in range(300)] * 25  # more than is peeked at
    write("in", LAYOUTS[layout](records).encode())
    strings = [[s for steps in PATHS.values() for s in strings_at(record, steps)] for record in records]
    for i, (options, rules) in enumerate(OPTIONS):
        fields = [f"--json-field={path}" for path in PATHS]
        assert counts(*fields, *options, "in", ranks=[0, 0, 3][(i + seed) % 3], env=SHARED) == count(strings, **rules)


@pytest.mark.parametrize(
    "text, fields, expected",
    [
        ('["a b", null, "c"]', ["[]"], "a b c"),
        ('[{"t": "a"}]\n[{"t": "b"}, {"t": "c"}]\n', ["[].t"], "a b c"),
        ('[1]\n{"t": "a"}\n', ["t"], "a"),
        ('[1]\n[2]\nnull\n{"t": "a"}\n', ["t"], "a"),
        ('[{"t": "a"} , null, {"t": "b"} ]\n{"t": "c"}\n[]\n[{"t": "d"}]', ["t"], "a b c d"),
        ('[{"t": "a", "u": "b"}]\n[{"u": "c"}]\n', ["t", "[].u"], "a b c"),
        ('{"t": "a"}\0{"t": "b"}\ufeff{"t": "c"}', ["t"], "a b c"),
        ('{"t": ["a", 1], "u": "b", "t": "c"}', ["t", "u"], "b c"),
        ('{"t": ["a"]}', ["t", "t[]", "t"], "a"),
        ('{"c": "a"}\n{"c": [{"text": "b"}, {"image": 1}]}', ["c", "c[].text"], "a b"),
        (" [ ] ", ["t"], ""),
        ('[{"t": "a"}, {"t": "b"}]\n', ["[].t"], "a b"),
        ('[[{"t": "a"}], [{"t": "b"}]]', ["[].t", "[][].t"], "a b"),
    ],
)
def test_json_shapes(text, fields, expected):
    write("in", text.encode())
    assert counts(*(f"--json-field={field}" for field in fields), "in") == words(expected)


@pytest.mark.parametrize("ranks", [0, 3])
def test_a_missing_path_is_answered_with_those_of_the_first_record(ranks):
    write("in/a", b'\n{"id": 1, "m": [{"role": "x", "content": "y"}], "a.b": ["z"]}\n' + b'{"later": "x"}\n' * 9000)
    write("in/b", b'{"second": "x"}\n' * 9000)
    said = r"no JSON record has the field 'text'; check the --json-field: the first record has text at 'm[].role', 'm[].content', 'a\.b[]'"
    fails("--json-field=later", "--json-field=text", "in", saying=said, ranks=ranks, env=SMALL)


@pytest.mark.parametrize(
    "text, line",
    [
        ('{"t": "b",\n{"t": "a"}\n{"t": "z"}\n', 1),
        ('{"t": [\n{"t": "a"}\n{"t": "z"}\n', 1),
        ('{}\n[{"t": "a"}, {"t": 1}, {"t": "z"}]\n', 2),
        ('[INFO] started\n{"t": "a"}\n{"t": "z"}\n', 1),
        ('{\n "t": "a"\n}\n{\n "t": "b\n{\n "t": "z"\n}\n', 4),
        ('{\n "t": oops\n}\n{\n "t": "a"\n}\n{\n "t": "z"\n}\n', 1),
        ('[\n{"t": "a"},\n{"t": b, "u": [1, 2]},\n{"t": "z"}]', 3),
        ('[\n{"t": "a"},\n{"t": "z"}\n', 3),
        ('[\n{"t": "a"},\n{"t": b}]\n[{"t": "z"}]', 3),
        ('[\n{"t": "a"}]\n{"t": b, "u": 1}\n{"t": "z"}\n', 3),
        ('[\n{"t": "a"}]\n{"t": "z"}\n{"t": "b",', 4),
    ],
)
def test_one_bad_json_record_costs_no_other(text, line):
    write("in", text.encode())
    fails("--json-field=t", "in", saying=f"in: line {line}: ")
    run("--json-field=t", "--keep-going", "in", "out")
    assert parts() == [b"a\t1\nz\t1\n"] and len(skipped()) == 1


@pytest.mark.parametrize("start", ['{"d": [\n', '{ \n"d": [ \n'])
def test_a_large_record_needs_no_indent(start):
    write("in", (start + '{"t": "a"},\n' * 100_000 + "{}]}").encode())
    assert counts("--json-field=d[].t", "in") == {b"a": 100_000}


@pytest.mark.parametrize("path", ["t", "[].t"])
def test_shards_of_arrays_count_whatever_their_length(path):
    line = b'[{"t": "a"}, {"t": "b"}]\n'
    write("in/one", line)
    write("in/two", line * 2)
    assert counts("--json-field", path, "in") == words("a b " * 3)


@pytest.mark.parametrize("path", ["t", "[].t"])
def test_the_elements_of_joined_arrays_keep_their_groups(path):
    line = b'[{"t": "a", "g": 1}, {"t": "b", "g": 2}]\n'
    done = run("--json-field", path, "--by=g", write("one", line), write("two", line * 2), "-")
    assert done.stdout == b"1\ta\t3\n2\tb\t3\n"


@pytest.mark.parametrize(
    "option, text, said",
    [
        ("--column=t", 'id,t\n1,"a\n2,b\r\n3,c\n', "line 2: a quote is not closed, or the file is truncated (the record has 3 lines)"),
        ("--json-field=t", '[\n{"t": "a",\n{"t": "b"},\n{"t": "c"}]\n', "line 2: a JSON key must be a string (at line 2 of the record's 3)"),
        ("--json-field=t", '[{"t": "a"}, {"t": x}, ' + '{"t": "a"}, ' * 100 + "{}]", "byte 13: this is not JSON"),
        ("--json-field=t", '{"t": "' + "a" * 1000 + '" x}', "line 1: a ',' or closing bracket is missing (at byte 1010 of the record's 1011)"),
        ("--json-field=t", '[\n{"t": "a"}\n{"t": "b"},\n{"t": "c"}]', "line 3: a ',' or closing bracket is missing"),
        ("--json-field=t", '[\n{"t": "a"},\n]', "line 3: a JSON value is missing, or a ',' is one too many"),
        ("-r1", "WARC/1.0\nContent-Length: 9999\n\n" + "a\n" * 10, "byte 0: the file ends inside a WARC record, so it is truncated (the record has 50 bytes)"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_passed_over_can_be_found_and_measured(option, text, said):
    write("in", text.encode())
    run(option, "--keep-going", "in", "out", env=SMALL)
    assert skipped() == [f"in: {said}"]


def cuts_refused(data, *options):
    """Reads each prefix as a file of its own. Gives the sizes of those said to be truncated."""
    for size in range(len(data) + 1):
        write(f"in/{size}", data[:size])
    run(*options, "--keep-going", "in", "out", env=SMALL)
    assert all("truncated" in line for line in skipped())
    return sorted(int(line.split(":")[0].rpartition("/")[2]) for line in skipped())


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_cut_at_any_byte_is_truncated(indent):
    data = json.dumps([{"t": 'é😀\n"', "n": [-1.5e30, True, None]}, {"t": "b"}], indent=indent).encode()
    assert cuts_refused(data, "--json-field=t") == list(range(1, len(data)))


def test_a_wet_file_cut_at_any_byte_is_truncated():
    records = [warc("warcinfo", b"a: b\r\n"), warc("conversion", b"one\r\n\r\ntwo\n"), warc("conversion", b"")]
    ends = [len(b"".join(records[:n])) for n in [1, 2, 3]]
    assert cuts_refused(b"".join(records)) == [n for n in range(len("WARC/1.0"), ends[-1]) if n not in ends]


def test_a_csv_file_cut_in_a_quote_is_truncated():
    data = b'text\n"one\ntwo"\n'
    for size in range(data.index(b'"') + 1, data.rindex(b'"') + 1):
        write("in", data[:size])
        fails("--column=text", "in", saying="line 2: a quote is not closed")


@pytest.mark.parametrize("seed, separator", enumerate(",;\t|"))
def test_csv_agrees_with_python(seed, separator):
    rng = random.Random(seed)
    table = io.StringIO()
    writer = csv.writer(table, delimiter=separator, quoting=csv.QUOTE_ALL if seed == 1 else csv.QUOTE_MINIMAL)
    writer.writerows([["title", "id", "text", "x"], *[[phrase(rng), i, phrase(rng), phrase(rng)] for i in range(500)] * 50])
    write("in", table.getvalue().encode())
    records = csv_records(table.getvalue(), separator, ["title", "text"])
    for i, (options, rules) in enumerate(OPTIONS):
        assert counts("--column=text", "--column=title", *options, "in", ranks=3 * (i == seed), env=SHARED) == count(records, **rules)


@pytest.mark.parametrize("block", [61, 64, 4099])
def test_csv_cells_that_are_full_of_quotes(block):
    rng = random.Random(block)
    cells = ["".join(rng.choices(['"', '"', ",", "\n", "a", "b" * 13], k=rng.randrange(30))) for _ in range(8000)]
    table = io.StringIO()
    csv.writer(table).writerows([["text", "x"], *zip(cells[::2], cells[1::2])])
    write("in", table.getvalue().encode())
    assert counts("--column=text", "in", env={"MPWC_SIZES": f"block={block}"}) == words(" ".join(cells[::2]))


@pytest.mark.parametrize(
    "text, expected",
    [
        ('id,text\r1,"a, b"\r2,c', "a, b c"),
        ("\ufeffTEXT;id\r\na,b;1\r\n", "a,b"),
        ("id, Text \n1,a\n", "a"),
        ("Text,text\na,b\n", "b"),
        (",Text\n0,a\n1,text\n", "a text"),
        ("Text\na\ntext\n", "a text"),
        ("Text;\n;\nid;text\n1;a\n", "a"),
        ('Survey, 2024\n\n"Made by ""us"""\nid;text\n\n1;a\n;\n  \n;;;\n2;b\n', "a b"),
        ("sep=;\nid;text\n1;a,b\n", "a,b"),
        ("sep=:\nid:text\n1:a;b\n", "a;b"),
        ("text\n\nid,text\n1,a\n", "a"),
        ("Text;;\r\nExported;2024;\r\nid;Text;x\r\n1;a;2\r\n", "a"),
        ("text,\na,1\ntext,2\nb,3\n", "a text b"),
        ("Exported,2024\nid,text\n1,a\n", "a"),
        (",Text,\n,,\nid,x,text\n1,2,a\n", "a"),
        ("a,b,c\n\ntext,2023,2024\nd,1,2\n", "d"),
        ('"\ufefftext",id\r\na,1\r\n\x1a', "a"),
        ('id\ttext\n1\t"a" b\n2\t"c\n3\td\n4\te"\n5\t"f"', '"a" b "c d e" f'),
        ('id\ttext\n1\t"a" b\n2\t"c\nd"\n', '"a" b c d'),
        ('id\ttext\n1\t"c\nd\te"\n', "c d e"),
        ("a,b;text\n1,2;c\n", "c"),
        ('text\none, two; three\n"four\nfive"\n"six" seven\n', 'one, two; three four five "six" seven'),
        ('id,text\n1,5" disk\n', '5" disk'),
        ('id\ttext\n1\t"a" b\n2\t"c\n3\t"d""\te"\n4\t"f\n', '"a" b "c d" e "f'),
        ("id,text\n", ""),
        ("\n\n", ""),
    ],
)
def test_csv_as_it_is_saved(text, expected):
    write("in", text.encode())
    assert counts("--column=text", "in") == words(expected)


def test_headers_are_found_among_cells_like_them():
    rng = random.Random(1)
    values = ["text", "Text", "a b", "1", "", 'a"b', "a\ntext\nb", "a,b", "a;b", "a\tb", "a|text|b"]
    expected = Counter()
    for name in range(500):
        width = rng.randint(2, 4)
        header, column = rng.choices(["id", "2024", "a b"], k=width), rng.randrange(width)
        header[column] = rng.choice(["text", "Text", " text"])
        titles = rng.choice([[], [["Survey, 2024"], []], [["Made", "2024"], []], [["Text"]], [["text"], []]])
        rows = [rng.choices(values, k=width) + ["x"] for _ in range(rng.choice([1, 3, 30]))]
        padded = [title + [""] * (width + 1 - len(title)) for title in titles]
        table = io.StringIO()
        writer = csv.writer(table, delimiter=rng.choice(",;\t|"), quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        writer.writerows([*rng.choice([titles, padded]), [*header, "last"], *rows])
        write(f"in/{name}", table.getvalue().encode())
        expected += words(" ".join(row[column] for row in rows))
    assert counts("--column=text", "in") == expected


@pytest.mark.parametrize("encoding, options", [("utf-16", []), ("cp1252", ["--encoding=windows-1252"])])
def test_csv_in_other_encodings(encoding, options):
    write("in.gz", gzip.compress("Nr\tÜBERSCHRIFT\r\n1\tcafé €\r\n".encode(encoding)))
    assert counts("--column=überschrift", *options, "in.gz") == words("café €")


@pytest.mark.parametrize("row, why", [("2", "fewer cells"), ("2,b,c", "more cells"), ('2,"b"c', "follows a closing quote")])
def test_bad_csv_rows(row, why):
    write("in", f'id,text\r\n1,"a\r\n"\r\n{row}\r\n3,z'.encode())
    fails("--column=text", "in", saying=["in: line 4: ", why])
    run("--column=text", "--keep-going", "in", "out")
    assert parts() == [b"a\t1\nz\t1\n"] and len(skipped()) == 1


def test_a_quote_left_open_in_a_huge_file():
    write("in.zst", zstd(b'id,text\n1,"a\n') + zstd(b"2,b\n" * (1 << 24)) * 5)
    fails("--column=text", "in.zst", saying="line 2: a row, or a quote that is left open, is longer than 256 MiB")


def test_missing_and_ambiguous_columns():
    write("in", b"Reviews, 2024\n\nid;title;stars;body;body\n1;Good;4,5;Fine, really;x\n")
    fails("--column=text", "in", saying=["no column 'text'", "hold text are 'title', 'body'"])
    fails("--column=title", "--column=text", "in", saying=["no column 'text'", "hold text are 'title', 'body'"])
    fails("--column=body", "in", saying="2 columns 'body'")


@pytest.mark.parametrize(
    "text, columns",
    [
        ("id,kind,body\n1,text,a\n2,image,b\n", "'kind', 'body'"),
        (",kind,body\r\n0,image,a\r\n1,Text,b\r\n", "'kind', 'body'"),
        ("kind;body\ntext;a\nimage;b\ntext;c\n", "'kind', 'body'"),
        ('id,body\n1,"a\ntext\nb"\n2,c\n', "'body'"),
        ("word\n" + "a\n" * 30 + "text\nb\n", "'word'"),
        ("id,body\n" + "1,a\n" * 30 + "2,b; text; c\n", "'body'"),
    ],
    ids=range(6),
)
def test_a_value_is_not_taken_for_a_missing_column(text, columns):
    write("in", text.encode())
    fails("--column=text", "in", saying=["no column 'text'", f"hold text are {columns}"])


def test_tabs_from_a_writer_that_knows_no_quotes():
    rng = random.Random(1)
    cells = ['"a" b', *rng.choices(['"c d', 'e f"', "g", '5" h'], k=150_000)]  # more than is peeked at
    write("in", "".join(f"{i}\t{cell}\t{cell}\n" for i, cell in enumerate(cells)).join(["id\ttext\tx\n", ""]).encode())
    assert counts("--column=text", "in", ranks=2, env=SHARED) == words(" ".join(cells))


@pytest.mark.parametrize(
    "option, data, said",
    [
        ("--column=text", b'{"id": 1, "text": "a"}\n', "give --json-field"),
        ("--column=text", "id,text\n1,a\n".encode("utf-16-le"), "give --encoding UTF-16LE"),
        ("--json-field=text", '{"text": "a"}\n'.encode("utf-16-be"), "give --encoding UTF-16LE"),
        ("--column=text", b"id,body\n", "the columns are 'id', 'body'"),
        ("--column=text", b"text," + b"x" * (1 << 20) + b"\na,b\n", "no header row ends within its first MiB"),
    ],
    ids=range(5),
)
def test_a_file_of_another_kind_is_told_apart(option, data, said):
    write("in", data)
    fails(option, "in", saying=said)


def test_only_counted_text_gets_notes():
    write("in.csv", b'x,text\n\xff,a\n')
    write("in.wet", warc("conversion", b'{"a": "b"}\n'))
    for args in [["--column=text", "in.csv"], ["in.wet"]]:
        assert not [line for line in messages(run(*args, "-").stderr) if "note" in line]


@pytest.mark.parametrize("ranks", [0, 3])
def test_wet_pages_beside_plain_text(ranks):
    rng = random.Random(ranks)
    pages = [phrase(rng) for _ in range(3000)] + [warc("conversion", b"quoted").decode()]
    records = [warc("warcinfo", b"robots: classic"), warc("metadata", b"no"), *(warc("conversion", page.encode()) for page in pages)]
    write("in/a", b"".join(records))
    write("in/b.warc.wet.gz", b"".join(map(gzip.compress, records)))
    lines = ["a b word"] * 3000 + ["WARC/1.0"]
    write("in/c", "\n".join(lines).encode())
    for options, rules in OPTIONS:
        assert counts(*options, "in", ranks=ranks, env={"MPWC_SIZES": "block=61"}) == count([[text] for text in pages * 2 + lines], **rules)


@pytest.mark.parametrize("kinds", [["request", "response"], ["metadata"], ["conversion", "response"]])
def test_other_warc_files_are_refused(kinds):
    write("in", b"".join(warc(kind, b"<p>text</p>") for kind in ["warcinfo", *kinds]))
    fails("in", saying="use the crawl's WET files")


def test_a_wrong_content_length_is_refused():
    write("in", warc("conversion", b"one two").replace(b": 7", b": 4") + warc("conversion", b"three"))
    fails("in", saying="byte 0: the WARC record does not end where")


def test_groups_are_the_values_of_a_field():
    values = [r'"x\u0020y"', "1.50", "true", "null", '"x y"']
    write("json", "".join(f'{{"t": ["a", "b"], "m": {{"g": {value}}}}}\n' for value in values).encode() + b'{"t": "a"}')
    write("csv", b't,G\na b,"x ""y"""\na,\n')
    write("wet", warc("conversion", b"a b", Language="eng") + warc("conversion", b"a"))
    for args, expected in [
        (["--by=m.g", "--json-field=t", "json"], "|a|2 |b|1 1.50|a|1 1.50|b|1 true|a|1 true|b|1 x_y|a|2 x_y|b|2 "),
        (["--by=g", "--column=t", "csv"], '|a|1 x_"y"|a|1 x_"y"|b|1 '),
        (["--by=warc-language", "wet"], "|a|1 eng|a|1 eng|b|1 "),
    ]:
        assert run(*args, "-").stdout.decode() == expected.translate(str.maketrans("| _", "\t\n "))


def test_fields_that_cannot_be_groups():
    write("text", b"a b\n")
    write("json", b'{"t": "a", "o": {}}\n')
    write("csv", b"id,t\n1,a\n")
    write("wet", warc("conversion", b"a", Date="1"))
    fails("--by=g", "text", saying="plain text, which has no field 'g'")
    fails("--by=g", "--json-field=t", "json", saying="no record has the field 'g'", ranks=2)
    fails("--by=o", "--json-field=t", "json", saying="line 1: the field of --by is not")
    fails("--by=m[].role", "--json-field=t", "json", saying="cannot hold []", status=2)
    fails("--by=g", "--column=t", "csv", saying="the columns are 'id', 't'")
    fails("--by=g", "wet", saying=["no record has the field 'g'", "'WARC-Date'"])
