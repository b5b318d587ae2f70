/* Cuts a piece's stream into text that starts and ends between units: words, lines, paragraphs or
 * records. Most of it stays where the stream put it; only a unit across two blocks is copied. */
#pragma once

#include "base/paragraphs.h"
#include "input/framing.h"

/* Set the first four members, and zero the rest. */
typedef struct {
    MpwcStream *stream;
    const MpwcFraming *framing;
    size_t limit; /* on a unit's size; at least the stream's block size */
    bool leading; /* the stream starts in mid-file, so its first unit is another piece's */

    uint8_t last;    /* the byte before the text given; at the end, the last byte, or LF if none */
    uint64_t offset; /* in the stream, of the text, the overlong unit or the failure */
    bool at_end;     /* the piece holds the end of the file */
    /* For the audit, which resets it: the piece's own bytes that have come from the stream, less
     * those dropped for an error. What one piece passes over at its start, another gives. */
    uint64_t owed;

    MpwcBytes rest;      /* of the stream's last block */
    uint64_t position;   /* of `rest` in the stream */
    size_t first_framed; /* by the framer: where in that block the first record ends, or 0 */
    uint64_t framed_to;  /* and where in the stream the last one does */
    /* For paragraphs, at `rest`: as this piece sees it, and as the next does from its own start. */
    MpwcLineState line, line_for_next;
    MpwcBuffer carry; /* the start of a unit that began in an earlier block */
    bool dropping;    /* the unit under way is too long */
    bool done;
    bool gave; /* the last call gave text, which ended in `last_given` */
    uint8_t last_given;
} MpwcCutter;

void mpwc_cutter_clear(MpwcCutter *cutter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MpwcCutter, mpwc_cutter_clear)

typedef enum {
    MPWC_CUT_TEXT,     /* padded, not empty, and good until the next call */
    MPWC_CUT_MORE,     /* nothing yet: a call reads at most one block */
    MPWC_CUT_TOO_LONG, /* further calls go on after that unit */
    MPWC_CUT_END,
    MPWC_CUT_FAILED, /* the unit that was under way is dropped */
} MpwcCut;

MPWC_CHECKED MpwcCut mpwc_cutter_next(MpwcCutter *cutter, MpwcBytes *text, GError **error);
