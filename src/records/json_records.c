/* --json-field: a file's records are its lines, values over several lines, or the elements of an
 * array. Only the first kind of file can be divided. */
#include "base/trim.h"
#include "records/gather.h"
#include "records/json.h"
#include "records/json_framer.h"
#include "records/search.h"

/* Indented records are looked for in this much of a file. */
#define INDENT_WINDOW (64 * MPWC_KIB)

static const char unclosed[] = "the JSON array is not closed, so the file is truncated";

/* Passes over what may stand between records. */
static MpwcBytes skip_gap(MpwcBytes text, bool one_line)
{
    for (size_t size = 1; size > 0 && text.size > 0; text = mpwc_bytes_after(text, size)) {
        const uint8_t c = text.data[0];
        size = c == ' ' || c == '\t' || c == '\0' || (!one_line && mpwc_is_line_end(c));
        if (mpwc_bytes_have_prefix(text, MPWC_UTF8_MARK, strlen(MPWC_UTF8_MARK)))
            size = strlen(MPWC_UTF8_MARK);
    }
    return text;
}

static bool starts_with_any(MpwcBytes text, const char *bytes)
{
    return text.size > 0 && text.data[0] != '\0' && strchr(bytes, text.data[0]) != NULL;
}

static bool has_path_from_array(const MpwcFields *fields)
{
    for (guint i = 0; i < fields->json_paths->len; i++) {
        if (g_str_has_prefix(fields->json_paths->pdata[i], "[]"))
            return true;
    }
    return false;
}

/* For text that starts with a bracket. Arrays on a line each are either records, or files that were
 * joined. They can be records only for a path that leads into one. */
static bool has_elements_for_records(MpwcBytes text, const MpwcFields *fields)
{
    const MpwcBytes next = skip_gap(mpwc_bytes_after(text, mpwc_line_size(text)), false);
    return next.size == 0 || (starts_with_any(next, "[") && !has_path_from_array(fields)) ||
           mpwc_json_check(text, true).syntax_error == mpwc_json_unfinished;
}

/* Whether the value that starts on this line goes on in the next, and is not just a cut line. */
static bool is_indented(MpwcBytes line, MpwcBytes text)
{
    const MpwcBytes next = skip_gap(mpwc_bytes_after(text, line.size), false);
    const bool starts_record = starts_with_any(next, "{") && mpwc_is_line_end(next.data[-1]);
    if (next.size == 0 || (starts_record && line.data[line.size - 1] == '}'))
        return false; /* most lines, at a glance */
    if (mpwc_json_check(line, true).syntax_error != mpwc_json_unfinished)
        return false;
    const MpwcJsonResult whole = mpwc_json_check(text, false);
    /* A cut line may take the next record for a value, but not the one after that too. */
    const MpwcBytes third = skip_gap(mpwc_bytes_after(next, mpwc_line_size(next)), false);
    return whole.syntax_error == NULL || text.data + whole.size > third.data ||
           (whole.size >= line.size && !starts_record &&
            starts_with_any(mpwc_bytes_after(line, line.size - 1), "{[,"));
}

static MpwcJsonLayout find_layout(MpwcStream *stream, const MpwcFields *fields)
{
    MpwcBytes text = skip_gap(mpwc_peek_text(stream, INDENT_WINDOW), false);
    if (text.size == 0 || text.data[0] == '[' || mpwc_line_size(text) == text.size)
        text = skip_gap(mpwc_peek_text(stream, MPWC_PEEK_LIMIT), false);
    if (starts_with_any(text, "[") && has_elements_for_records(text, fields))
        return MPWC_JSON_ARRAY;
    while (text.size > 0) {
        const MpwcBytes line = {text.data, mpwc_line_size(text)};
        if (is_indented(line, text))
            return MPWC_JSON_INDENTED;
        text = skip_gap(mpwc_bytes_after(text, line.size), false);
    }
    return MPWC_JSON_LINES;
}

static MPWC_CHECKED bool open_file(const MpwcParserConfig *config, MpwcStream *text,
                                   MpwcFraming *framing, bool *takes, G_GNUC_UNUSED GError **error)
{
    framing->numbers_lines = *takes = config->fields->json_paths->len > 0;
    const MpwcJsonLayout layout = *takes ? find_layout(text, config->fields) : MPWC_JSON_LINES;
    if (layout != MPWC_JSON_LINES) {
        mpwc_buffer_append_byte(&framing->context, (uint8_t)layout);
        framing->framer = mpwc_json_framer_new(layout);
        framing->unit = "record";
    }
    if (layout == MPWC_JSON_ARRAY) {
        framing->unclosed = unclosed;
        /* In an array that is all one line, only the byte tells where a record is. */
        framing->numbers_lines =
            mpwc_line_size(skip_gap(mpwc_peek_text(text, INDENT_WINDOW), false)) < MPWC_LONG_LINE;
    }
    return true;
}

/* Reads the value that parser->rest starts with, and leaves that as it is. */
static MpwcJsonResult read_value(MpwcParser *parser, MpwcJsonLayout layout)
{
    const bool in_array = layout == MPWC_JSON_ARRAY;
    MpwcJsonQuery **query = in_array ? &parser->json_elements : &parser->json;
    if (*query == NULL)
        *query = mpwc_json_query_new(parser->config.fields, in_array);
    parser->record = parser->rest.data;
    const MpwcJsonResult result =
        mpwc_json_read(*query, parser->rest, layout == MPWC_JSON_LINES, &parser->strings);
    if (result.syntax_error != NULL)
        parser->fault = parser->record + result.size;
    return result;
}

static void advance(MpwcParser *parser, size_t size)
{
    parser->rest = mpwc_bytes_after(parser->rest, size);
}

