#include "reduce/merge.h"

#include "reduce/prefix.h"

typedef struct {
    MpwcPrefix prefix; /* of the record: most comparisons end here */
    MpwcRecord record; /* has no word after the last */
    MpwcRunReader reader;
} Cursor;

/* A tournament: cursor i is leaf n + i, and each inner node keeps the loser of its match. */
struct MpwcMerge {
    size_t n;
    Cursor *cursors, **losers;
    Cursor *winner; /* NULL at first. Between calls, its record has been given. */
};

MpwcMerge *mpwc_merge_new(MpwcRun *const *runs, size_t n)
{
    MpwcMerge *merge = g_new(MpwcMerge, 1);
    *merge = (MpwcMerge){n, g_new0(Cursor, n), g_new0(Cursor *, n)};
    for (size_t i = 0; i < n; i++)
        mpwc_run_reader_init(&merge->cursors[i].reader, runs[i]);
    return merge;
}

void mpwc_merge_free(MpwcMerge *merge)
{
    for (size_t i = 0; i < merge->n; i++)
        mpwc_run_reader_clear(&merge->cursors[i].reader);
    g_free(merge->cursors);
    g_free(merge->losers);
    g_free(merge);
}

/* Moves to the next record, if that is in the reader's buffer. */
MPWC_INLINE bool advance(Cursor *cursor)
{
    if (!mpwc_run_reader_next(&cursor->reader, &cursor->record))
        return false;
    cursor->prefix = mpwc_prefix_of(cursor->record.word);
    return true;
}

/* Moves on in any case, which may overwrite the cursor's earlier records. */
static MPWC_CHECKED bool advance_or_read(Cursor *cursor, GError **error)
{
    while (!advance(cursor)) {
        bool ended;
        if (!mpwc_run_reader_fill(&cursor->reader, &ended, error))
            return false;
        if (ended) {
            cursor->prefix = MPWC_PREFIX_MAX;
            cursor->record = (MpwcRecord){0};
            break;
        }
    }
    return true;
}

MPWC_INLINE bool precedes(const Cursor *a, const Cursor *b)
{
    if (G_LIKELY(a->prefix != b->prefix))
        return a->prefix < b->prefix;
    if (a->record.word.data == NULL || b->record.word.data == NULL)
        return b->record.word.data == NULL;
    return mpwc_padded_precedes(a->record.word, b->record.word);
}

/* Plays a cursor's way up and returns the winner, or NULL if it has to wait for an opponent. */
MPWC_INLINE Cursor *play(const MpwcMerge *merge, Cursor *cursor)
{
    Cursor **losers = merge->losers;
    for (size_t node = (merge->n + (size_t)(cursor - merge->cursors)) / 2; node > 0; node /= 2) {
        Cursor *players[] = {cursor, losers[node]};
        if (G_UNLIKELY(players[1] == NULL)) {
            losers[node] = cursor;
            return NULL;
        }
        bool beaten = precedes(players[1], cursor);
        losers[node] = players[!beaten];
        cursor = players[beaten];
    }
    return cursor;
}

bool mpwc_merge_next(MpwcMerge *merge, MpwcSorted *batch, GError **error)
{
    Cursor *winner = merge->winner;
    for (size_t i = 0; merge->winner == NULL || i == 0; i++) {
        Cursor *cursor = winner != NULL ? winner : &merge->cursors[i];
        if (!advance_or_read(cursor, error))
            return false;
        merge->winner = play(merge, cursor);
    }
    winner = merge->winner;

    size_t n = 0, bytes = 0;
    MpwcPrefix prefix = 0;
    while (winner->record.word.data != NULL) {
        const MpwcRecord record = winner->record;
        batch->same[n] = winner->prefix == prefix && n > 0 &&
                         mpwc_bytes_equal(record.word, batch->records[n - 1].word);
        batch->records[n++] = record;
        prefix = winner->prefix;
        bytes += record.word.size;
        if (n == MPWC_RECORD_BATCH || bytes >= MPWC_SORTED_BYTES || !advance(winner))
            break;
        winner = play(merge, winner);
    }
    merge->winner = winner;
    batch->n = n;
    return true;
}
