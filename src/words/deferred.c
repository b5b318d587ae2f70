#include "words/deferred.h"

#include "base/error.h"

/* A pull ends when it has taken this many bytes of tokens, or copied as many of words. */
#define PULL_BYTES (16 * MPWC_KIB)

/* For --skip. Each line costs a call of the matcher, and one letter past ASCII slows all of it. */
#define TOKENS_A_LINE 8

struct MpwcDeferred {
    MpwcRefiner *refiner;
    const MpwcStopwords *stopwords;
    bool stored, keeps_ascii;

    MpwcSkip *skip; /* may be NULL */
    MpwcFolder *folder;
    const MpwcRecord *unskipped;
    size_t unskipped_left;
    MpwcBuffer joined;
    MpwcRecord skipped[MPWC_RECORD_BATCH];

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
    mpwc_buffer_clear(&deferred->joined);
    g_free(deferred);
}

void mpwc_deferred_add_skip(MpwcDeferred *deferred, MpwcSkip *skip, MpwcFolder *folder)
{
    deferred->skip = skip;
    deferred->folder = folder;
}

void mpwc_deferred_begin(MpwcDeferred *deferred, const MpwcRecord *tokens, size_t n)
{
    deferred->tokens = deferred->unskipped = tokens;
    deferred->tokens_left = deferred->skip == NULL ? n : 0;
    deferred->unskipped_left = n - deferred->tokens_left;
    deferred->words.n = deferred->next_word = 0;
    deferred->more = false;
}

MPWC_INLINE MpwcLane find_separators(MpwcLane bytes)
{
    return (MpwcLane)((bytes == ' ') | (bytes == '\n'));
}

/* Takes some of `unskipped`, and makes `tokens` what the patterns leave of them. */
static MPWC_CHECKED bool skip_some(MpwcDeferred *deferred, GError **error)
{
    const MpwcRecord *tokens = deferred->unskipped;
    MpwcBuffer *joined = &deferred->joined;
    size_t n = 0;
    for (joined->size = 0; n < deferred->unskipped_left && joined->size < PULL_BYTES;) {
        mpwc_buffer_append_padded(joined, tokens[n++].word);
        mpwc_buffer_append_byte(joined, n % TOKENS_A_LINE == 0 ? '\n' : ' ');
    }
    deferred->unskipped += n;
    deferred->unskipped_left -= n;

    bool is_ascii;
    MpwcBytes text = mpwc_fold(deferred->folder, mpwc_buffer_bytes(joined), &is_ascii);
    g_autoptr(GArray) bad_lines = mpwc_bad_lines_new();
    mpwc_skip_apply(deferred->skip, &text, bad_lines);
    /* Only PCRE2's own limits are left to give a line up. */
    if (bad_lines->len > 0)
        return mpwc_fail(error, MPWC_ERROR_FAILED, "%s",
                         g_array_index(bad_lines, MpwcBadLine, 0).why);

    size_t left = 0;
    for (size_t i = 0; i < n; i++) {
        const size_t size = mpwc_lane_find(text, find_separators);
        deferred->skipped[left] = (MpwcRecord){{text.data, size}, tokens[i].count};
        left += size > 0;
        text = mpwc_bytes_after(text, size + 1);
    }
    deferred->tokens = deferred->skipped;
    deferred->tokens_left = left;
    return true;
}

static bool has_tokens(const MpwcDeferred *deferred)
{
    return deferred->next_word < deferred->words.n || deferred->more || deferred->tokens_left > 0;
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
    if (!has_tokens(deferred) && deferred->unskipped_left > 0 && !skip_some(deferred, error))
        return false;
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
    *done = !has_tokens(deferred) && deferred->unskipped_left == 0;
    return true;
}
