"""A slow, plain word count that shares nothing with mpwc: the source of expected values."""

import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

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


@cache
def breaks(kind, locale):
    iterator = getattr(icu.BreakIterator, f"create{kind}Instance")(icu.Locale.forLanguageTag(locale or "und"))
    # The rule is ICU's with all of its dictionaries, and ICU loads each when it first needs it.
    iterator.setText("漢字 ภาษา ລາວ ខ្មែរ မြန်မာ")
    list(iterator)
    return iterator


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
    lines: bool = False
    locale: str = ""
    ngram: int = 1
    least_ngram: int = 0  # if it is not `ngram`
    span: str = ""
    markers: bool = False
    only: bytes | None = None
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


def unicode_words(token, delimiters, locale=""):
    gaps = re.escape(" " + delimiters + "\u2019" * ("'" in delimiters))
    parts = re.findall(f"[^{gaps}]+", unicodedata.normalize("NFC", without_invisibles(token)))
    return [word for part in parts for word in segments(part, locale)]


def pieces(kind, locale, text):
    """The (start, end) of each. ICU counts UTF-16 units, and Python characters."""
    iterator = breaks(kind, locale)
    iterator.setText(icu.UnicodeString(text))
    index = [i for i, c in enumerate(text) for _ in range(1 + (c > "\uffff"))] + [len(text)]
    edges = [0] + [index[edge] for edge in iterator]
    return zip(edges, edges[1:])


def segments(token, locale):
    visible = re.sub("[\udc80-\udcff]", "x", token)
    return [
        token[start:end].replace("\u2019", "'")
        for start, end in pieces("Word", locale, visible)
        if any(re.match("[LN]|C[on]", unicodedata.category(c)) for c in visible[start:end])
    ]


def lower(text, locale):
    if locale == "tr":
        text = text.replace("\u0130", "i").replace("I", "\u0131")
    return text.lower()


def cleaned(line, rules):
    """A line's text, as it is when it comes to be split."""
    if rules.replace:
        line = SEQUENCE.sub(lambda match: match[1] or b"\xef\xbf\xbd", line)
    text = decode(line)
    if rules.lowercase and rules.skip:
        text = lower(text, rules.locale)
    for pattern in rules.skip:
        text = re.sub(pattern, "", text)
    return text


def split(text, rules):
    tokens = re.findall(".+" if rules.lines else f"[^ \t\f{re.escape(rules.delimiters)}]+", text)
    if rules.lowercase:
        tokens = [lower(token, rules.locale) for token in tokens]
    if rules.unicode:
        tokens = [word for token in tokens for word in unicode_words(token, rules.delimiters, rules.locale)]
    return [encode(token) for token in tokens]


def words_of(line, rules):
    return split(cleaned(line, rules), rules)


def records_of(data, rules):
    lines = lines_of(data.removeprefix(BOM))
    if not rules.json_field:
        return lines
    values = [json.loads(decode(line)) for line in lines if line.strip()]
    for key in rules.json_field.split("."):
        values = [value.get(key) for value in values if isinstance(value, dict)]
    return [encode(value) for value in values if value is not None]


def paragraphs_of(lines):
    paragraphs = [[]]
    for number, text in lines:
        paragraphs[-1].append((number, text))
        if not text.strip(" \t\f"):
            paragraphs.append([])
    return paragraphs


def sentences_of(paragraph, locale):
    text = "".join(line + " " for _, line in paragraph)
    numbers = [number for number, line in paragraph for _ in line + " "]
    return [
        [(numbers[word.start()], word[0]) for word in re.compile("[^ ]+").finditer(text, start, end)]
        for start, end in pieces("Sentence", locale, re.sub("[\udc80-\udcff]", "\ufffd", text))
    ]


def spans_of(text, rules, in_record):
    """Each span of a plain file or a record's string, as (line number, text) pairs."""
    lines = list(enumerate(cleaned(line, rules) for line in lines_of(text)))
    if rules.span == "sentence":
        return [s for paragraph in paragraphs_of(lines) for s in sentences_of(paragraph, rules.locale)]
    if rules.span == "paragraph":
        return paragraphs_of(lines)
    return [lines] if in_record and rules.span != "line" else [[line] for line in lines]


def ngrams_of(text, rules, stop, in_record=False):
    """Yields each n-gram, after the number of the line on which it ends."""
    for span in spans_of(text, rules, in_record):
        words = [(number, None if word in stop else word) for number, part in span for word in split(part, rules)]
        if rules.markers and words:
            words = [(words[0][0], b"<s>")] * (words[0][1] != b"<s>") + words
            words += [(words[-1][0], b"</s>")] * (words[-1][1] != b"</s>")
        for order in range(rules.least_ngram or rules.ngram, rules.ngram + 1):
            for end in range(order, len(words) + 1):
                run = [word for _, word in words[end - order : end]]
                if None not in run:
                    yield words[end - 1][0], b" ".join(run)


def items_of(data):
    return [line.removeprefix(BOM) for line in lines_of(data)]


def listed_ngrams(rules, stop):
    items = items_of(rules.only)
    if rules.markers:
        items = [item.removeprefix(b"<s> ").removesuffix(b" </s>") for item in items]
    ways = [rules, replace(rules, span="line")]
    return {ngram for item in items for way in ways for _, ngram in ngrams_of(item, way, stop)}


def occurrences(file, rules, stop):
    """Each n-gram, after the number of its line or record."""
    if isinstance(file, bytes) and not rules.json_field:
        return list(ngrams_of(file.removeprefix(BOM), rules, stop))
    records = [[text] for text in records_of(file, rules)] if isinstance(file, bytes) else file
    texts = [(number, text) for number, record in enumerate(records) for text in record]
    return [(number, ngram) for number, text in texts for _, ngram in ngrams_of(text, rules, stop, True)]


def count(files, rules=Rules()):
    """A file is its bytes, or a list of records that are lists of strings."""
    stop = {word for item in items_of(rules.stopwords) for word in words_of(item, rules)}
    counts = Counter()
    for file in files:
        found = occurrences(file, rules, stop)
        ngrams = [ngram for _, ngram in (set(found) if rules.once_per == "line" else found)]
        counts.update(set(ngrams) if rules.once_per == "file" else ngrams)
    if rules.only is None:
        return counts
    listed = listed_ngrams(rules, stop)
    return Counter({ngram: n for ngram, n in counts.items() if ngram in listed})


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
