/* How a file's text is cut into blocks of whole records, and what their parser needs to know. */
#pragma once

#include "base/text.h"
#include "stream/stream.h"

/* Finds the ends of records where no one byte shows them. It is shown all of a file's text, in
 * order, so the file cannot be divided. The first member of each kind of framer. */
typedef struct MpwcFramer MpwcFramer;
struct MpwcFramer {
    /* Takes the next padded text, which is not empty. Sets the sizes of a short and a long prefix
     * that end with a record, or both to 0. What is left at the end of the file is a block. */
    void (*scan)(MpwcFramer *framer, MpwcBytes text, size_t *first, size_t *last);
    void (*free)(MpwcFramer *framer);
};

/* For `scan`: a record ends after this many bytes of the text. */
static inline void mpwc_framer_mark(size_t size, size_t *first, size_t *last)
{
    *first = *first > 0 ? *first : size;
    *last = size;
}

/* The `free` of a framer that owns nothing. */
static inline void mpwc_framer_free(MpwcFramer *framer)
{
    g_free(framer);
}

typedef struct {
    /* These two go with each block, to whichever rank parses it. */
    uint32_t format;    /* its row among the record formats */
    MpwcBuffer context; /* what the start of the file said, such as the columns of a table */

    const MpwcCharSet *boundaries; /* the bytes that end a unit, if there is no framer */
    bool paragraphs;               /* only the line ends of blank lines do */
    MpwcFramer *framer;            /* owned */
    const char *unit;              /* "word", "line" or the like, for messages */
    bool numbers_lines;            /* messages give lines, where the file is not divided */
    const char *unclosed; /* if not NULL, what is wrong if a file's last unit ends with a comma */
} MpwcFraming;

static inline void mpwc_framing_clear(MpwcFraming *framing)
{
    if (framing->framer != NULL)
        framing->framer->free(framing->framer);
    mpwc_buffer_clear(&framing->context);
    *framing = (MpwcFraming){0};
}

/* Chooses a file's framing. It may peek at the text, which is UTF-8 and may start with a byte order
 * mark, and must come to the same choice however much a peek happens to give beyond what it asks.
 */
typedef struct {
    MPWC_CHECKED bool (*choose)(const void *self, MpwcStream *text, MpwcFraming *framing,
                                GError **error);
    const void *self;
} MpwcFramingChooser;
