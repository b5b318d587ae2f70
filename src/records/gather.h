/* For formats whose strings are copied out of their records: JSON, CSV and WET. Such a format says
 * how to take one record, and this makes chunks of the strings. */
#pragma once

#include "records/parser.h"

/* A line of this many bytes is too long to find a fault in by eye. */
#define MPWC_LONG_LINE 1000

/* Takes one record off parser->rest, or only what lies between records. Adds its strings and group
 * to parser->strings, points parser->record at it, and returns what is wrong or NULL. */
typedef const char *MpwcRecordTaker(MpwcParser *parser);

/* Does all of MpwcRecordFormat.parse: makes chunks of the records that `take` keeps. What is
 * wrong lasts until the next step, and gives the size of a large record. */
const char *mpwc_parser_gather(MpwcParser *parser, MpwcRecordTaker *take, MpwcParsed *parsed);

/* Says that the record is to be counted. */
static inline void mpwc_parser_keep(MpwcParser *parser)
{
    parser->kept = parser->strings.text.size;
    parser->tally->with_field++;
}

/* Takes the text that tells the user which fields this record has. Only if parser->wants_hint. */
void mpwc_parser_hint(MpwcParser *parser, char *hint);
