/* Record formats: what in a block of text is to be counted. A block may be parsed on any rank. */
#pragma once

#include "base/fields.h"
#include "base/key.h"
#include "base/record.h"
#include "base/text.h"
#include "input/block.h"
#include "input/framing.h"
#include "kernel/kernel.h"
#include "records/json.h"

/* What one step gives: text to count, or `n` stored counts, or neither. They last until the next.
 */
typedef struct {
    MpwcChunk chunk;
    MpwcRecord counts[MPWC_RECORD_BATCH];
    size_t n;
} MpwcParsed;

typedef struct MpwcParser MpwcParser;

typedef struct {
    const MpwcKernel *kernel;
    const MpwcFields *fields;
    const char *separator;         /* if not NULL, the input is stored counts, with this or a tab */
    const MpwcCharSet *delimiters; /* where plain text may be cut, unless it is wanted in lines */
    bool paragraphs;               /* if it is, whether a block must hold whole paragraphs */
    bool singly;                   /* a chunk is to hold one string of one record at most */
    uint64_t first_record;         /* if not 0, each record is a document, numbered from here */
    MpwcKeyShape keys;             /* of stored counts */
} MpwcParserConfig;

typedef struct {
    /* Sets *takes if the options, or a peek at its text, say that a file has this format; and then
     * changes what it must of the framing, which is that of lines. NULL for a table's format. */
    MPWC_CHECKED bool (*open)(const MpwcParserConfig *config, MpwcStream *text,
                              MpwcFraming *framing, bool *takes, GError **error);

    /* Takes one or more records off parser->rest, and points parser->record at the last. Returns
     * what is wrong with that one, or NULL; *parsed holds those before it in any case. */
    const char *(*parse)(MpwcParser *parser, MpwcParsed *parsed);
} MpwcRecordFormat;

extern const MpwcRecordFormat mpwc_plain_text;

/* Records that had text to count, and that had none. Only uint64_t, so that tallies can be summed
 * as arrays. */
typedef struct {
    uint64_t with_field, without_field;
} MpwcRecordTally;

/* Set `config` and `tally`, and zero the rest. */
struct MpwcParser {
    MpwcParserConfig config;
    MpwcRecordTally *tally;

    MpwcBlock block;
    const MpwcRecordFormat *format;
    MpwcBytes rest;        /* of the block's text */
    const uint8_t *record; /* the last that was taken off it */
    const uint8_t *feed;   /* as in MpwcLines, for a format that takes lines */
    MpwcBuffer text;       /* for formats whose text is not the block's own; empty at each step */

    /* For gather.h. */
    MpwcStrings strings;
    size_t kept;      /* of their text */
    MpwcBytes queued; /* their extents that are still to be chunks */
    MpwcCoverage coverage;
    bool wants_hint;      /* from the next good record */
    const uint8_t *fault; /* where in a bad record it goes wrong, or NULL */
    char *complaint;      /* the last message that was made for one */

    MpwcJsonQuery *json, *json_elements; /* made when the first JSON record is met */
    bool in_stray_array;                 /* an array of JSON records, among others */

    const uint8_t *numbered; /* lines have been counted up to here */
    uint64_t lines;
};

void mpwc_parser_clear(MpwcParser *parser);

/* The block's text must last until the parser is done with it. */
void mpwc_parser_start(MpwcParser *parser, const MpwcBlock *block);
bool mpwc_parser_is_done(const MpwcParser *parser);

/* As MpwcRecordFormat.parse. */
const char *mpwc_parser_next(MpwcParser *parser, MpwcParsed *parsed);

/* Where the last record is or, for plain text, the line with this index in the last chunk. */
MpwcPosition mpwc_parser_position(MpwcParser *parser, size_t line);

/* For the formats themselves. */

/* The most of a file that is looked at to learn its layout. */
#define MPWC_PEEK_LIMIT MPWC_MIB

/* The start of a file's text: `size` bytes if it has them, less a byte order mark. Padded, and good
 * until the next peek. */
MpwcBytes mpwc_peek_text(MpwcStream *text, size_t size);

/* Where each record is a document: makes the chunk that of the last record that was counted. */
static inline void mpwc_parser_set_document(const MpwcParser *parser, MpwcChunk *chunk)
{
    if (parser->config.first_record != 0)
        *chunk = (MpwcChunk){.document = parser->config.first_record + parser->tally->with_field};
}
