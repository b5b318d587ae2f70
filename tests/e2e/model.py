"""A slow, plain word count that shares nothing with mpwc: the source of expected values."""

import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import icu

BOM = b"\xef\xbb\xbf"
# Hadoop's rule for bad UTF-8: a good sequence is kept, and the longest bad start is replaced.
SEQUENCE = re.compile(
    rb"([\x00-\x7f]|[\xc2-\xdf][\x80-\xbf]"
    rb"|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]"
    rb"|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{2})"
    rb"|\xed[\x80-\xbf]{1,2}|\xe0[\xa0-\xbf]|[\xe1-\xef][\x80-\xbf]"
    rb"|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]?|[\x80-\xff]"
)
BREAKS = icu.BreakIterator.createWordInstance(icu.Locale.getRoot())
# The rule is ICU's with all of its dictionaries, and ICU loads each when it first needs it.
BREAKS.setText("漢字 ภาษา ລາວ ខ្មែរ မြန်မာ")
list(BREAKS)


def members(pattern):
    """The characters of one of ICU's sets."""
    return frozenset(icu.UnicodeSet(pattern))


SPACES = members(r"[[:White_Space:]\u200b\u3164\uffa0]")
INVISIBLE = members(r"[[:Default_Ignorable_Code_Point:]\ufff9-\ufffb]") - SPACES
MONGOLIAN = members("[:Script=Mongolian:]")
VIRAMAS = members("[:Canonical_Combining_Class=Virama:]")
JOIN_ONWARD = members("[[:Joining_Type=D:][:Joining_Type=L:]]")
TRANSPARENT = members("[:Joining_Type=T:]")
ZWNJ, ZWJ = "\u200c\u200d"


@dataclass
class Rules:
    lowercase: bool = False
    skip: tuple = ()
    delimiters: str = ""
    unicode: bool = False
    stopwords: bytes = b""
    ngram: int = 1
    once_per: str = ""
    replace: bool = False
    json_field: str = ""


def encode(text):
    return text.encode("utf-8", "surrogateescape")


def decode(data):
    return data.decode("utf-8", "surrogateescape")


def lines_of(data):
    return data.splitlines()  # for bytes, exactly at LF, CR and CRLF


def spells(before, joiner, after):
    base = next(c for c in reversed(before) if c not in TRANSPARENT)
    open_ended = before[-1] in VIRAMAS or base in JOIN_ONWARD
    return after in VIRAMAS or (open_ended and (joiner == ZWJ or after.isalpha()))


def without_invisibles(token):
    """Of a run of them the last joiner stays, if it spells the word. Mongolian keeps its own."""
    kept, joiner = [" "], ""
    for c in token + " ":
        if c in INVISIBLE and not MONGOLIAN.issuperset([kept[-1], c]):
            joiner = c if c in (ZWNJ, ZWJ) else joiner
            continue
        c = " " if c in SPACES else c
        kept += [joiner, c] if joiner and spells(kept, joiner, c) else [c]
        joiner = ""
    return "".join(kept)


def unicode_words(token, delimiters):
    gaps = re.escape(" " + delimiters + "\u2019" * ("'" in delimiters))
    parts = re.findall(f"[^{gaps}]+", unicodedata.normalize("NFC", without_invisibles(token)))
    return [word for part in parts for word in segments(part)]


def segments(token):
    # ICU counts UTF-16 units, so it gets a text of the same kinds of character, one unit each.
    visible = re.sub("[\udc80-\udcff]", "x", token)
    BREAKS.setText(icu.UnicodeString(visible))
    index = [i for i, c in enumerate(visible) for _ in range(1 + (c > "\uffff"))] + [len(visible)]
    edges = [0] + [index[edge] for edge in BREAKS]
    return [
        token[start:end].replace("\u2019", "'")
        for start, end in zip(edges, edges[1:])
        if any(re.match("[LN]|C[on]", unicodedata.category(c)) for c in visible[start:end])
    ]


def words_of(line, rules):
    if rules.replace:
        line = SEQUENCE.sub(lambda match: match[1] or b"\xef\xbf\xbd", line)
    text = decode(line)
    if rules.lowercase and rules.skip:
        text = text.lower()
    for pattern in rules.skip:
        text = re.sub(pattern, "", text)
    tokens = re.findall(f"[^ \t\f{re.escape(rules.delimiters)}]+", text)
    if rules.lowercase:
        tokens = [token.lower() for token in tokens]
    if rules.unicode:
        tokens = [word for token in tokens for word in unicode_words(token, rules.delimiters)]
    return [encode(token) for token in tokens]


def records_of(data, rules):
    lines = lines_of(data.removeprefix(BOM))
    if not rules.json_field:
        return lines
    values = [json.loads(decode(line)) for line in lines if line.strip()]
    for key in rules.json_field.split("."):
        values = [value.get(key) for value in values if isinstance(value, dict)]
    return [encode(value) for value in values if value is not None]


def count(files, rules=Rules()):
    stop = {word for line in lines_of(rules.stopwords) for word in words_of(line, rules)}
    counts = Counter()
    for data in files:
        in_file = []
        for record in records_of(data, rules):
            found = []
            for line in lines_of(record):
                words = words_of(line, rules)
                runs = zip(*(words[i:] for i in range(rules.ngram)))
                found += [b" ".join(run) for run in runs if not stop.intersection(run)]
            in_file += set(found) if rules.once_per == "line" else found
        counts.update(set(in_file) if rules.once_per == "file" else in_file)
    return counts


def part_of(word, parts):
    value = 1
    for byte in word:
        value = (31 * value + byte - 256 * (byte > 127)) % 2**32
    return value % 2**31 % parts


def render(items, separator=b"\t"):
    return b"".join(b"%s%s%d\n" % (word, separator, n) for word, n in items)


def by_word(counts):
    return render(sorted(counts.items()))


def ranked(counts):
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def hadoop_parts(counts, parts):
    dealt = [[] for _ in range(parts)]
    for item in sorted(counts.items()):
        dealt[part_of(item[0], parts)].append(item)
    return [render(items) for items in dealt]
