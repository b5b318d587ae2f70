/* What a job measures about itself, for the summary, --stats and --report. */
#pragma once

#include "cli/options.h"
#include "comm/comm.h"
#include "input/reader.h"
#include "records/parser.h"

typedef enum {
    MPWC_TIME_PLAN,
    MPWC_TIME_COUNT,
    MPWC_TIME_SHUFFLE, /* draining and refining words, exchanging them, and spilling */
    MPWC_TIME_WRITE,   /* the last sort or merge too */
    MPWC_TIME_WAIT,    /* for other ranks */
    MPWC_TIMES,
} MpwcTime;

/* What a rank, or a whole job, has counted about its work. Only uint64_t, so that those of all
 * ranks can be summed as an array. */
typedef struct {
    MpwcReadTally read;
    MpwcRecordTally records;
    uint64_t words_low, words_high; /* the two halves of every count, so that no sum overflows */
    uint64_t distinct_words, written_lines;
    uint64_t omits_distinct;        /* not 0 if rare words may be missing from that number */
    uint64_t words_in_named_groups; /* of records with a value for --by's field */
    uint64_t traits[MPWC_TRAITS];   /* distinct words that have each */
    uint64_t spilled_bytes, shuffled_bytes, shared_bytes, skipped;
    uint64_t guarded_cells; /* see MpwcRowFormat */
    uint64_t replacements;  /* not 0 if the result holds U+FFFD; only under `implies_repair` */
    /* Rank 0 counts these as it lists; any rank adds the members of archives. */
    uint64_t files, hidden, special, incomplete_results;
} MpwcJobTally;

typedef struct {
    MpwcJobTally tally;
    double seconds[MPWC_TIMES], cpu_seconds[MPWC_TIMES];
    uint64_t budget_bytes;
    /* The clock. */
    int64_t started;
    MpwcTime running;
    double seconds_at, cpu_seconds_at;
} MpwcFigures;

/* Charges the time since the last call to what was running. */
void mpwc_figures_charge(MpwcFigures *figures);

/* Says what runs from now on. It costs nothing if that was running already. */
static inline void mpwc_figures_switch(MpwcFigures *figures, MpwcTime next)
{
    if (figures->running != next)
        mpwc_figures_charge(figures);
    figures->running = next;
}

/* Collective. The sum of all ranks' tallies. */
MpwcJobTally mpwc_figures_sum(const MpwcFigures *figures, MpwcComm *comm);

/* Adds low + 2^32 * high. */
void mpwc_tally_add_words(MpwcJobTally *tally, uint64_t low, uint64_t high);
/* Saturates at 2^64 - 1, which only --merge can reach. */
uint64_t mpwc_tally_words(const MpwcJobTally *tally);

/* In seconds, since the process started. */
double mpwc_figures_age(const MpwcFigures *figures);
