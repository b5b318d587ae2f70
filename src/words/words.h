/* From text to what is counted, under all the word options.
 *
 * Text is folded and has its --skip matches deleted if there are patterns, and is scanned for
 * tokens. If order matters, or --only is to keep words out of the table, the tokens are then
 * refined and the n-grams made. Otherwise they are counted as they are, and refined when the table
 * is drained; so are they cleared of matches, if those cannot depend on the rest of the line. What
 * a chunk gives does not depend on those before it, so input may be read again.
 *
 * The caller pulls, and one pull takes about MPWC_SCAN_BYTES of text however long the line is, so
 * the table can be drained between any two. */
#pragma once

#include "kernel/kernel.h"
#include "words/deferred.h"

typedef struct {
    const MpwcWordRules *rules; /* borrowed */
    const MpwcKernel *kernel;
    const char *skip_name; /* NULL without --skip */
    MpwcBytes skip_text;
    MpwcBytes stopwords_text; /* padded */
    bool selects;             /* --only: nothing counts but what mpwc_words_select() is given */
    bool stored;              /* the tokens come from --merge */
    uint64_t first_line;      /* lines are documents from here on, which no record may be */
    GPtrArray *notes;         /* takes what the user should know of the lists */
} MpwcWordsConfig;

typedef struct MpwcWords MpwcWords;

MPWC_CHECKED MpwcWords *mpwc_words_new(const MpwcWordsConfig *config, GError **error);
void mpwc_words_free(MpwcWords *words);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcWords, mpwc_words_free)

/* Before the first chunk: takes the next whole lines of the --only list, which are padded. */
MPWC_CHECKED bool mpwc_words_select(MpwcWords *words, MpwcBytes lines, GError **error);
/* A note on those that hold nothing to count, in a list of this name; NULL if there is none. */
char *mpwc_words_describe_useless(const MpwcWords *words, const char *name);

/* Whether chunks must be whole lines, and each string of a record a chunk. */
bool mpwc_words_need_lines(const MpwcWords *words);

/* Starts on a chunk, which must last until mpwc_words_next() is done with it. The lines that --skip
 * gives up are left out, and appended to `bad_lines` as MpwcBadLine. */
void mpwc_words_begin(MpwcWords *words, const MpwcChunk *chunk, GArray *bad_lines);

/* Gives the next of what is to be counted in the chunk; under --once-per, with documents as values.
 * The batch may be empty, is to be counted even if *done, and lasts until the next call. */
MPWC_CHECKED bool mpwc_words_next(MpwcWords *words, MpwcBatch *batch, bool *done, GError **error);

/* What is to refine the tokens once they are counted; NULL if they need no more. It lasts as long
 * as `words`, and may be used while a chunk is under way: neither disturbs the other. */
MpwcDeferred *mpwc_words_deferred(const MpwcWords *words);
