/* --json-field: each line is a record. */
#include "records/json.h"
#include "records/parser.h"

static MPWC_CHECKED bool open_file(const MpwcParserConfig *config, G_GNUC_UNUSED MpwcStream *text,
                                   MpwcFraming *framing, bool *takes, G_GNUC_UNUSED GError **error)
{
    framing->numbers_lines = *takes = config->fields->json_paths->len > 0;
    return true;
}

static const char *parse(MpwcParser *parser, MpwcParsed *parsed)
{
    const MpwcParserConfig *config = &parser->config;
    g_auto(GStrv) path = g_strsplit(config->fields->json_paths->pdata[0], ".", 0);
    const char *why = NULL;
    for (MpwcBytes line; why == NULL && !(config->singly && parser->text.size > 0) &&
                         mpwc_lines_next(&parser->rest, &line);) {
        parser->record = line.data;
        MpwcJsonResult result =
            mpwc_json_field(line, (const char *const *)path, &parser->text, &why);
        parser->tally->without_field += result == MPWC_JSON_ABSENT;
        parser->tally->with_field += result == MPWC_JSON_FOUND;
        if (result == MPWC_JSON_FOUND)
            mpwc_buffer_append_byte(&parser->text, '\n');
    }
    if (config->first_record != 0)
        parsed->chunk = (MpwcChunk){.document = config->first_record + parser->tally->with_field};
    parsed->chunk.is_string = config->singly;
    parsed->chunk.text = mpwc_buffer_bytes(&parser->text);
    return why;
}

const MpwcRecordFormat mpwc_json_lines = {open_file, parse};
