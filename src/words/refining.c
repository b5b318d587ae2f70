#include "words/refining.h"

#include "base/error.h"

/* A pull ends when it has taken this many bytes of tokens, or copied as many of words. */
#define PULL_BYTES (16 * MPWC_KIB)

struct MpwcRefining {
    MpwcRefiner *refiner;
    const MpwcStopwords *stopwords;
    bool stored, keeps_ascii;
    const MpwcRecord *tokens; /* those not yet begun */
    size_t tokens_left;

    /* The token under way. */
    uint64_t count;
    MpwcBatch words;
    size_t next_word;
    bool more;

    uint8_t copies[PULL_BYTES + MPWC_PADDING];
};

MpwcRefining *mpwc_refining_new(MpwcRefiner *refiner, const MpwcStopwords *stopwords, bool stored)
{
    MpwcRefining *refining = g_new0(MpwcRefining, 1);
    refining->refiner = refiner;
    refining->stopwords = stopwords;
    refining->stored = stored;
    refining->keeps_ascii = stopwords == NULL && mpwc_refiner_keeps_ascii(refiner);
    return refining;
}

void mpwc_refining_free(MpwcRefining *refining)
{
    g_free(refining);
}

void mpwc_refining_begin(MpwcRefining *refining, const MpwcRecord *tokens, size_t n)
{
    refining->tokens = tokens;
    refining->tokens_left = n;
    refining->words.n = refining->next_word = 0;
    refining->more = false;
}

static bool holds_stopword(const MpwcStopwords *stopwords, MpwcBytes ngram)
{
    for (const uint8_t *space; (space = memchr(ngram.data, ' ', ngram.size)) != NULL;) {
        size_t size = (size_t)(space - ngram.data);
        if (mpwc_is_stopword(stopwords, (MpwcBytes){ngram.data, size}))
            return true;
        ngram = mpwc_bytes_after(ngram, size + 1);
    }
    return mpwc_is_stopword(stopwords, ngram);
}

static bool is_stopped(const MpwcRefining *refining, MpwcBytes word)
{
    return refining->stored && refining->stopwords != NULL
               ? holds_stopword(refining->stopwords, word)
               : mpwc_is_stopword(refining->stopwords, word);
}

static MPWC_CHECKED bool begin_token(MpwcRefining *refining, GError **error)
{
    const MpwcBytes token = refining->tokens->word;
    if (refining->stored && mpwc_refiner_splits(refining->refiner) &&
        memchr(token.data, ' ', token.size) != NULL)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "'%.*s' is an n-gram, which --words unicode cannot split again; give "
                         "that option when counting the text",
                         (int)MIN(token.size, 60), token.data);
    refining->count = refining->tokens->count;
    refining->tokens++;
    refining->tokens_left--;
    refining->words = mpwc_refine(refining->refiner, token, &refining->more);
    refining->next_word = 0;
    return true;
}

MPWC_INLINE MpwcLane find_high_bytes(MpwcLane bytes)
{
    return (MpwcLane)(bytes >= 0x80);
}

/* Gives the next tokens as they are, for as long as they are ASCII and the pull has room. */
static size_t pass_ascii(MpwcRefining *refining, MpwcRecord *to, size_t room, size_t *taken)
{
    const MpwcRecord *tokens = refining->tokens;
    const size_t most = MIN(room, refining->tokens_left);
    size_t n = 0, bytes = *taken;
    for (; n < most && bytes < PULL_BYTES && mpwc_is_unmarked(tokens[n].word, find_high_bytes);
         n++) {
        bytes += tokens[n].word.size;
        to[n] = tokens[n];
    }
    refining->tokens += n;
    refining->tokens_left -= n;
    *taken = bytes;
    return n;
}

bool mpwc_refining_next(MpwcRefining *refining, MpwcRecord refined[MPWC_RECORD_BATCH], size_t *n,
                        bool *done, GError **error)
{
    size_t found = 0, taken = 0, copied = 0;
    while (found < MPWC_RECORD_BATCH) {
        if (refining->next_word < refining->words.n) {
            MpwcBytes word = mpwc_batch_word(&refining->words, refining->next_word++);
            if (is_stopped(refining, word))
                continue;
            refined[found++] = (MpwcRecord){word, refining->count};
            /* The last word of a pull can stay where the refiner has it. */
            if (copied + word.size > PULL_BYTES)
                break;
            mpwc_copy_padded(refining->copies + copied, word.data, word.size);
            refined[found - 1].word.data = refining->copies + copied;
            copied += word.size;
        } else if (taken >= PULL_BYTES || (!refining->more && refining->tokens_left == 0)) {
            break;
        } else if (refining->more) {
            refining->words = mpwc_refine_more(refining->refiner, &refining->more);
            refining->next_word = 0;
            taken = PULL_BYTES;
        } else if (refining->keeps_ascii &&
                   mpwc_is_unmarked(refining->tokens->word, find_high_bytes)) {
            found += pass_ascii(refining, refined + found, MPWC_RECORD_BATCH - found, &taken);
        } else {
            taken += refining->tokens->word.size;
            if (!begin_token(refining, error))
                return false;
        }
    }
    *n = found;
    *done =
        refining->next_word == refining->words.n && !refining->more && refining->tokens_left == 0;
    return true;
}
