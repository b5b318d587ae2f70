#include "parquet/rows.h"

#include "records/formats.h"

static MpwcEntryTag take_entry(MpwcBytes *rest, MpwcBytes *bytes)
{
    const uint8_t *at = rest->data;
    size_t size = 0;
    for (size_t weight = 1; *at & MPWC_ENTRY_DIGIT; weight *= MPWC_ENTRY_DIGIT)
        size += *at++ % MPWC_ENTRY_DIGIT * weight;
    const MpwcEntryTag tag = *at++;
    *bytes = (MpwcBytes){at, size};
    *rest = mpwc_bytes_after(*rest, (size_t)(at - rest->data) + size + (tag == MPWC_ENTRY_STRING));
    return tag;
}

static void give_string(const MpwcParser *parser, MpwcBytes string, MpwcChunk *chunk)
{
    mpwc_parser_set_document(parser, chunk);
    chunk->text = string;
    chunk->is_string = true;
    MpwcBytes row = {parser->record, (size_t)(string.data - parser->record)};
    take_entry(&row, &chunk->group);
}

static const char *parse(MpwcParser *parser, MpwcParsed *parsed)
{
    const char *why = NULL;
    for (MpwcBytes bytes, *rest = &parser->rest; why == NULL && rest->size > 0;) {
        const uint8_t *entry = rest->data;
        const MpwcEntryTag tag = take_entry(rest, &bytes);
        if (tag != MPWC_ENTRY_STRING) {
            parser->record = entry;
            parser->tally->with_field++;
            if (tag == MPWC_ENTRY_TOO_LONG)
                why = "a row is longer than 256 MiB; --keep-going passes over it";
        } else if (parser->config.singly) {
            give_string(parser, bytes, &parsed->chunk);
            return NULL;
        } else {
            mpwc_buffer_append_padded(&parser->text, (MpwcBytes){bytes.data, bytes.size + 1});
        }
    }
    parsed->chunk.text = mpwc_buffer_bytes(&parser->text);
    return why;
}

const MpwcRecordFormat mpwc_parquet_rows = {.parse = parse};

/* The stream gives whole rows. */
static void scan(G_GNUC_UNUSED MpwcFramer *framer, MpwcBytes block, size_t *first, size_t *last)
{
    *first = *last = block.size;
}

MpwcFraming mpwc_parquet_framing(void)
{
    MpwcFramer *framer = g_new(MpwcFramer, 1);
    *framer = (MpwcFramer){.scan = scan, .free = mpwc_framer_free};
    return (MpwcFraming){
        .format = mpwc_record_format_row(&mpwc_parquet_rows), .framer = framer, .unit = "row"};
}
