#include "records/json.h"

#define REPLACEMENT 0xFFFD
#define END         (-1)

typedef struct {
    const uint8_t *at, *end;
    uint8_t *field, *out; /* the field is [field, out); other strings are decoded after it */
    enum {
        ABSENT,
        STRING,
        OTHER
    } found;
    const char *why;
} Parser;

static bool reject(Parser *parser, const char *why)
{
    parser->why = parser->at >= parser->end ? "the line ends inside a JSON value" : why;
    return false;
}

static int peek(const Parser *parser)
{
    return parser->at < parser->end ? *parser->at : END;
}

static bool accept(Parser *parser, int c)
{
    bool there = peek(parser) == c;
    parser->at += there;
    return there;
}

static void skip_space(Parser *parser)
{
    while (peek(parser) == ' ' || peek(parser) == '\t')
        parser->at++;
}

static bool accept_token(Parser *parser, int c)
{
    skip_space(parser);
    return accept(parser, c);
}

static bool accept_word(Parser *parser, const char *word)
{
    size_t size = strlen(word);
    MpwcBytes rest = {parser->at, (size_t)(parser->end - parser->at)};
    bool there = mpwc_bytes_have_prefix(rest, word, size);
    parser->at += there ? size : 0;
    return there;
}

/* The value of the \uXXXX at `at`, or -1. */
static int32_t code_unit(const uint8_t *at, const uint8_t *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit << 4 | ((at[i] & 15) + 9 * (at[i] >> 6));
    }
    return unit;
}

static uint8_t *decode_escape(Parser *parser, uint8_t *out)
{
    static const uint8_t simple[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    if (parser->end - parser->at >= 2 && simple[parser->at[1]] != 0) {
        *out = simple[parser->at[1]];
        parser->at += 2;
        return out + 1;
    }
    int32_t c = code_unit(parser->at, parser->end);
    if (c < 0)
        return NULL;
    parser->at += 6;
    if (c >= 0xD800 && c < 0xE000) {
        int32_t low = code_unit(parser->at, parser->end);
        bool paired = c < 0xDC00 && low >= 0xDC00 && low < 0xE000;
        c = paired ? 0x10000 + ((c - 0xD800) << 10) + (low - 0xDC00) : REPLACEMENT;
        parser->at += paired ? 6 : 0;
    }
    return out + g_unichar_to_utf8((gunichar)c, (char *)out);
}

/* From after the opening quote. Decodes to parser->out, and returns the end there, or NULL. */
static uint8_t *parse_string(Parser *parser)
{
    const uint8_t *at = parser->at, *end = parser->end;
    uint8_t *out = parser->out;
    while (at < end) {
        MpwcLane lane = mpwc_lane_load(at);
        MpwcLane special = (MpwcLane)((lane == '"') | (lane == '\\') | (lane < ' '));
        mpwc_lane_store(out, lane);
        if (!mpwc_lane_any(special)) {
            at += sizeof lane;
            out += sizeof lane;
            continue;
        }
        size_t plain = mpwc_lane_first(special);
        parser->at = at + plain;
        if (accept(parser, '"'))
            return out + plain;
        const char *why = peek(parser) == '\\' ? "a bad escape in a JSON string"
                                               : "a control character in a JSON string";
        out = decode_escape(parser, out + plain);
        if (out == NULL || at[plain] != '\\') {
            reject(parser, why);
            return NULL;
        }
        at = parser->at;
    }
    parser->at = end;
    reject(parser, NULL);
    return NULL;
}

static bool accept_digits(Parser *parser)
{
    const uint8_t *start = parser->at;
    while (peek(parser) >= '0' && peek(parser) <= '9')
        parser->at++;
    return parser->at > start;
}

static bool accept_number(Parser *parser)
{
    accept(parser, '-');
    if (!accept(parser, '0') && !accept_digits(parser))
        return accept_word(parser, "Infinity");
    if (accept(parser, '.') && !accept_digits(parser))
        return false;
    if (!accept(parser, 'e') && !accept(parser, 'E'))
        return true;
    if (!accept(parser, '+'))
        accept(parser, '-');
    return accept_digits(parser);
}

/* In these, `path` is what is left of it if the value lies on the path, and otherwise NULL. */
static bool parse_value(Parser *parser, const char *const *path, unsigned depth);

static bool parse_member(Parser *parser, const char *const *path, unsigned depth)
{
    if (!accept_token(parser, '"'))
        return reject(parser, "a JSON key must be a string");
    const uint8_t *key_end = parse_string(parser);
    if (key_end == NULL)
        return false;
    if (!accept_token(parser, ':'))
        return reject(parser, "a ':' must follow a JSON key");
    MpwcBytes key = {parser->out, (size_t)(key_end - parser->out)};
    bool wanted = path != NULL && *path != NULL &&
                  mpwc_bytes_equal(key, (MpwcBytes){(const uint8_t *)*path, strlen(*path)});
    return parse_value(parser, wanted ? path + 1 : NULL, depth);
}

static bool parse_container(Parser *parser, int closer, const char *const *path, unsigned depth)
{
    if (depth > MPWC_JSON_DEPTH_LIMIT) {
        parser->why = "the JSON is nested more than " G_STRINGIFY(MPWC_JSON_DEPTH_LIMIT) " deep";
        return false;
    }
    if (accept_token(parser, closer))
        return true;
    do {
        if (!(closer == '}' ? parse_member(parser, path, depth) : parse_value(parser, NULL, depth)))
            return false;
    } while (accept_token(parser, ','));
    return accept(parser, closer) || reject(parser, "a ',' or closing bracket is missing");
}

static bool parse_value(Parser *parser, const char *const *path, unsigned depth)
{
    bool is_field = path != NULL && *path == NULL;
    skip_space(parser);
    if (path != NULL) {
        parser->out = parser->field;
        parser->found = is_field && peek(parser) != 'n' ? OTHER : ABSENT;
    }
    if (accept(parser, '"')) {
        uint8_t *end = parse_string(parser);
        if (end != NULL && is_field) {
            parser->out = end;
            parser->found = STRING;
        }
        return end != NULL;
    }
    if (accept(parser, '{'))
        return parse_container(parser, '}', path, depth + 1);
    if (accept(parser, '['))
        return parse_container(parser, ']', path, depth + 1);
    return accept_word(parser, "null") || accept_word(parser, "true") ||
           accept_word(parser, "false") || accept_word(parser, "NaN") || accept_number(parser) ||
           reject(parser, "this is not JSON");
}

MpwcJsonResult mpwc_json_field(MpwcBytes line, const char *const *path, MpwcBuffer *text,
                               const char **why)
{
    /* No string is longer decoded than encoded. */
    uint8_t *out = mpwc_buffer_reserve(text, line.size);
    Parser parser = {line.data, line.data + line.size, out, out, ABSENT, NULL};
    if (accept_token(&parser, END))
        return MPWC_JSON_BLANK;
    if (parse_value(&parser, path, 0)) {
        if (!accept_token(&parser, END))
            parser.why = "more follows the JSON value";
        else if (parser.found == OTHER)
            parser.why = "the field is not a string";
    }
    *why = parser.why;
    if (parser.why != NULL)
        return MPWC_JSON_BAD;
    text->size += (size_t)(parser.out - out);
    return parser.found == STRING ? MPWC_JSON_FOUND : MPWC_JSON_ABSENT;
}

bool mpwc_json_path_check(const char *path, GError **error)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", 0);
    return !g_strv_contains((const char *const *)keys, "") ||
           mpwc_fail(error, MPWC_ERROR_USAGE, "'%s' is not a path such as text or meta.body", path);
}
