#include "words/memo.h"

#include "base/buffer.h"
#include "base/pages.h"

#define SLOT_BITS  16
#define SLOT_BYTES 28 /* 14 letters of Greek or Cyrillic */
#define SLOT_WORDS 5

/* Slots are fetched this many tokens ahead. */
#define STEP_TOKENS 256

/* One cache line. A token has one slot, and takes it from whichever token had it. */
typedef struct {
    uint8_t token[SLOT_BYTES];
    uint8_t token_size; /* 0 if the slot is free */
    uint8_t n, size;    /* of the words, which have nothing between them */
    uint8_t ends[SLOT_WORDS];
    uint8_t words[SLOT_BYTES];
} Slot;
_Static_assert(sizeof(Slot) == 64, "a slot is a cache line");

struct MpwcMemo {
    MpwcRefiner *refiner;
    const MpwcStopwords *stopwords;
    bool marks_stopwords;
    MpwcPages slots;

    const MpwcExtent *rough; /* the stretch that the last token was in, or before */
    MpwcPassage tokens;
    size_t next_token;
    /* What the refiner has yet to give of the token before that. */
    MpwcBatch part;
    size_t next_word;
    bool more_parts;

    /* The words to give. */
    MpwcBuffer text;
    size_t n;
    MpwcExtent extents[MPWC_BATCH_WORDS];
    uint16_t origins[MPWC_BATCH_WORDS]; /* each one's token */
    uint64_t span_numbers[MPWC_BATCH_WORDS];
    uint64_t documents[MPWC_BATCH_WORDS];
};

MpwcMemo *mpwc_memo_new(MpwcRefiner *refiner, const MpwcStopwords *stopwords, bool marks_stopwords)
{
    MpwcMemo *memo = g_new0(MpwcMemo, 1);
    memo->refiner = refiner;
    memo->stopwords = stopwords;
    memo->marks_stopwords = marks_stopwords;
    mpwc_pages_reserve(&memo->slots, sizeof(Slot) << SLOT_BITS);
    return memo;
}

void mpwc_memo_free(MpwcMemo *memo)
{
    mpwc_pages_clear(&memo->slots);
    mpwc_buffer_clear(&memo->text);
    g_free(memo);
}

void mpwc_memo_begin_chunk(MpwcMemo *memo, const MpwcExtent *rough)
{
    static const MpwcExtent all = {0, UINT32_MAX};
    memo->rough = rough != NULL ? rough : &all;
}

void mpwc_memo_begin(MpwcMemo *memo, const MpwcPassage *tokens)
{
    memo->tokens = *tokens;
    memo->next_token = 0;
}

static bool is_within_token(const MpwcMemo *memo)
{
    return memo->next_word < memo->part.n || memo->more_parts;
}

bool mpwc_memo_is_done(const MpwcMemo *memo)
{
    return memo->next_token == memo->tokens.batch.n && !is_within_token(memo);
}

/* A collision costs only a miss, so the hash needs no seed. */
MPWC_INLINE Slot *find_slot(Slot *slots, MpwcBytes token)
{
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    MpwcLaneHalves key = (MpwcLaneHalves)(mpwc_lane_load(token.data) & mpwc_lane_mask(token.size));
    return slots +
           (((key[0] + token.size) * golden + key[1] * (golden * golden)) >> (64 - SLOT_BITS));
}

MPWC_INLINE bool holds(const Slot *slot, MpwcBytes token)
{
    const uint8_t *mask = mpwc_mask_ramp + MPWC_PADDING - slot->token_size;
    MpwcLane difference = {0};
    for (size_t at = 0; at < SLOT_BYTES; at += sizeof(MpwcLane))
        difference |=
            (mpwc_lane_load((const uint8_t *)slot + at) ^ mpwc_lane_load(token.data + at)) &
            mpwc_lane_load(mask + at);
    return !mpwc_lane_any(difference) && slot->token_size == token.size;
}

/* Gives the words of the next tokens as far as their slots hold them, and returns how many tokens
 * that is. There must be room for all the words. */
static size_t recall(MpwcMemo *memo, Slot *const *slots, size_t most)
{
    const MpwcBatch tokens = memo->tokens.batch;
    const size_t first = memo->next_token;
    uint8_t *text = mpwc_buffer_reserve(&memo->text, most * SLOT_BYTES) - memo->text.size;
    uint32_t size = (uint32_t)memo->text.size;
    size_t n = memo->n, i = 0;
    for (; i < most && G_LIKELY(holds(slots[i], mpwc_batch_word(&tokens, first + i))); i++) {
        const Slot *slot = slots[i];
        /* Nearly all tokens have at most two words, so two are written whatever their number. */
        memo->extents[n] = (MpwcExtent){size, size + slot->ends[0]};
        memo->origins[n] = (uint16_t)(first + i);
        size_t word = 1;
        do {
            memo->extents[n + word] =
                (MpwcExtent){size + slot->ends[word - 1], size + slot->ends[word]};
            memo->origins[n + word] = (uint16_t)(first + i);
        } while (G_UNLIKELY(++word < slot->n));
        memcpy(text + size, slot->words, SLOT_BYTES);
        size += slot->size;
        n += slot->n;
    }
    memo->text.size = size;
    memo->n = n;
    memo->next_token += i;
    return i;
}

