#include "records/gather.h"

#include "base/trim.h"
#include "records/search.h"

#include <inttypes.h>

/* Text that was just decoded is split while it is still in the cache. */
#define GATHERED_BYTES (64 * MPWC_KIB)

void mpwc_parser_hint(MpwcParser *parser, char *hint)
{
    mpwc_coverage_set_hint(&parser->coverage, &parser->block.start, hint);
    parser->wants_hint = false;
}

static MpwcBytes next_string(MpwcParser *parser)
{
    MpwcExtent extent;
    mpwc_bytes_take_copy(&parser->queued, &extent, sizeof extent);
    return (MpwcBytes){parser->strings.text.data + extent.start, extent.end - extent.start};
}

/* A lost quote or bracket can make one bad record of the rest of a file, which --keep-going must
 * not list as if it were one line. */
static const char *add_size(MpwcParser *parser, const char *why)
{
    const MpwcBytes record =
        mpwc_trim_end((MpwcBytes){parser->record, (size_t)(parser->rest.data - parser->record)});
    const bool has_lines = mpwc_line_size(record) < record.size;
    if (!has_lines && record.size < MPWC_LONG_LINE)
        return why;
    uint64_t size = record.size,
             before = parser->fault != NULL
                          ? MIN((size_t)(parser->fault - record.data), record.size - 1)
                          : 0;
    const bool in_lines = has_lines && parser->block.start.line != MPWC_NO_LINE;
    if (in_lines) {
        size = parser->config.kernel->count_lines(record, '\n') + 1;
        before = parser->config.kernel->count_lines((MpwcBytes){record.data, before}, '\n');
    }
    const char *unit = in_lines ? "line" : "byte";
    g_free(parser->complaint);
    return parser->complaint =
               parser->fault != NULL
                   ? g_strdup_printf("%s (at %s %" PRIu64 " of the record's %" PRIu64 ")", why,
                                     unit, before + 1, size)
                   : g_strdup_printf("%s (the record has %" PRIu64 " %ss)", why, size, unit);
}

static const char *take_records(MpwcParser *parser, MpwcRecordTaker *take)
{
    MpwcStrings *strings = &parser->strings;
    const size_t enough = parser->config.singly ? 1 : GATHERED_BYTES;
    const char *why = NULL;
    parser->fault = NULL;
    strings->text.size = parser->kept = 0;
    while (why == NULL && parser->kept < enough && parser->rest.size > 0) {
        strings->extents.size = strings->group.size = 0;
        why = take(parser);
        strings->text.size = parser->kept;
    }
    if (parser->config.singly && parser->kept > 0)
        parser->queued = mpwc_buffer_bytes(&strings->extents);
    return why != NULL ? add_size(parser, why) : NULL;
}

const char *mpwc_parser_gather(MpwcParser *parser, MpwcRecordTaker *take, MpwcParsed *parsed)
{
    const char *why = parser->queued.size == 0 ? take_records(parser, take) : NULL;
    MpwcChunk *chunk = &parsed->chunk;
    mpwc_parser_set_document(parser, chunk);
    chunk->is_string = parser->queued.size > 0;
    chunk->text = chunk->is_string ? next_string(parser) : mpwc_buffer_bytes(&parser->strings.text);
    chunk->group = mpwc_buffer_bytes(&parser->strings.group);
    return why;
}
