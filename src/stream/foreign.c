#include "stream/foreign.h"

#include "codec/signature.h"

/* Twenty byte values are binary ones, so one compressed file in 10^9 lacks them for this long. */
#define TELLING_BYTES 256

typedef enum {
    SURE,
    WEAK, /* text can have it too, so the head must look binary as well */
} Evidence;

static const struct {
    MpwcSignature signature;
    Evidence evidence;
    const char *what;
} signatures[] = {
    {MPWC_SIGNATURE("Rar!\x1A\7"), SURE, "a RAR archive"},
    {MPWC_SIGNATURE("070701"), WEAK, "a cpio archive"},
    {MPWC_SIGNATURE("070702"), WEAK, "a cpio archive"},
    {MPWC_SIGNATURE("070707"), WEAK, "a cpio archive"},
    {MPWC_SIGNATURE("\xC7\x71"), WEAK, "a cpio archive"},
    {MPWC_SIGNATURE("!<arch>\n"), SURE, "an ar archive (or a .deb)"},
    {MPWC_SIGNATURE("\xED\xAB\xEE\xDB"), WEAK, "an RPM package"},
    {MPWC_SIGNATURE("MSCF\0\0\0\0"), SURE, "a cabinet archive"},
    {MPWC_SIGNATURE_AT(2, "-lh?-"), WEAK, "an LHA archive"},
    {MPWC_SIGNATURE("xar!\0"), SURE, "a xar archive"},
    {MPWC_SIGNATURE("7kSt\xA0\x31\x83\xD3"), SURE, "a ZPAQ archive"},
    {MPWC_SIGNATURE("hsqs"), WEAK, "a SquashFS image"},
    {MPWC_SIGNATURE("ZIM\4"), SURE, "a ZIM archive"},

    {MPWC_SIGNATURE("\x04\x22\x4D\x18"), SURE, "lz4 data"},
    {MPWC_SIGNATURE("\x02\x21\x4C\x18"), SURE, "lz4 data"},
    {MPWC_SIGNATURE("mozLz40\0"), SURE, "lz4 data"},
    {MPWC_SIGNATURE("\xFF\6\0\0sNaPpY"), SURE, "snappy data"},
    {MPWC_SIGNATURE("\x82SNAPPY\0"), SURE, "snappy data"},
    {MPWC_SIGNATURE("\xFF\6\0\0S2sTwO"), SURE, "S2 data"},
    {MPWC_SIGNATURE("\x89LZO\0"), SURE, "lzop data"},
    {MPWC_SIGNATURE("LZIP\0"), SURE, "lzip data"},
    {MPWC_SIGNATURE("LZIP\1"), SURE, "lzip data"},
    {MPWC_SIGNATURE("]\0\0"), SURE, "lzma data"},
    {MPWC_SIGNATURE("LRZI\0"), SURE, "lrzip data"},
    {MPWC_SIGNATURE("BZ3v1"), WEAK, "bzip3 data"},
    {MPWC_SIGNATURE("bvx"), WEAK, "LZFSE data"},
    {MPWC_SIGNATURE("?\xB5\x2F\xFD"), WEAK, "zstd data from before version 0.8"},
    {MPWC_SIGNATURE("x\x01"), WEAK, "zlib data without the suffix .deflate"},
    {MPWC_SIGNATURE("x\x5E"), WEAK, "zlib data without the suffix .deflate"},
    {MPWC_SIGNATURE("x\x9C"), WEAK, "zlib data without the suffix .deflate"},
    {MPWC_SIGNATURE("x\xDA"), WEAK, "zlib data without the suffix .deflate"},
    {MPWC_SIGNATURE("\x1F\x9D"), SURE, "the output of compress (.Z)"},
    {MPWC_SIGNATURE("\x1F\x1E\0"), SURE, "the output of pack (.z)"},
    {MPWC_SIGNATURE("Salted__"), WEAK, "encrypted by OpenSSL"},
    {MPWC_SIGNATURE("age-encryption.org/v1\n-> "), SURE, "encrypted by age"},

    {MPWC_SIGNATURE("PAR1\x15"), SURE, "a packed Parquet file (--column reads it once unpacked)"},
    {MPWC_SIGNATURE("PARE"), WEAK, "an encrypted Parquet file"},
    {MPWC_SIGNATURE("ORC"), WEAK, "an ORC file"},
    {MPWC_SIGNATURE("ARROW1\0\0"), SURE, "an Arrow file"},
    {MPWC_SIGNATURE("FEA1"), WEAK, "a Feather file"},
    {MPWC_SIGNATURE("Obj\1"), SURE, "an Avro file"},
    {MPWC_SIGNATURE("SEQ\5"), SURE, "a Hadoop SequenceFile"},
    {MPWC_SIGNATURE("SEQ\6"), SURE, "a Hadoop SequenceFile"},
    {MPWC_SIGNATURE("RCF\1"), WEAK, "a Hive RCFile"},
    {MPWC_SIGNATURE("SQLite format 3\0"), SURE, "an SQLite database"},
    {MPWC_SIGNATURE("\x89HDF\r\n\x1A\n"), SURE, "an HDF5 file"},
    {MPWC_SIGNATURE("\x93NUMPY"), WEAK, "a NumPy array"},
    {MPWC_SIGNATURE("BAM\1"), WEAK, "a BAM file"},

    {MPWC_SIGNATURE("%PDF-?.?"), SURE, "a PDF document"},
    {MPWC_SIGNATURE("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), SURE,
     "an Office document (.doc, .xls or .ppt)"},
};

/* Each of these formats has a variant without a signature of its own. */
static const struct {
    const char *suffix;
    Evidence evidence;
    const char *what;
} suffixes[] = {
    {".docx", WEAK, MPWC_OFFICE_DOCUMENT},
    {".xlsx", WEAK, MPWC_OFFICE_DOCUMENT},
    {".odt", WEAK, MPWC_OFFICE_DOCUMENT},
    {".epub", WEAK, MPWC_OFFICE_DOCUMENT},
    {".iso", WEAK, "a disc image"},
    {".lz4", SURE, "lz4 data"},
    {".snappy", SURE, "snappy data"},
    {".lzma", SURE, "lzma data"},
    {".lzo_deflate", SURE, "LZO data"},
    {".lzo", WEAK, "LZO data"},
    {".br", WEAK, "brotli data"},
    {".brotli", WEAK, "brotli data"},
    {".zz", WEAK, "zlib data without the suffix .deflate"},
    {".zlib", WEAK, "zlib data without the suffix .deflate"},
    {".gpg", WEAK, "OpenPGP data"},
    {".arrow", WEAK, "an Arrow file"},
    {".tfrecord", WEAK, "a TFRecord file"},
    {".tfrecords", WEAK, "a TFRecord file"},
    {".bson", WEAK, "BSON data"},
    {".msgpack", WEAK, "MessagePack data"},
    {".pkl", WEAK, "a Python pickle"},
    {".pickle", WEAK, "a Python pickle"},
};

/* Control characters, but for those that Hive, terminals and DOS put in text. */
static bool has_binary_bytes(MpwcBytes head)
{
    static const char in_text[] = "\1\2\3\a\b\t\n\v\f\r\x1A\x1B";
    for (size_t i = 0; i < head.size; i++) {
        if (head.data[i] < ' ' && memchr(in_text, head.data[i], sizeof in_text - 1) == NULL)
            return true;
    }
    return false;
}

static bool is_surely_text(MpwcBytes head)
{
    /* Brotli packs an empty file into one byte, which may be a printable one. */
    if (head.size <= 1 || has_binary_bytes(head))
        return false;
    return head.size >= TELLING_BYTES ||
           g_utf8_validate_len((const char *)head.data, head.size, NULL);
}

const char *mpwc_foreign_of_content(MpwcBytes head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (mpwc_signature_matches(&signatures[i].signature, head) &&
            (signatures[i].evidence == SURE || has_binary_bytes(head)))
            return signatures[i].what;
    }
    return NULL;
}

const char *mpwc_foreign_of_suffix(const char *suffix, MpwcBytes head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        if (g_ascii_strcasecmp(suffix, suffixes[i].suffix) == 0 &&
            (suffixes[i].evidence == SURE || !is_surely_text(head)))
            return suffixes[i].what;
    }
    return NULL;
}

const char *mpwc_foreign_of_inner_suffix(const char *suffix, MpwcBytes head)
{
    return head.size == 0 || is_surely_text(head) ? NULL : mpwc_foreign_of_suffix(suffix, head);
}

bool mpwc_fail_foreign(const char *what, GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_INPUT,
                     "it is %s, which would count as junk; extract its text first, or leave it out "
                     "with --exclude",
                     what);
}
