#include "reduce/merge.h"

#define LOOKAHEAD ((size_t)32)

typedef struct {
    /* Of the current record. Most comparisons end at these two. */
    uint64_t major, prefix;
    const MpwcRecord *record; /* NULL after the last */
    size_t next, n;
    MpwcRecord records[LOOKAHEAD];
    uint64_t majors[LOOKAHEAD];
    MpwcRunReader reader;
} Cursor;

MPWC_INLINE bool advance(Cursor *cursor, const MpwcOrder *order, GError **error)
{
    if (cursor->next == cursor->n) {
        cursor->next = 0;
        cursor->n = LOOKAHEAD;
        if (!mpwc_run_read(&cursor->reader, cursor->records, &cursor->n, error))
            return false;
        if (cursor->n == 0) {
            cursor->major = cursor->prefix = UINT64_MAX;
            cursor->record = NULL;
            return true;
        }
        mpwc_order_majors(order, cursor->records, cursor->n, cursor->majors);
    }
    cursor->major = cursor->majors[cursor->next];
    cursor->record = &cursor->records[cursor->next++];
    cursor->prefix = mpwc_load_prefix(cursor->record->word.data, MIN(cursor->record->word.size, 8));
    return true;
}

MPWC_INLINE bool precedes(const Cursor *a, const Cursor *b)
{
    if (a->major != b->major)
        return a->major < b->major;
    if (a->prefix != b->prefix)
        return a->prefix < b->prefix;
    if (a->record == NULL || b->record == NULL)
        return b->record == NULL;
    return mpwc_bytes_compare(a->record->word, b->record->word) < 0;
}

/* A tournament: cursor i is leaf n + i, and each inner node keeps the loser of its match. Plays a
 * cursor's way up and returns the winner, or NULL if it has to wait at a node for its opponent. */
MPWC_INLINE Cursor *play(Cursor **losers, size_t leaf, Cursor *cursor)
{
    for (size_t node = leaf / 2; node > 0; node /= 2) {
        Cursor *other = losers[node];
        if (G_UNLIKELY(other == NULL)) {
            losers[node] = cursor;
            return NULL;
        }
        bool beaten = precedes(other, cursor);
        losers[node] = beaten ? cursor : other;
        cursor = beaten ? other : cursor;
    }
    return cursor;
}

static bool merge_cursors(Cursor *cursors, size_t n, const MpwcOrder *order, MpwcSum *sum,
                          GError **error)
{
    g_autofree Cursor **losers = g_new0(Cursor *, n);
    Cursor *winner = NULL;
    for (size_t i = 0; i < n; i++) {
        if (!advance(&cursors[i], order, error))
            return false;
        winner = play(losers, n + i, &cursors[i]);
    }
    g_assert(winner != NULL);

    g_auto(MpwcBuffer) word = {0};
    while (winner->record != NULL) {
        uint64_t prefix = winner->prefix;
        word.size = 0;
        mpwc_buffer_append_padded(&word, winner->record->word);
        do {
            mpwc_sum_add(sum, winner->record->count);
            if (!advance(winner, order, error))
                return false;
            winner = play(losers, n + (size_t)(winner - cursors), winner);
        } while (winner->prefix == prefix && winner->record != NULL &&
                 mpwc_bytes_equal(winner->record->word, mpwc_buffer_bytes(&word)));
        if (!mpwc_sum_emit(sum, mpwc_buffer_bytes(&word), error))
            return false;
    }
    return true;
}

bool mpwc_merge(MpwcRun *const *runs, size_t n, const MpwcOrder *order, MpwcSum *sum,
                GError **error)
{
    g_autofree Cursor *cursors = g_new0(Cursor, n);
    for (size_t i = 0; i < n; i++)
        cursors[i].reader.run = runs[i];
    bool merged = merge_cursors(cursors, n, order, sum, error);
    for (size_t i = 0; i < n; i++)
        mpwc_run_reader_clear(&cursors[i].reader);
    return merged;
}
