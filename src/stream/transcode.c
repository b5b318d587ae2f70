#include "stream/transcode.h"

#include "base/error.h"
#include "base/trim.h"
#include "stream/code_page.h"

#include <inttypes.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

typedef struct {
    MpwcStream stream;
    const char *encoding;
    UConverter *from, *to;
    UChar *corrections; /* NULL for most */
    MpwcBytes in;
    bool last, holds_output;
    uint64_t offset;
    UChar *pivot;
    size_t pivot_units;
    MpwcBuffer out;
} Transcoder;

bool mpwc_encoding_check(const char *name, bool *is_utf8, GError **error)
{
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = *name != '\0' ? ucnv_open(mpwc_code_page_resolve(name), &status) : NULL;
    if (converter == NULL)
        return mpwc_fail(error, MPWC_ERROR_USAGE,
                         "unknown encoding '%s'; try a name such as latin1, cp1252 or Shift_JIS",
                         name);
    *is_utf8 = ucnv_getType(converter) == UCNV_UTF8;
    ucnv_close(converter);
    return true;
}

const char *mpwc_encoding_declared(MpwcBytes head)
{
    /* Not ucnv_detectUnicodeSignature(): it takes ordinary ASCII, "+/v8", for UTF-7. */
    static const struct {
        const char *mark, *encoding;
        size_t size;
    } marks[] = {
        {"\xFF\xFE\0\0", "UTF-32LE", 4}, {"\0\0\xFE\xFF", "UTF-32BE", 4},
        {"\xFF\xFE", "UTF-16LE", 2},     {"\xFE\xFF", "UTF-16BE", 2},
        {MPWC_UTF8_MARK, "UTF-8", 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (mpwc_bytes_have_prefix(head, marks[i].mark, marks[i].size))
            return marks[i].encoding;
    }
    return NULL;
}

/* ICU would take such text for big-endian, which it seldom is. */
static MPWC_CHECKED bool check_byte_order(const Transcoder *coder, GError **error)
{
    UConverterType type = ucnv_getType(coder->from);
    if (type != UCNV_UTF16 && type != UCNV_UTF32)
        return true;
    int bits = type == UCNV_UTF16 ? 16 : 32;
    return mpwc_fail(error, MPWC_ERROR_INPUT,
                     "it has no byte order mark, which %s needs; give --encoding UTF-%dLE or "
                     "UTF-%dBE",
                     coder->encoding, bits, bits);
}

/* Fills the pivot from `in`, and says with how many units, even if it fails. */
static MPWC_CHECKED bool decode(Transcoder *coder, size_t *n, GError **error)
{
    const char *first = (const char *)coder->in.data, *in = first;
    UChar *end = coder->pivot;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(coder->from, &end, coder->pivot + coder->pivot_units, &in, in + coder->in.size,
                   NULL, (UBool)coder->last, &status);
    coder->in = mpwc_bytes_after(coder->in, (size_t)(in - first));
    coder->offset += (size_t)(in - first);
    coder->holds_output = status == U_BUFFER_OVERFLOW_ERROR;
    *n = (size_t)(end - coder->pivot);
    for (UChar *unit = coder->pivot; coder->corrections != NULL && unit < end; unit++)
        *unit ^= coder->corrections[*unit];
    return U_SUCCESS(status) || coder->holds_output ||
           mpwc_fail(error, MPWC_ERROR_INPUT,
                     "it is not valid %s near byte %" PRIu64
                     "; check the encoding, or give --invalid-utf8 replace",
                     coder->encoding, coder->offset);
}

static MpwcBytes encode(Transcoder *coder, size_t n)
{
    /* Half of a surrogate pair may be waiting from the last call. */
    const size_t room = 3 * (n + 1);
    char *start = (char *)mpwc_buffer_reserve(&coder->out, room), *out = start;
    const UChar *units = coder->pivot;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_fromUnicode(coder->to, &out, start + room, &units, units + n, NULL,
                     (UBool)(coder->last && !coder->holds_output), &status);
    g_assert(U_SUCCESS(status));
    return (MpwcBytes){coder->out.data, (size_t)(out - start)};
}

static MPWC_CHECKED bool read_converted(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    Transcoder *coder = (Transcoder *)stream;
    while (block->size == 0 && (coder->holds_output || !coder->last)) {
        if (!coder->holds_output) {
            if (!mpwc_stream_next(stream->below, &coder->in, error))
                return false;
            coder->last = coder->in.size == 0;
            if (!coder->last && !check_byte_order(coder, error))
                return false;
        }
        size_t n;
        bool decoded = decode(coder, &n, error);
        *block = encode(coder, n);
        if (!decoded)
            return false;
    }
    return true;
}

static void close_transcoder(MpwcStream *stream)
{
    Transcoder *coder = (Transcoder *)stream;
    ucnv_close(coder->from);
    ucnv_close(coder->to);
    g_free(coder->corrections);
    g_free(coder->pivot);
    mpwc_buffer_clear(&coder->out);
}

/* ICU's own substitute is a control character for some encodings. */
static void write_replacement(G_GNUC_UNUSED const void *context, UConverterToUnicodeArgs *args,
                              G_GNUC_UNUSED const char *bytes, G_GNUC_UNUSED int32_t size,
                              UConverterCallbackReason reason, UErrorCode *status)
{
    if (reason > UCNV_IRREGULAR)
        return;
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(args, u"\uFFFD", 1, 0, status);
}

MpwcStream *mpwc_transcode_open(MpwcStream *below, const char *encoding, bool replace,
                                size_t block_bytes)
{
    UErrorCode status = U_ZERO_ERROR;
    Transcoder *coder = g_new0(Transcoder, 1);
    coder->stream = (MpwcStream){.read = read_converted, .close = close_transcoder, .below = below};
    coder->encoding = encoding;
    coder->from = ucnv_open(mpwc_code_page_resolve(encoding), &status);
    coder->to = ucnv_open("UTF-8", &status);
    ucnv_setToUCallBack(coder->from, replace ? write_replacement : UCNV_TO_U_CALLBACK_STOP, NULL,
                        NULL, NULL, &status);
    if (U_FAILURE(status))
        g_error("ICU cannot convert from %s: %s", encoding, u_errorName(status));
    coder->corrections = mpwc_code_page_corrections(encoding, coder->from);
    /* A unit takes up to three bytes. */
    coder->pivot_units = block_bytes / 3 + 1;
    coder->pivot = g_new(UChar, coder->pivot_units);
    return &coder->stream;
}
