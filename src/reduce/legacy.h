/* The sorter, for callers that push records through sinks. */
#pragma once

#include "reduce/sorter.h"
#include "shuffle/exchange.h"

/* The way in. Spills whenever the sorter is full. */
MpwcInbox mpwc_sorter_inbox(MpwcSorter *sorter);

/* Gives the sink one pass. */
bool mpwc_sorter_read(MpwcSorter *sorter, MpwcRecordSink sink, GError **error);
