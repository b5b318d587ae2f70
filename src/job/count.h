/* The counting phase: from the listed files to each word's counts in one rank's sorter. */
#pragma once

#include "count/screen.h"
#include "count/tape.h"
#include "job/reduced.h"
#include "summary/inspect.h"
#include "words/words.h"

/* What an earlier pass has left. Each member is NULL on all ranks or on none, and its memory comes
 * out of the budgets. */
typedef struct {
    MpwcScreen *screen;
    MpwcTape *tape; /* with a screen: this rank's words, to be counted in place of the input */
} MpwcForeknowledge;

/* The most that it may take of the table's and the sorter's budgets. */
#define MPWC_FOREKNOWLEDGE_SHARE 0.75

/* Collective; NULL on all ranks or on none. Only rank 0 has the listing. */
MPWC_CHECKED MpwcReduced *mpwc_count(const MpwcContext *context, MpwcListing *listing,
                                     MpwcWords *words, MpwcInspector *inspector,
                                     MpwcForeknowledge known, GError **error);
