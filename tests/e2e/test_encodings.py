"""--encoding and the encoding of lists. Python's codecs give the expected values."""

import pytest
from harness import counts, fails, write

import model

DOS = [f"cp{n}" for n in (437, 737, 775, 850, 855, 857, 858, 860, 861, 862, 863, 864, 865, 866, 869, 1125)]
WINDOWS = [f"cp{n}" for n in (874, 932, 936, 949, 950, *range(1250, 1259))]


def characters(codec):
    """The codec's sequences of one and two bytes, but for those that vendors fill as they please."""

    def decodes(data):
        text = data.decode(codec, "replace")
        return len(text) == 1 and text != "\ufffd" and text != "\x80" and not "\ue000" <= text <= "\uf8ff"

    singles = [bytes([a]) for a in range(256)]
    pairs = [a + b for a in singles[0x81:] if not decodes(a) for b in singles[0x40:]]
    if codec == "cp950":  # Windows leaves these rows to the user
        pairs = [pair for pair in pairs if not b"\xc6\xa1" <= pair <= b"\xc8\xfe"]
    return b" ".join(filter(decodes, singles + pairs))


@pytest.mark.parametrize("name", DOS + WINDOWS)
def test_code_pages_are_microsofts(name):
    data = characters(name)
    assert counts("--encoding", name, write("in", data)) == model.count([data.decode(name).encode()])


@pytest.mark.parametrize(
    "name, codec",
    [("CP-950", "cp950"), ("949", "cp949"), ("UHC", "cp949"), ("cp1200", "utf-16le"), ("cp65001", "utf-8")],
)
def test_other_names_of_code_pages(name, codec):
    word = "碁" if codec == "cp950" else "똠"
    assert counts("--encoding", name, write("in", word.encode(codec))) == {word.encode(): 1}


def test_ibms_table_has_its_own_name():
    assert counts("--encoding=ibm-949", write("in", b"\\")) == {"₩".encode(): 1}


@pytest.mark.parametrize("block", [1, 2, 7])
def test_surrogate_pairs_across_blocks(block):
    text = "\U00020000a\U0001f600\U0001f600 " * 9
    env = {"MPWC_SIZES": f"block={block}"}
    assert counts("--encoding=gb18030", write("in", text.encode("gb18030")), env=env) == model.count([text.encode()])


@pytest.mark.parametrize("name, bits", [("UTF-16", 16), ("ucs-2", 16), ("UTF-32", 32), ("ucs-4", 32)])
@pytest.mark.parametrize("order", ["le", "be"])
def test_a_byte_order_is_not_guessed(name, bits, order):
    codec = f"utf-{bits}-{order}"
    advice = ["in: it has no byte order mark", f"UTF-{bits}LE or UTF-{bits}BE"]
    fails("--encoding", name, "--invalid-utf8=replace", write("in", "a b".encode(codec)), saying=advice)
    files = write("in", "\ufeffa".encode(codec)), write("empty", b"")
    assert counts("--encoding", name, *files) == {b"a": 1}


@pytest.mark.parametrize("option", ["--stopwords", "--skip"])
@pytest.mark.parametrize("encoding", ["latin1", "UTF-16LE"])
def test_lists_do_not_follow_the_input(option, encoding):
    args = ["--encoding", encoding, write("in", "été thé a".encode(encoding)), option, "list"]
    for codec in ["utf-8", "utf-8-sig", "utf-16", "utf-32"]:
        write("list", "a\nété\n".encode(codec))
        assert counts(*args) == {"thé".encode(): 1}
    write("list", "a\nété\n".encode(encoding))
    fails(*args, saying=["list: line ", "not UTF-8"], ranks=2)


def test_a_list_of_bytes_stops_the_same_bytes():
    assert counts(write("in", b"\xe9 \xe8"), "--stopwords", write("list", b"\xe9")) == {b"\xe8": 1}
