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

/* Either may be empty. They last until the next step. */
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
    bool paragraphs;               /* or even in paragraphs */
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

/* Only uint64_t, so that tallies can be summed as arrays. */
typedef struct {
    uint64_t with_field, without_field;
} MpwcRecordTally;

/* Set `config` and `tally`, and zero the rest. */
struct MpwcParser {
    MpwcParserConfig config;
    MpwcRecordTally *tally;

    MpwcBlock block;
    const MpwcRecordFormat *format;
    MpwcLines rest;
    const uint8_t *record;
    MpwcBuffer text; /* for formats whose text is not the block's own; empty at each step */

    /* For mpwc_parser_gather(). */
    MpwcStrings strings;
    size_t kept;      /* of their text */
    MpwcBytes queued; /* their spans that are still to be chunks */
    MpwcCoverage coverage;
    bool wants_hint;      /* from the next good record */
    const uint8_t *fault; /* where in a bad record it goes wrong, or NULL */
    char *complaint;
    MpwcJsonQuery *json, *json_elements;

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

/* A line of this many bytes is too long to find a fault in by eye. */
#define MPWC_LONG_LINE 1000

/* The start of a file's text: `size` bytes if it has them, less a byte order mark. Padded, and good
 * until the next peek. */
MpwcBytes mpwc_peek_text(MpwcStream *text, size_t size);

/* Takes one record off parser->rest, or only what lies between records. Adds its strings and group
 * to parser->strings, points parser->record at it, and returns what is wrong or NULL. */
typedef const char *MpwcRecordTaker(MpwcParser *parser);

/* Does all of MpwcRecordFormat.parse: makes chunks of the records that `take` keeps. What is
 * wrong lasts until the next step, and gives the extent of a large record. */
const char *mpwc_parser_gather(MpwcParser *parser, MpwcRecordTaker *take, MpwcParsed *parsed);

/* Says that the record is to be counted. */
static inline void mpwc_parser_keep(MpwcParser *parser)
{
    parser->kept = parser->strings.text.size;
    parser->tally->with_field++;
}

/* As mpwc_coverage_set_hint(). */
void mpwc_parser_hint(MpwcParser *parser, char *hint);
