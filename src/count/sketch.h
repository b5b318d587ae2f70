/* A count-min sketch of one row. Each word adds to the cell that its hash picks, so a cell is never
 * less than the count of any of its words, unless it has stuck at MPWC_CELL_MOST. */
#pragma once

#include "base/text.h"

typedef uint16_t MpwcCell;
#define MPWC_CELL_MOST UINT16_MAX

typedef struct MpwcSketch MpwcSketch;

/* With 1 to MPWC_CELLS_LIMIT cells. If `once`, the counts to be bounded are of documents, which are
 * the batches' values. */
MpwcSketch *mpwc_sketch_new(size_t cells, bool once);
void mpwc_sketch_free(MpwcSketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcSketch, mpwc_sketch_free)

void mpwc_sketch_add(MpwcSketch *sketch, const MpwcBatch *words);

/* Whether many words have been added, and they are some few, at most `few`, over and over. */
bool mpwc_sketch_is_repetitive(const MpwcSketch *sketch, size_t few);

/* Of the words that were added: see mpwc_find_cells(). */
uint64_t mpwc_sketch_fingerprint(const MpwcSketch *sketch);

/* Replaces each value with its sum over all ranks. */
typedef struct {
    void (*sum)(void *self, uint64_t *values, size_t n);
    void *self;
} MpwcSummer;

/* Collective, for sketches of one size. Each becomes the sketch of all their words, but that a cell
 * which reaches `enough` may stop anywhere from there on. The smaller that is, the less is sent. */
void mpwc_sketch_sum(MpwcSketch *sketch, MpwcCell enough, MpwcSummer summer);

/* A count that k words are likely to reach, and that few cells reach by chance; 0 if there is none.
 * Only counting the words can confirm it. */
MpwcCell mpwc_sketch_guess_floor(const MpwcSketch *sketch, uint64_t k);

/* The cells, and *n of them. */
const MpwcCell *mpwc_sketch_cells(const MpwcSketch *sketch, size_t *n);
