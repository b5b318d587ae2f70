/* Double-entry bookkeeping for the audit. One stage credits an account with what it hands on, and
 * the next, on whichever rank, debits what it has dealt with. Over all ranks, each must come to 0.
 * Amounts wrap at 2^64. */
#pragma once

#include "base/bytes.h"

typedef enum {
    MPWC_ACCOUNT_STORED, /* ranges of files: listed; read, or passed over in _SKIPPED */
    MPWC_ACCOUNT_TEXT,   /* bytes of text: unpacked; counted, or passed over likewise */
    MPWC_ACCOUNT_WORDS,  /* words: put into a combiner; drained from it */
    MPWC_ACCOUNT_COUNTS, /* counts: left the combiners; summed by the reducers */
    MPWC_ACCOUNT_SORTED, /* distinct words: sent to be put in order; arrived */
    MPWC_ACCOUNT_LINES,  /* lines of the result: due; written */
    MPWC_ACCOUNTS,
} MpwcAccount;

/* Only uint64_t, so that ledgers can be summed as arrays. */
typedef struct {
    uint64_t balance[MPWC_ACCOUNTS];
    /* Pieces of a divided file that --keep-going gave up. Nobody can tell how much of the next
     * piece's first word was theirs, so with any the text need not balance. */
    uint64_t broken_pieces;
} MpwcLedger;

/* What a range of a file is worth. The ranges that tile a file add up to the worth of the whole;
 * with a gap, an overlap, or both, they all but certainly do not. A pipe has size 0. */
static inline uint64_t mpwc_range_worth(uint64_t file, uint64_t size, uint64_t begin, uint64_t end)
{
    const uint64_t edges[] = {begin, end == size ? UINT64_MAX : end};
    uint64_t marks[2];
    for (size_t i = 0; i < 2; i++)
        marks[i] = mpwc_bytes_hash((MpwcBytes){(const uint8_t *)&edges[i], sizeof *edges}, file);
    return marks[1] - marks[0];
}