/* Takes a value of sound syntax. */
static const char *accept_value(MpwcParser *parser, const MpwcJsonResult *result)
{
    advance(parser, result->size);
    if (result->type_error != NULL)
        return result->type_error;
    if (parser->wants_hint) {
        g_autofree char *paths = mpwc_json_paths_to_text((MpwcBytes){parser->record, result->size});
        mpwc_parser_hint(parser, *paths != '\0'
                                     ? g_strconcat("the first record has text at ", paths, NULL)
                                     : g_strdup("the first record has no text"));
    }
    if ((result->found & ~MPWC_GROUP_FIELD) != 0)
        mpwc_parser_keep(parser);
    else
        parser->tally->without_field++;
    parser->coverage.found |= result->found;
    return NULL;
}

/* Takes a sound top-level value. Where files were joined, it may be an array of records. */
static const char *accept_outer_value(MpwcParser *parser, const MpwcJsonResult *result)
{
    if (parser->record[0] != '[' ||
        !mpwc_json_holds_records(parser->json, (MpwcBytes){parser->record, result->size}))
        return accept_value(parser, result);
    parser->in_stray_array = true;
    advance(parser, 1);
    return NULL;
}

/* The array is sound, and all in this block. */
static const char *take_stray_element(MpwcParser *parser)
{
    const MpwcJsonResult result = read_value(parser, MPWC_JSON_ARRAY);
    const char *why = accept_value(parser, &result);
    parser->rest = skip_gap(parser->rest, false);
    parser->in_stray_array = parser->rest.data[0] == ',';
    advance(parser, 1);
    return why;
}

static const char *take_line(MpwcParser *parser)
{
    const MpwcJsonResult result = read_value(parser, MPWC_JSON_LINES);
    const char *why = result.syntax_error;
    if (why == mpwc_json_unfinished)
        why = "the line ends inside a JSON value";
    if (why == NULL) {
        /* A NUL or a byte order mark shows where files were joined, so a record may follow it. */
        MpwcBytes after = mpwc_bytes_after(parser->rest, result.size);
        while (mpwc_drop_prefix(&after, " ") || mpwc_drop_prefix(&after, "\t"))
            continue;
        if (after.size == 0 || skip_gap(after, false).size < after.size)
            return accept_outer_value(parser, &result);
        why = "more follows the JSON value";
    }
    advance(parser, mpwc_line_size(parser->rest));
    return why;
}

static void pass_record(MpwcParser *parser, MpwcJsonLayout layout, bool in_array)
{
    const size_t size = mpwc_json_frame_one(layout, in_array, parser->rest);
    advance(parser, size > 0 ? size : parser->rest.size);
}

static const char *take_indented(MpwcParser *parser, MpwcJsonLayout layout)
{
    const MpwcJsonResult result = read_value(parser, MPWC_JSON_INDENTED);
    if (result.syntax_error == NULL)
        return accept_outer_value(parser, &result);
    pass_record(parser, layout, false);
    /* Without the next record, which may or may not be in this block. */
    const MpwcBytes record = {parser->record, (size_t)(parser->rest.data - parser->record)};
    const MpwcJsonResult alone = mpwc_json_check(record, false);
    parser->fault = record.data + alone.size;
    return alone.syntax_error;
}

static const char *leave_element(MpwcParser *parser)
{
    MpwcBytes *rest = &parser->rest;
    *rest = skip_gap(*rest, false);
    if (mpwc_drop_prefix(rest, ","))
        return NULL;
    if (mpwc_drop_prefix(rest, "]"))
        return NULL;
    if (rest->size == 0)
        return unclosed;
    parser->record = rest->data;
    pass_record(parser, MPWC_JSON_ARRAY, true);
    return "a ',' or closing bracket is missing";
}

static const char *take_element(MpwcParser *parser)
{
    parser->record = parser->rest.data;
    if ((parser->rest = skip_gap(parser->rest, false)).size == 0)
        return unclosed;
    const MpwcJsonResult result = read_value(parser, MPWC_JSON_ARRAY);
    if (result.syntax_error != NULL) {
        pass_record(parser, MPWC_JSON_ARRAY, true);
        return result.syntax_error;
    }
    const char *why = accept_value(parser, &result);
    const char *after = leave_element(parser);
    return after != NULL ? after : why;
}

/* Files that were joined have more after the first array: arrays, or records of other kinds. */
static const char *take_from_arrays(MpwcParser *parser)
{
    MpwcBytes *rest = &parser->rest;
    if ((rest->data == parser->block.text.data ? parser->block.before : rest->data[-1]) == ',')
        return take_element(parser);
    if ((*rest = skip_gap(*rest, false)).size == 0)
        return NULL;
    parser->record = rest->data;
    if (!mpwc_drop_prefix(rest, "["))
        return take_indented(parser, MPWC_JSON_ARRAY);
    if ((*rest = skip_gap(*rest, false)).size == 0)
        return unclosed;
    return mpwc_drop_prefix(rest, "]") ? NULL : take_element(parser);
}

static const char *take_record(MpwcParser *parser)
{
    const MpwcBytes context = parser->block.context;
    const MpwcJsonLayout layout = context.size > 0 ? context.data[0] : MPWC_JSON_LINES;
    if (layout == MPWC_JSON_ARRAY)
        return take_from_arrays(parser);
    parser->rest = skip_gap(parser->rest, false);
    if (parser->rest.size == 0)
        return NULL;
    if (parser->in_stray_array)
        return take_stray_element(parser);
    return layout == MPWC_JSON_LINES ? take_line(parser) : take_indented(parser, layout);
}

static const char *parse(MpwcParser *parser, MpwcParsed *parsed)
{
    return mpwc_parser_gather(parser, take_record, parsed);
}

const MpwcRecordFormat mpwc_json_records = {open_file, parse};
