/* Reads pieces of input, whatever their form, and delivers text or, for --merge, records. */
#pragma once

#include "input/skipped.h"
#include "input/source.h"
#include "kernel/kernel.h"

typedef struct {
    MpwcSourceConfig source;
    MpwcCharSet delimiters; /* of words */
    bool whole_lines;       /* whether the receiver needs them */

    const char *const *json_path; /* if not NULL, the input is JSON Lines */
    uint64_t first_record;        /* if not 0, each JSON record is a document, numbered from here */
    const char *merge_separator;  /* if not NULL, the input is earlier output */

    const MpwcKernel *line_counter; /* if not NULL, lines are counted */
    MpwcSkipped *skipped;           /* if not NULL, bad input goes there and reading goes on */

    /* If not NULL, is shown all text before it is parsed or delivered. */
    void (*inspect)(void *inspector, const MpwcPiece *piece, bool at_file_start, MpwcBytes text);
    void *inspector;

    MpwcChunkSink chunks;
    MpwcRecordSink records;
} MpwcReaderConfig;

/* Only uint64_t, so that tallies of several ranks can be summed as arrays. */
typedef struct {
    uint64_t bytes;      /* as stored */
    uint64_t text_bytes; /* unpacked and converted */
    uint64_t lines;
    uint64_t records_with_field, records_without_field;
} MpwcReadTally;

/* Adds what it reads to the tally. Errors about the input name the file and the place. */
bool mpwc_read_piece(const MpwcReaderConfig *config, MpwcPiece piece, MpwcReadTally *tally,
                     GError **error);

/* Appends the whole text of a file that an option names. `encoding` may be NULL. */
bool mpwc_read_text(const char *path, const char *encoding, MpwcBuffer *text, GError **error);
