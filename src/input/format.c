#include "input/format.h"

#include "base/error.h"

typedef struct {
    const char *pattern; /* '?' stands for any byte */
    size_t size, offset;
    const MpwcCodec *codec;
    const char *container; /* in place of a codec */
} Signature;

#define BYTES(literal) .pattern = (literal), .size = sizeof(literal) - 1

/* Where a format starts with letters, the pattern goes on until no text would match it. */
static const Signature signatures[] = {
    {BYTES("\x1F\x8B"), .codec = &mpwc_gzip},
    {BYTES("\x28\xB5\x2F\xFD"), .codec = &mpwc_zstd},
    {BYTES("?*M\x18"), .codec = &mpwc_zstd}, /* a skippable frame, which pzstd puts first */
    {BYTES("\xFD"
           "7zXZ"),
     .codec = &mpwc_xz},
    {BYTES("BZh?1AY&SY"), .codec = &mpwc_bzip2},
    {BYTES("BZh?\x17rE8P\x90"), .codec = &mpwc_bzip2},
    {BYTES("PK\3\4"), .container = "a zip archive (or a .docx, .xlsx or .epub)"},
    {BYTES("PK\5\6"), .container = "a zip archive"},
    {BYTES("PK\7\x08"), .container = "a zip archive"},
    {BYTES("ustar\0"), .offset = 257, .container = "a tar archive"},
    {BYTES("ustar  \0"), .offset = 257, .container = "a tar archive"},
    {BYTES("7z\xBC\xAF\x27\x1C"), .container = "a 7z archive"},
    {BYTES("Rar!\x1A\7"), .container = "a RAR archive"},
    {BYTES("\x04\x22\x4D\x18"), .container = "lz4 data"},
    {BYTES("\x02\x21\x4C\x18"), .container = "lz4 data"},
    {BYTES("\xFF\6\0\0sNaPpY"), .container = "snappy data"},
    {BYTES("\x82SNAPPY\0"), .container = "snappy data"},
    {BYTES("\x89LZO\0"), .container = "lzop data"},
    {BYTES("LZIP\1"), .container = "lzip data"},
    {BYTES("\x1F\x9D\x90"), .container = "the output of compress (.Z)"},
    {BYTES("PAR1\x15"), .container = "a Parquet file"},
    {BYTES("Obj\1"), .container = "an Avro file"},
    {BYTES("SEQ\6"), .container = "a Hadoop SequenceFile"},
    {BYTES("%PDF-?.?"), .container = "a PDF document"},
};

/* The containers here have no signature that could be trusted. */
static const Signature suffixes[] = {
    {BYTES(".gz"), .codec = &mpwc_gzip},
    {BYTES(".gzip"), .codec = &mpwc_gzip},
    {BYTES(".tgz"), .codec = &mpwc_gzip},
    {BYTES(".deflate"), .codec = &mpwc_deflate},
    {BYTES(".zst"), .codec = &mpwc_zstd},
    {BYTES(".zstd"), .codec = &mpwc_zstd},
    {BYTES(".bz2"), .codec = &mpwc_bzip2},
    {BYTES(".xz"), .codec = &mpwc_xz},
    {BYTES(".lz4"), .container = "lz4 data"},
    {BYTES(".snappy"), .container = "snappy data"},
    {BYTES(".lzma"), .container = "lzma data"},
    {BYTES(".parquet"), .container = "a Parquet file"},
    {BYTES(".tar"), .container = "a tar archive"},
};

static const Signature unknown = {0};

static const Signature *by_name(const char *path)
{
    const char *dot = path != NULL ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot != NULL && i < G_N_ELEMENTS(suffixes); i++) {
        if (g_ascii_strcasecmp(dot, suffixes[i].pattern) == 0)
            return &suffixes[i];
    }
    return &unknown;
}

static const Signature *by_content(MpwcBytes head)
{
    for (const Signature *s = signatures; s < signatures + G_N_ELEMENTS(signatures); s++) {
        size_t i = 0;
        while (i < s->size && s->offset + i < head.size &&
               (s->pattern[i] == '?' || (uint8_t)s->pattern[i] == head.data[s->offset + i]))
            i++;
        if (i == s->size)
            return s;
    }
    return &unknown;
}

const MpwcCodec *mpwc_format_of_name(const char *path)
{
    return by_name(path)->codec;
}

bool mpwc_format_identify(const char *path, MpwcBytes head, const MpwcCodec **codec, GError **error)
{
    const Signature *claimed = by_name(path), *found = by_content(head);
    const char *container = found->container != NULL ? found->container : claimed->container;
    if (container != NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT,
                         "it is %s, which would count as junk; extract its text first, or leave "
                         "it out with --exclude",
                         container);
    /* Zlib's header is too weak to recognise. */
    *codec = found->codec == NULL && claimed->codec == &mpwc_deflate ? &mpwc_deflate : found->codec;
    if (claimed->codec != NULL && *codec == NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT,
                         "its name says %s, but it is %s; get a whole copy, or rename it",
                         claimed->codec->name, head.size == 0 ? "empty" : "truncated or not that");
    if (claimed->codec != NULL && claimed->codec != *codec)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "its name says %s, but it is %s; rename it",
                         claimed->codec->name, (*codec)->name);
    return true;
}
