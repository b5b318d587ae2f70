/* Common Crawl's WET: WARC files (ISO 28500) in which each page's text is a `conversion` record.
 * A record is lines of header, an empty line, a body of the stated length, and two line ends. */
#include "base/trim.h"
#include "records/gather.h"
#include "records/search.h"

#define MAGIC "WARC/"

static const char truncated[] = "the file ends inside a WARC record, so it is truncated";
static const char not_wet[] = "it is a WARC file, but not WET, so its markup would count as "
                              "words; use the crawl's WET files, which hold the plain text";

static MpwcBytes trim(MpwcBytes text)
{
    return mpwc_trim_end(mpwc_trim_start(text));
}

static bool is_named(MpwcBytes text, const char *name)
{
    return text.size == strlen(name) &&
           g_ascii_strncasecmp((const char *)text.data, name, text.size) == 0;
}

/* Takes a line with its LF, or all that there is. */
static MpwcBytes take_line(MpwcBytes *text)
{
    const uint8_t *feed = memchr(text->data, '\n', text->size);
    const MpwcBytes line = {text->data,
                            feed != NULL ? (size_t)(feed + 1 - text->data) : text->size};
    *text = mpwc_bytes_after(*text, line.size);
    return line;
}

static MpwcBytes skip_line_ends(MpwcBytes text)
{
    while (text.size > 0 && mpwc_is_line_end(text.data[0]))
        text = mpwc_bytes_after(text, 1);
    return text;
}

/* What a header says, as far as it has been read. Zeroed is ready. */
typedef struct {
    size_t size;
    bool is_warc, has_length, is_complete;
    bool is_page, is_capture, is_metadata;
    uint64_t length;
    size_t trailer; /* the size of the line ends after the body */
} Header;

static bool read_length(MpwcBytes digits, uint64_t *length)
{
    *length = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (!g_ascii_isdigit(digits.data[i]) || i == 18)
            return false;
        *length = *length * 10 + (digits.data[i] - '0');
    }
    return digits.size > 0;
}

static bool has_value(MpwcBytes line, const char *name, MpwcBytes *value)
{
    const size_t size = strlen(name);
    if (line.size <= size || line.data[size] != ':' ||
        !is_named((MpwcBytes){line.data, size}, name))
        return false;
    *value = trim(mpwc_bytes_after(line, size + 1));
    return true;
}

/* For a whole line, with its LF. */
static void read_line(Header *header, MpwcBytes line)
{
    MpwcBytes value;
    if (header->size == 0) {
        header->is_warc = mpwc_bytes_have_prefix(line, MAGIC, strlen(MAGIC));
    } else if (line.size == 1 || (line.size == 2 && line.data[0] == '\r')) {
        header->is_complete = true;
        header->trailer = 2 * line.size;
    } else if (has_value(line, "Content-Length", &value)) {
        header->has_length = read_length(value, &header->length);
    } else if (has_value(line, "WARC-Type", &value)) {
        header->is_page = is_named(value, "conversion");
        header->is_metadata = is_named(value, "metadata");
        header->is_capture = is_named(value, "response") || is_named(value, "request") ||
                             is_named(value, "resource") || is_named(value, "revisit");
    }
    header->size += line.size;
}

/* What follows a complete header in its record. A malformed one is a record by itself. */
static uint64_t size_after(const Header *header)
{
    return header->is_warc && header->has_length ? header->length + header->trailer : 0;
}

/* Takes a record, or all the text if that has no whole one, in which case it returns false. */
static bool take_whole(MpwcBytes *text, Header *header)
{
    *header = (Header){0};
    while (!header->is_complete && text->size > 0) {
        const MpwcBytes line = take_line(text);
        if (line.data[line.size - 1] == '\n')
            read_line(header, line);
    }
    const bool is_whole = header->is_complete && size_after(header) <= text->size;
    *text = mpwc_bytes_after(*text, is_whole ? size_after(header) : text->size);
    return is_whole;
}

typedef struct {
    MpwcFramer base;
    Header header;
    MpwcBuffer line; /* of the header, if it began in an earlier text */
    uint64_t left;   /* after a complete header */
} Framer;

static void frame_line(Framer *framer, MpwcBytes *text)
{
    if (framer->header.size == 0 && framer->line.size == 0)
        *text = skip_line_ends(*text);
    MpwcBytes line = take_line(text);
    const bool ends = line.size > 0 && line.data[line.size - 1] == '\n';
    if (!ends || framer->line.size > 0) {
        /* The cutter gives up on a longer record. */
        if (framer->line.size < MPWC_UNIT_LIMIT)
            mpwc_buffer_append(&framer->line, line.data, line.size);
        line = mpwc_buffer_bytes(&framer->line);
    }
    if (ends) {
        read_line(&framer->header, line);
        framer->line.size = 0;
        framer->left = size_after(&framer->header);
    }
}

