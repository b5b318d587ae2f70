#include "words/deferred.h"

#include "base/error.h"

/* A pull ends when it has taken this many bytes of tokens, or copied as many of words. */
#define PULL_BYTES (16 * MPWC_KIB)

struct MpwcDeferred {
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

MpwcDeferred *mpwc_deferred_new(MpwcRefiner *refiner, const MpwcStopwords *stopwords, bool stored)
{
    MpwcDeferred *deferred = g_new0(MpwcDeferred, 1);
    deferred->refiner = refiner;
    deferred->stopwords = stopwords;
    deferred->stored = stored;
    deferred->keeps_ascii = stopwords == NULL && mpwc_refiner_keeps_ascii(refiner);
    return deferred;
}

void mpwc_deferred_free(MpwcDeferred *deferred)
{
    g_free(deferred);
}

void mpwc_deferred_begin(MpwcDeferred *deferred, const MpwcRecord *tokens, size_t n)
{
    deferred->tokens = tokens;
    deferred->tokens_left = n;
    deferred->words.n = deferred->next_word = 0;
    deferred->more = false;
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

static bool is_stopped(const MpwcDeferred *deferred, MpwcBytes word)
{
    return deferred->stored && deferred->stopwords != NULL
               ? holds_stopword(deferred->stopwords, word)
               : mpwc_is_stopword(deferred->stopwords, word);
}

static MPWC_CHECKED bool begin_token(MpwcDeferred *deferred, GError **error)
{
    const MpwcBytes token = deferred->tokens->word;
    if (deferred->stored && mpwc_refiner_splits(deferred->refiner) &&
        memchr(token.data, ' ', token.size) != NULL)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "'%.*s' is an n-gram, which --words unicode cannot split again; give "
                         "that option when counting the text",
                         (int)MIN(token.size, 60), token.data);
    deferred->count = deferred->tokens->count;
    deferred->tokens++;
    deferred->tokens_left--;
    deferred->words = mpwc_refine(deferred->refiner, token, &deferred->more);
    deferred->next_word = 0;
    return true;
}

MPWC_INLINE MpwcLane find_high_bytes(MpwcLane bytes)
{
    return (MpwcLane)(bytes >= 0x80);
}

/* Gives the next tokens as they are, for as long as they are ASCII and the pull has room. */
static size_t pass_ascii(MpwcDeferred *deferred, MpwcRecord *to, size_t room, size_t *taken)
{
    const MpwcRecord *tokens = deferred->tokens;
    const size_t most = MIN(room, deferred->tokens_left);
    size_t n = 0, bytes = *taken;
    for (; n < most && bytes < PULL_BYTES && mpwc_is_unmarked(tokens[n].word, find_high_bytes);
         n++) {
        bytes += tokens[n].word.size;
        to[n] = tokens[n];
    }
    deferred->tokens += n;
    deferred->tokens_left -= n;
    *taken = bytes;
    return n;
}

bool mpwc_deferred_next(MpwcDeferred *deferred, MpwcRecord refined[MPWC_RECORD_BATCH], size_t *n,
                        bool *done, GError **error)
{
    size_t found = 0, taken = 0, copied = 0;
    while (found < MPWC_RECORD_BATCH) {
        if (deferred->next_word < deferred->words.n) {
            MpwcBytes word = mpwc_batch_word(&deferred->words, deferred->next_word++);
            if (is_stopped(deferred, word))
                continue;
            refined[found++] = (MpwcRecord){word, deferred->count};
            /* The last word of a pull can stay where the refiner has it. */
            if (copied + word.size > PULL_BYTES)
                break;
            mpwc_copy_padded(deferred->copies + copied, word.data, word.size);
            refined[found - 1].word.data = deferred->copies + copied;
            copied += word.size;
        } else if (taken >= PULL_BYTES || (!deferred->more && deferred->tokens_left == 0)) {
            break;
        } else if (deferred->more) {
            deferred->words = mpwc_refine_more(deferred->refiner, &deferred->more);
            deferred->next_word = 0;
            taken = PULL_BYTES;
        } else if (deferred->keeps_ascii &&
                   mpwc_is_unmarked(deferred->tokens->word, find_high_bytes)) {
            found += pass_ascii(deferred, refined + found, MPWC_RECORD_BATCH - found, &taken);
        } else {
            taken += deferred->tokens->word.size;
            if (!begin_token(deferred, error))
                return false;
        }
    }
    *n = found;
    *done =
        deferred->next_word == deferred->words.n && !deferred->more && deferred->tokens_left == 0;
    return true;
}
