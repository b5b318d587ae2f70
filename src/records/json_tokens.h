/* The tokens of JSON, for json.c. */
#pragma once

#include "records/json.h"
#include "records/search.h"

#define JSON_END (-1)

typedef struct {
    const uint8_t *at, *end; /* padded */
    bool one_line;           /* a line end is the end of the text, and not white space */
    const char *why;
} Cursor;

MPWC_INLINE int peek(const Cursor *cursor)
{
    return cursor->at < cursor->end ? *cursor->at : JSON_END;
}

static inline bool reject(Cursor *cursor, const char *why)
{
    const bool ended =
        peek(cursor) == JSON_END || (cursor->one_line && mpwc_is_line_end(peek(cursor)));
    cursor->why = ended ? mpwc_json_unfinished : peek(cursor) == '\0' ? MPWC_NUL_ADVICE : why;
    return false;
}

MPWC_INLINE bool accept(Cursor *cursor, int c)
{
    bool there = peek(cursor) == c;
    cursor->at += there;
    return there;
}

MPWC_INLINE void skip_space(Cursor *cursor)
{
    for (int c; (c = peek(cursor)) <= ' ' &&
                (c == ' ' || c == '\t' || (mpwc_is_line_end(c) && !cursor->one_line));)
        cursor->at++;
}

MPWC_INLINE bool accept_token(Cursor *cursor, int c)
{
    skip_space(cursor);
    return accept(cursor, c);
}

/* If the text ends in the word, that is all taken. */
MPWC_INLINE bool accept_word(Cursor *cursor, const char *word)
{
    const size_t size = strlen(word), left = (size_t)(cursor->end - cursor->at);
    if (G_UNLIKELY(left < size)) {
        cursor->at += memcmp(cursor->at, word, left) == 0 ? left : 0;
        return false;
    }
    bool there = memcmp(cursor->at, word, size) == 0;
    cursor->at += there ? size : 0;
    return there;
}

static inline bool accept_digits(Cursor *cursor)
{
    const uint8_t *start = cursor->at;
    while (peek(cursor) >= '0' && peek(cursor) <= '9')
        cursor->at++;
    return cursor->at > start;
}

static inline bool accept_number(Cursor *cursor)
{
    accept(cursor, '-');
    if (!accept(cursor, '0') && !accept_digits(cursor))
        return accept_word(cursor, "Infinity");
    if (accept(cursor, '.') && !accept_digits(cursor))
        return false;
    if (!accept(cursor, 'e') && !accept(cursor, 'E'))
        return true;
    if (!accept(cursor, '+'))
        accept(cursor, '-');
    return accept_digits(cursor);
}

/* The value of the \uXXXX at `at`, or -1. */
static inline int32_t code_unit(const uint8_t *at, const uint8_t *end)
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

static inline uint8_t *decode_code_point(Cursor *cursor, uint8_t *out)
{
    const int32_t replacement = 0xFFFD;
    int32_t c = code_unit(cursor->at, cursor->end);
    if (c < 0) {
        accept(cursor, '\\');
        for (bool more = accept(cursor, 'u'); more && peek(cursor) != JSON_END; cursor->at += more)
            more = g_ascii_isxdigit(*cursor->at);
        reject(cursor, "a bad escape in a JSON string");
        return NULL;
    }
    cursor->at += 6;
    if (c >= 0xD800 && c < 0xE000) {
        int32_t low = code_unit(cursor->at, cursor->end);
        bool paired = c < 0xDC00 && low >= 0xDC00 && low < 0xE000;
        c = paired ? 0x10000 + ((c - 0xD800) << 10) + (low - 0xDC00) : replacement;
        cursor->at += paired ? 6 : 0;
    }
    return out + g_unichar_to_utf8((gunichar)c, (char *)out);
}

/* From after the opening quote. Decodes to padded room at `out`. Returns the end there, or NULL. */
MPWC_INLINE uint8_t *decode_string(Cursor *cursor, uint8_t *out)
{
    static const uint8_t simple[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    const uint8_t *at = cursor->at, *const end = cursor->end;
    while (at < end) {
        MpwcLane lane = mpwc_lane_load(at);
        MpwcLane special = (MpwcLane)((lane == '"') | (lane == '\\') | (lane < ' '));
        mpwc_lane_store(out, lane);
        if (!mpwc_lane_any(special)) {
            at += sizeof lane;
            out += sizeof lane;
            continue;
        }
        const size_t plain = mpwc_lane_first(special);
        at += plain;
        out += plain;
        if (at >= end)
            break;
        if (*at == '"') {
            cursor->at = at + 1;
            return out;
        }
        if (*at == '\\' && at + 1 < end && simple[at[1]] != 0) {
            *out++ = simple[at[1]];
            at += 2;
            continue;
        }
        cursor->at = at;
        if (*at != '\\') {
            reject(cursor, "a control character in a JSON string");
            return NULL;
        }
        if ((out = decode_code_point(cursor, out)) == NULL)
            return NULL;
        at = cursor->at;
    }
    cursor->at = end;
    reject(cursor, NULL);
    return NULL;
}