static void scan(MpwcFramer *base, MpwcBytes text, size_t *first, size_t *last)
{
    Framer *framer = (Framer *)base;
    *first = *last = 0;
    for (MpwcBytes rest = text; rest.size > 0;) {
        if (!framer->header.is_complete)
            frame_line(framer, &rest);
        if (!framer->header.is_complete)
            continue;
        const size_t size = MIN(framer->left, rest.size);
        rest = mpwc_bytes_after(rest, size);
        framer->left -= size;
        if (framer->left == 0) {
            mpwc_framer_mark(text.size - rest.size, first, last);
            framer->header = (Header){0};
        }
    }
}

static void free_framer(MpwcFramer *framer)
{
    mpwc_buffer_clear(&((Framer *)framer)->line);
    g_free(framer);
}

static bool starts_with_version(MpwcBytes text)
{
    if (!mpwc_drop_prefix(&text, MAGIC))
        return false;
    const MpwcBytes version = trim(take_line(&text));
    return is_named(version, "1.0") || is_named(version, "1.1") || is_named(version, "0.17") ||
           is_named(version, "0.18");
}

/* By its first page or capture. WAT files have neither, but only metadata. */
static bool is_wet(MpwcStream *stream)
{
    bool has_metadata = false;
    for (size_t size = 4 * MPWC_KIB; size <= MPWC_PEEK_LIMIT; size *= 16) {
        Header header;
        for (MpwcBytes text = mpwc_peek_text(stream, size); text.size > 0;) {
            text = skip_line_ends(text);
            take_whole(&text, &header);
            if (header.is_page || header.is_capture)
                return header.is_page;
            has_metadata |= header.is_metadata;
        }
    }
    return !has_metadata;
}

static MPWC_CHECKED bool open_file(G_GNUC_UNUSED const MpwcParserConfig *config, MpwcStream *text,
                                   MpwcFraming *framing, bool *takes, GError **error)
{
    const MpwcBytes head = mpwc_peek_text(text, 16);
    *takes = starts_with_version(head);
    if (!*takes)
        return true;
    const bool has_mark = head.data != mpwc_stream_peek(text, 1).data;
    if (!is_wet(text))
        return mpwc_fail(error, MPWC_ERROR_INPUT, "%s", not_wet);
    Framer *framer = g_new(Framer, 1);
    *framer = (Framer){{scan, free_framer}};
    /* The parser does not see a byte order mark, so the framer takes the first line as read. */
    if (has_mark)
        framer->header = (Header){.size = 1, .is_warc = true};
    framing->framer = &framer->base;
    framing->unit = "record";
    return true;
}

static char *list_names(MpwcBytes lines)
{
    GString *hint = g_string_new("the first page has the headers");
    const char *comma = "";
    while (lines.size > 0 && hint->len < MPWC_LISTED_BYTES) {
        const MpwcBytes line = take_line(&lines);
        const uint8_t *colon = memchr(line.data, ':', MIN(line.size, MPWC_LISTED_BYTES));
        if (colon != NULL) {
            g_string_append_printf(hint, "%s '%.*s'", comma, (int)(colon - line.data), line.data);
            comma = ",";
        }
    }
    return g_string_free(hint, FALSE);
}

static void find_group(MpwcParser *parser, MpwcBytes lines)
{
    if (parser->wants_hint)
        mpwc_parser_hint(parser, list_names(lines));
    for (MpwcBytes value; lines.size > 0;) {
        if (has_value(take_line(&lines), parser->config.fields->group, &value)) {
            mpwc_buffer_append(&parser->strings.group, value.data, value.size);
            parser->coverage.found |= MPWC_GROUP_FIELD;
            return;
        }
    }
}

static const char *take_record(MpwcParser *parser)
{
    MpwcBytes *rest = &parser->rest;
    *rest = skip_line_ends(*rest);
    parser->record = rest->data;
    Header header;
    if (rest->size == 0)
        return NULL;
    if (!take_whole(rest, &header) && (header.is_warc || header.size == 0))
        return truncated;
    if (!header.is_warc || !header.has_length)
        return "this is not a WARC record with a Content-Length";
    const MpwcBytes body = {parser->record + header.size, header.length};
    if (skip_line_ends((MpwcBytes){body.data + body.size, header.trailer}).size > 0)
        return "the WARC record does not end where its Content-Length says";
    if (!header.is_page)
        return header.is_capture ? not_wet : NULL;
    if (parser->config.fields->group != NULL)
        find_group(parser, (MpwcBytes){parser->record, header.size});
    uint8_t *copy = mpwc_strings_reserve(&parser->strings, body);
    mpwc_strings_keep(&parser->strings, mempcpy(copy, body.data, body.size));
    mpwc_parser_keep(parser);
    return NULL;
}

static const char *parse(MpwcParser *parser, MpwcParsed *parsed)
{
    return mpwc_parser_gather(parser, take_record, parsed);
}

const MpwcRecordFormat mpwc_wet = {open_file, parse};
