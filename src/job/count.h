/* The counting phase: from the listed files to each word's counts in one rank's sorter. */
#pragma once

#include "count/screen.h"
#include "job/inspect.h"
#include "job/reduced.h"
#include "words/words.h"

/* Collective; NULL on all ranks or on none. Only rank 0 has the listing. The screen may be NULL. */
MPWC_CHECKED MpwcReduced *mpwc_count(const MpwcContext *context, MpwcListing *listing,
                                     MpwcWords *words, MpwcInspector *inspector, MpwcScreen *screen,
                                     GError **error);

/* Of all the files; 0 without a listing. */
uint64_t mpwc_stored_bytes(const MpwcListing *listing);
