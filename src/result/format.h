/* The formats of a result: how a record becomes a row of text. */
#pragma once

#include "base/record.h"

typedef struct MpwcRowFormat MpwcRowFormat;

typedef struct {
    const MpwcRowFormat *format;
    const char *separator; /* before the count, in the default format */
    bool escape;           /* words go to a terminal, which must not obey them */
    bool grouped;          /* see base/key.h */
} MpwcRowStyle;

struct MpwcRowFormat {
    const char *name;
    const char *suffix; /* of a part's name, before that of its compression */

    /* Appends a row for each record. Their keys have `key_bytes` in all. */
    void (*write)(const MpwcRowStyle *style, const MpwcRecord *records, size_t n, size_t key_bytes,
                  MpwcBuffer *rows);

    /* The rest may be NULL. */

    /* The first line of every file, without groups and with them. */
    const char *headers[2];
    /* A regular expression for such a file, whole or up to any line end. */
    const char *signature;
    /* The size of the first of some whole rows, if a row may have several lines. */
    size_t (*measure)(MpwcBytes rows);
    /* How many cells of some whole rows were changed, so that a spreadsheet does not run them. */
    uint64_t (*count_guarded)(MpwcBytes rows);
};

/* Hadoop's, and the default. It alone takes words of any bytes and a separator, and can be read
 * back. The others need words that are UTF-8. */
extern const MpwcRowFormat mpwc_tsv_rows;

/* Follows "it has --format NAME, " in a message. */
#define MPWC_ROWS_UNMERGEABLE                                                                      \
    "which --merge does not read; count without --format, and give that to the merge"

/* All of them, then NULL. */
extern const MpwcRowFormat *const mpwc_row_formats[];

/* The format whose signature the text matches, or NULL. */
const MpwcRowFormat *mpwc_row_format_of_text(MpwcBytes text);

/* Appends a row for each record, and returns for how many. That is at least one, and fewer than n
 * only where their words pass `enough` bytes. */
size_t mpwc_rows_write(const MpwcRowStyle *style, const MpwcRecord *records, size_t n,
                       size_t enough, MpwcBuffer *rows);

/* The size of the first of some whole rows. */
size_t mpwc_rows_measure(const MpwcRowFormat *format, MpwcBytes rows);

/* Whether the rows hold U+FFFD, which stands for bytes that were not UTF-8. */
bool mpwc_rows_have_replacement(MpwcBytes rows);
