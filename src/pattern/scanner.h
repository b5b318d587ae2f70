/* The characters of a pattern, and the escapes that stand for one. */
#pragma once

#include "pattern/unicode.h"

/* What the scanner gives at the end of the pattern, and after a failure. */
#define MPWC_PATTERN_END (-1)
/* Deeper groups or classes are refused, which bounds all recursion on the tree. */
#define MPWC_PATTERN_DEPTH 50

/* Java's flags; each is the bit of its place in MPWC_FLAG_LETTERS. */
#define MPWC_FLAG_LETTERS "imsduxU"
enum {
    MPWC_FLAG_IGNORE_CASE = 1 << 0,
    MPWC_FLAG_MULTILINE = 1 << 1,
    MPWC_FLAG_DOT_ALL = 1 << 2,
    MPWC_FLAG_UNIX_LINES = 1 << 3,
    MPWC_FLAG_UNICODE_CASE = 1 << 4,
    MPWC_FLAG_COMMENTS = 1 << 5,
    MPWC_FLAG_UNICODE_CLASSES = 1 << 6,
};

typedef struct {
    UChar32 *chars; /* with \Q...\E turned into escapes */
    size_t size, at;
    unsigned flags, depth;
    const char *problem; /* the first failure, which ends the pattern: callers need not check */
} MpwcScanner;

/* Copies the pattern, which is UTF-8. */
MpwcScanner mpwc_scanner_open(MpwcBytes pattern);
void mpwc_scanner_clear(MpwcScanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MpwcScanner, mpwc_scanner_clear)

/* Keeps the problem, which is static, unless there is one already. */
void mpwc_scanner_fail(MpwcScanner *scanner, const char *problem);

/* These pass over spaces and comments first, under (?x). */
UChar32 mpwc_scanner_peek(MpwcScanner *scanner);
UChar32 mpwc_scanner_take(MpwcScanner *scanner);
bool mpwc_scanner_accept(MpwcScanner *scanner, UChar32 c);
/* The value of the next character, which is taken, if it is a digit; otherwise -1. */
int mpwc_scanner_digit(MpwcScanner *scanner, int base);
/* Takes the text up to `close`, and that too. */
char *mpwc_scanner_name(MpwcScanner *scanner, UChar32 close);

/* The character so many places on, whatever it is. */
UChar32 mpwc_scanner_ahead(const MpwcScanner *scanner, size_t places);

/* Whether a backslash is next, and then one of these letters. */
bool mpwc_scanner_at_escape(MpwcScanner *scanner, const char *letters);

/* Takes a character, or an escape that must stand for one. */
UChar32 mpwc_scanner_literal(MpwcScanner *scanner);

/* The rule that the flags now give. */
MpwcCase mpwc_scanner_case(const MpwcScanner *scanner);

static inline bool mpwc_char_is_one_of(UChar32 c, const char *ascii)
{
    return c > 0 && c < 0x80 && strchr(ascii, c) != NULL;
}
