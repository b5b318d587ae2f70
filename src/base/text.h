/* Text on its way from the inputs to the combiner: chunks first, then batches of words. */
#pragma once

#include "base/bytes.h"

/* The longest word, and the longest line where lines must be whole. */
#define MPWC_UNIT_LIMIT (256 * MPWC_MIB)

/* Padded text that starts and ends between words, or between lines if an option needs that. */
typedef struct {
    MpwcBytes text;
    uint64_t document; /* the file or record that it is part of; never 0 */
    bool shared;       /* whether other pieces hold parts of that document */
    bool is_string;    /* the whole of one string of a record, and nothing else */
    MpwcBytes group;   /* that record's value for --by, as it stands; empty if it has none */
} MpwcChunk;

/* A line that could not be counted. */
typedef struct {
    size_t line; /* its index, from 0, among the lines of the text that was passed in */
    char *why;   /* for the user; owned */
} MpwcBadLine;

/* An empty array of them, which frees each one that it loses. */
GArray *mpwc_bad_lines_new(void);

/* Where something lies in a text: the offsets of its first byte, and of the byte after its last. */
typedef struct {
    uint32_t start, end;
} MpwcExtent;

/* The most words in a batch. */
#define MPWC_BATCH_WORDS ((size_t)8224)

/* Words as extents of padded text. None is empty or holds CR or LF. */
typedef struct {
    const uint8_t *text;
    const MpwcExtent *extents;
    const uint64_t *values; /* where the receiver needs one: each word's line, document or count */
    size_t n;
} MpwcBatch;

MPWC_INLINE MpwcBytes mpwc_batch_word(const MpwcBatch *batch, size_t i)
{
    MpwcExtent extent = batch->extents[i];
    return (MpwcBytes){batch->text + extent.start, extent.end - extent.start};
}

/* A set of ASCII characters, for scalar and for vector lookup. */
typedef struct {
    bool has[256];
    uint8_t columns[16]; /* bit h of columns[l] says whether 16 * h + l is in the set */
} MpwcCharSet;

#define MPWC_WHITESPACE " \t\f\n\r"
extern const MpwcCharSet mpwc_line_ends;

void mpwc_char_set_add(MpwcCharSet *set, uint8_t ascii);
MpwcCharSet mpwc_char_set(const char *members);

/* Walks through lines, which end at LF, CR or CRLF. Set `rest` and zero the remainder. */
typedef struct {
    MpwcBytes rest;
    const uint8_t *feed; /* the next LF or the end, kept so that CR-only text is searched once */
} MpwcLines;

/* Gives the next line without its end; false when none is left. */
bool mpwc_lines_next(MpwcLines *lines, MpwcBytes *line);
