#include "input/transcode.h"

#include "base/error.h"

#include <inttypes.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#define PIVOT_UNITS 4096

typedef struct {
    MpwcStream stream;
    const char *encoding;
    UConverter *from, *to;
    MpwcBytes in;
    bool last, holds_output;
    uint64_t offset;
    UChar pivot[PIVOT_UNITS], *pivot_read, *pivot_written;
    size_t block_bytes;
    MpwcBuffer out;
} Transcoder;

bool mpwc_encoding_check(const char *name, bool *is_utf8, GError **error)
{
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = *name != '\0' ? ucnv_open(name, &status) : NULL;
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

static bool read_converted(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    Transcoder *coder = (Transcoder *)stream;
    char *start = (char *)mpwc_buffer_reserve(&coder->out, coder->block_bytes), *out = start;
    while (out == start && (coder->holds_output || !coder->last)) {
        if (!coder->holds_output) {
            if (!mpwc_stream_next(stream->below, &coder->in, error))
                return false;
            coder->last = coder->in.size == 0;
        }
        const char *first = (const char *)coder->in.data, *in = first;
        UErrorCode status = U_ZERO_ERROR;
        ucnv_convertEx(coder->to, coder->from, &out, start + coder->block_bytes, &in,
                       in + coder->in.size, coder->pivot, &coder->pivot_read, &coder->pivot_written,
                       coder->pivot + PIVOT_UNITS, false, (UBool)coder->last, &status);
        coder->in = (MpwcBytes){(const uint8_t *)in, coder->in.size - (size_t)(in - first)};
        coder->offset += (size_t)(in - first);
        coder->holds_output = status == U_BUFFER_OVERFLOW_ERROR;
        *block = (MpwcBytes){coder->out.data, (size_t)(out - start)};
        if (U_FAILURE(status) && !coder->holds_output)
            return mpwc_fail(error, MPWC_ERROR_INPUT,
                             "it is not valid %s near byte %" PRIu64
                             "; check the encoding, or give --invalid-utf8 replace",
                             coder->encoding, coder->offset);
    }
    return true;
}

static void close_transcoder(MpwcStream *stream)
{
    Transcoder *coder = (Transcoder *)stream;
    ucnv_close(coder->from);
    ucnv_close(coder->to);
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
    coder->from = ucnv_open(encoding, &status);
    coder->to = ucnv_open("UTF-8", &status);
    ucnv_setToUCallBack(coder->from, replace ? write_replacement : UCNV_TO_U_CALLBACK_STOP, NULL,
                        NULL, NULL, &status);
    if (U_FAILURE(status))
        g_error("ICU cannot convert from %s: %s", encoding, u_errorName(status));
    coder->pivot_read = coder->pivot_written = coder->pivot;
    coder->block_bytes = block_bytes;
    return &coder->stream;
}
