/* --span sentence: ICU's sentences, within paragraphs whose line ends count as spaces. */
#pragma once

#include "base/bytes.h"

typedef struct MpwcSentences MpwcSentences;

/* `locale` is as for mpwc_locale(). */
MPWC_CHECKED MpwcSentences *mpwc_sentences_new(const char *locale, GError **error);
void mpwc_sentences_free(MpwcSentences *sentences);

/* Starts on whole, padded paragraphs, which must last until their last sentence has been found. */
void mpwc_sentences_begin(MpwcSentences *sentences, MpwcBytes text);

/* The offset at which the next sentence ends. Only while some text is left. */
size_t mpwc_sentences_next(MpwcSentences *sentences);
