#include "words/sentences.h"

#include "base/buffer.h"
#include "base/paragraphs.h"
#include "words/locale.h"

#include <unicode/ubrk.h>

struct MpwcSentences {
    UBreakIterator *breaks;
    UText view; /* of `unwrapped` */
    MpwcBytes text;
    size_t start, end; /* of the paragraph under way */
    size_t found;      /* the end of the last sentence */
    MpwcBuffer unwrapped;
};

MpwcSentences *mpwc_sentences_new(const char *locale, GError **error)
{
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *breaks = ubrk_open(UBRK_SENTENCE, mpwc_locale(locale).id, NULL, 0, &status);
    if (U_FAILURE(status)) {
        mpwc_fail(error, MPWC_ERROR_FAILED, "ICU has no sentence boundaries: %s",
                  u_errorName(status));
        return NULL;
    }
    MpwcSentences *sentences = g_new(MpwcSentences, 1);
    *sentences = (MpwcSentences){breaks, UTEXT_INITIALIZER};
    return sentences;
}

void mpwc_sentences_free(MpwcSentences *sentences)
{
    ubrk_close(sentences->breaks);
    utext_close(&sentences->view);
    mpwc_buffer_clear(&sentences->unwrapped);
    g_free(sentences);
}

void mpwc_sentences_begin(MpwcSentences *sentences, MpwcBytes text)
{
    sentences->text = text;
    sentences->found = sentences->end = 0;
}

static void begin_paragraph(MpwcSentences *sentences)
{
    const MpwcBytes text = sentences->text;
    const size_t start = sentences->end;
    const size_t last = mpwc_find_paragraph_end(MPWC_LINE_HAS_TEXT, text, start);
    sentences->start = start;
    sentences->end = MIN(last + 1, text.size);

    const size_t size = sentences->end - start;
    uint8_t *unwrapped = mpwc_buffer_reserve(&sentences->unwrapped, size);
    for (size_t i = 0; i < size; i++) {
        const uint8_t byte = text.data[start + i];
        unwrapped[i] = byte == '\n' || byte == '\r' ? ' ' : byte;
    }
    UErrorCode status = U_ZERO_ERROR;
    utext_openUTF8(&sentences->view, (const char *)unwrapped, (int64_t)size, &status);
    ubrk_setUText(sentences->breaks, &sentences->view, &status);
    g_assert(U_SUCCESS(status));
}

size_t mpwc_sentences_next(MpwcSentences *sentences)
{
    if (sentences->found == sentences->end)
        begin_paragraph(sentences);
    const int32_t end = ubrk_next(sentences->breaks);
    return sentences->found = end != UBRK_DONE ? sentences->start + (size_t)end : sentences->end;
}
