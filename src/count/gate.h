/* Keeps a word out of the table until it comes a second time. Where most words come only once, as
 * n-grams do, to store one and drain it costs several times as much as to note its hash.
 *
 * The gate stands open until the table finds that most words are new, and opens again when they no
 * longer are. Counts never depend on it, since the reducer sums whatever comes. */
#pragma once

#include "count/table.h"

typedef struct MpwcGate MpwcGate;

/* Borrows the table, which counts each word. The gate's filter takes `bytes`, a multiple of 8. */
MpwcGate *mpwc_gate_new(const MpwcTable *table, size_t bytes);
void mpwc_gate_free(MpwcGate *gate);

/* Only when it holds no words. Returns those that are for the table, good until the next call. It
 * holds the others, whose text must last until they are taken. */
MpwcBatch mpwc_gate_admit(MpwcGate *gate, const MpwcBatch *words);

bool mpwc_gate_holds_words(const MpwcGate *gate);

/* Gives some of the words that it holds, each with a count of 1, and returns how many. */
size_t mpwc_gate_take(MpwcGate *gate, MpwcRecord records[MPWC_RECORD_BATCH]);