/* Gives as many of the part's words as there is room for. */
static void take_part(MpwcMemo *memo)
{
    static const uint8_t stopped[1 + MPWC_PADDING] = {MPWC_STOPPED};
    while (memo->next_word < memo->part.n && memo->n < MPWC_BATCH_WORDS) {
        MpwcBytes word = mpwc_batch_word(&memo->part, memo->next_word++);
        if (mpwc_is_stopword(memo->stopwords, word)) {
            if (!memo->marks_stopwords)
                continue;
            word = (MpwcBytes){stopped, 1};
        }
        const size_t start = memo->text.size;
        mpwc_buffer_append_padded(&memo->text, word);
        memo->extents[memo->n] = (MpwcExtent){(uint32_t)start, (uint32_t)memo->text.size};
        memo->origins[memo->n++] = (uint16_t)(memo->next_token - 1);
    }
}

/* Refines the next token, and leaves its words in the slot if they fit. */
static void learn(MpwcMemo *memo, Slot *slot)
{
    const MpwcBytes token = mpwc_batch_word(&memo->tokens.batch, memo->next_token++);
    const size_t first = memo->n, start = memo->text.size;
    memo->part = mpwc_refine(memo->refiner, token, &memo->more_parts);
    memo->next_word = 0;
    take_part(memo);

    const size_t n = memo->n - first, size = memo->text.size - start;
    if (token.size > SLOT_BYTES || size > SLOT_BYTES || n > SLOT_WORDS || is_within_token(memo))
        return;
    memcpy(slot->token, token.data, SLOT_BYTES);
    memcpy(slot->words, memo->text.data + start, SLOT_BYTES);
    slot->token_size = (uint8_t)token.size;
    slot->n = (uint8_t)n;
    slot->size = (uint8_t)size;
    for (size_t i = 0; i < n; i++)
        slot->ends[i] = (uint8_t)(memo->extents[first + i].end - start);
}

/* How many more tokens are sure to fit, if their slots hold them. */
static size_t room(const MpwcMemo *memo)
{
    return is_within_token(memo) ? 0 : (MPWC_BATCH_WORDS - memo->n) / SLOT_WORDS;
}

/* Takes up to STEP_TOKENS tokens of the rough stretch. Returns whether more may fit. */
static bool refine_some(MpwcMemo *memo)
{
    const MpwcBatch tokens = memo->tokens.batch;
    const size_t first = memo->next_token, most = MIN(tokens.n - first, STEP_TOKENS);
    const uint32_t end = memo->rough->end;
    Slot *all = (Slot *)(void *)memo->slots.data, *slots[STEP_TOKENS];
    size_t n = 0;
    for (; n < most && tokens.extents[first + n].end <= end; n++) {
        slots[n] = find_slot(all, mpwc_batch_word(&tokens, first + n));
        __builtin_prefetch(slots[n]);
    }
    for (size_t i = 0; i < n;) {
        if (room(memo) < n - i)
            return false;
        i += recall(memo, slots + i, n - i);
        if (i < n)
            learn(memo, slots[i++]);
    }
    return true;
}

/* Gives the tokens before the rough stretch as they are. Returns whether any did fit. */
static bool pass_some(MpwcMemo *memo)
{
    const MpwcBatch tokens = memo->tokens.batch;
    const size_t first = memo->next_token, most = MIN(tokens.n - first, room(memo));
    const MpwcExtent *from = tokens.extents + first;
    const uint32_t end = memo->rough->start, shift = (uint32_t)memo->text.size - from->start;
    MpwcExtent *extents = memo->extents + memo->n;
    uint16_t *origins = memo->origins + memo->n;
    size_t n = 0;
    for (; n < most && from[n].end <= end; n++) {
        extents[n] = (MpwcExtent){from[n].start + shift, from[n].end + shift};
        origins[n] = (uint16_t)(first + n);
    }
    if (n == 0)
        return false;
    mpwc_buffer_append_padded(
        &memo->text, (MpwcBytes){tokens.text + from->start, from[n - 1].end - from->start});
    memo->n += n;
    memo->next_token += n;
    return true;
}

static bool step(MpwcMemo *memo)
{
    const MpwcExtent token = memo->tokens.batch.extents[memo->next_token];
    while (memo->rough->end < token.end)
        memo->rough++;
    return token.start < memo->rough->start ? pass_some(memo) : refine_some(memo);
}

static const uint64_t *gather(const MpwcMemo *memo, const uint64_t *of_tokens, uint64_t *of_words)
{
    if (of_tokens == NULL)
        return NULL;
    for (size_t i = 0, n = memo->n; i < n; i++)
        of_words[i] = of_tokens[memo->origins[i]];
    return of_words;
}

MpwcPassage mpwc_memo_next(MpwcMemo *memo)
{
    memo->text.size = memo->n = 0;
    if (memo->next_word == memo->part.n && memo->more_parts) {
        memo->part = mpwc_refine_more(memo->refiner, &memo->more_parts);
        memo->next_word = 0;
    }
    take_part(memo);
    while (memo->next_token < memo->tokens.batch.n && step(memo))
        ;
    g_assert(memo->text.size <= UINT32_MAX);
    return (MpwcPassage){{memo->text.data, memo->extents,
                          gather(memo, memo->tokens.batch.values, memo->documents), memo->n},
                         gather(memo, memo->tokens.span_numbers, memo->span_numbers),
                         memo->tokens.last && mpwc_memo_is_done(memo)};
}
