/* The hot loops, built once for each instruction set and chosen when the job starts.
 *
 * Every kernel gives the same results. The loops are written once, in the *_body.h files, over a
 * few primitives that each kernel's .c file supplies. */
#pragma once

#include "base/record.h"
#include "base/text.h"
#include "kernel/flat.h"
#include "kernel/sort.h"

/* The most text that one call of `scan` or `number_lines` takes. */
#define MPWC_SCAN_BYTES ((size_t)16384)
/* Room for its edges: one for each byte, one carried in, and vector stores that overshoot. */
#define MPWC_SCAN_EDGES (2 * MPWC_BATCH_WORDS + 64)
_Static_assert(MPWC_SCAN_BYTES / 2 < MPWC_BATCH_WORDS, "a scan must fit in a batch");

/* What may surprise in a word. */
typedef enum {
    MPWC_TRAIT_INVALID,  /* bytes that are not UTF-8 */
    MPWC_TRAIT_NO_BREAK, /* a no-break space */
    MPWC_TRAIT_SPACE,    /* any other space or line end past ASCII, U+200B included */
    MPWC_TRAIT_ACCENT,   /* a separate combining accent */
    MPWC_TRAIT_NUL,
    MPWC_TRAITS,
} MpwcTrait;

typedef struct {
    const char *name;

    /* Appends to edges[0..n) the offsets in padded text[from..to) where words start and end, and
     * returns the new n. An odd n means that a word is open. */
    size_t (*scan)(const uint8_t *text, size_t from, size_t to, const MpwcCharSet *delimiters,
                   uint32_t *edges, size_t n);

    /* For words that end in [from, to], sets lines[i] to `line` plus the CRs and LFs between
     * `from` and the word. Returns the same number for `to`. */
    uint64_t (*number_lines)(const MpwcBatch *words, size_t from, size_t to, uint64_t line,
                             uint64_t *lines);

    /* The line ends in padded text that follows the byte `before`; CRLF is one. */
    uint64_t (*count_lines)(MpwcBytes text, uint8_t before);

    /* Counts the words that fit the table's keys, and lists the others in `longer`.
     * The table needs more free slots than there are words. */
    void (*flat_add)(MpwcFlat *table, const MpwcBatch *words, MpwcWordList *longer);

    /* Moves all words to a larger, empty table with the same width and seed. */
    void (*flat_move)(const MpwcFlat *from, MpwcFlat *to);

    /* Empties slots [from, from + n), at most MPWC_RECORD_BATCH, and returns how many held a word.
     * Gives each as a record, whose bytes are in `text`, and its document. `text` needs padded
     * room for n keys. */
    size_t (*flat_take)(MpwcFlat *table, size_t from, size_t n, uint8_t *text, MpwcRecord *records,
                        uint64_t *documents);

    /* Hadoop's Text.hashCode() of each word, without the sign bit. */
    void (*hadoop_hash)(const MpwcRecord *records, size_t n, uint32_t *hashes);

    /* Sorts the entries by their words, as far as it takes to put every 2^grain-th in its place,
     * with none larger before it and none smaller after. A grain of 0 is a full sort. */
    void (*sort)(const MpwcSortIndex *index, unsigned grain);

    /* Adds to words[t] how many of the words have trait t. */
    void (*count_traits)(const MpwcRecord *records, size_t n, uint64_t words[MPWC_TRAITS]);
} MpwcKernel;

/* The kernels that this CPU can run, fastest first, then NULL. */
#define MPWC_KERNELS_MAX 4
void mpwc_kernels(const MpwcKernel *kernels[MPWC_KERNELS_MAX]);

/* The named kernel, or the fastest if `name` is NULL. NULL if this CPU has no such kernel. */
MPWC_CHECKED const MpwcKernel *mpwc_kernel_choose(const char *name, GError **error);
