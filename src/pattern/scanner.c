#include "pattern/scanner.h"

#include "pattern/subject.h"

#include <unicode/uchar.h>

static void append(GArray *chars, UChar32 c)
{
    g_array_append_val(chars, c);
}

static void append_quoted(GArray *chars, UChar32 c, bool is_first)
{
    /* A first digit must not lengthen a number before it. Java spells it \x3N to that end. */
    if (c < 0x80 && g_ascii_isdigit(c) && is_first)
        g_array_append_vals(chars, (const UChar32[]){'\\', 'x', '3'}, 3);
    else if (c < 0x80 && !g_ascii_isalnum(c))
        append(chars, '\\');
    append(chars, c);
}

MpwcScanner mpwc_scanner_open(MpwcBytes pattern)
{
    GArray *chars = g_array_new(FALSE, FALSE, sizeof(UChar32));
    bool quoted = false;
    for (size_t at = 0, quote_start = 0; at < pattern.size;) {
        if (mpwc_bytes_have_prefix(mpwc_bytes_after(pattern, at), quoted ? "\\E" : "\\Q", 2)) {
            quoted = !quoted;
            quote_start = at += 2;
        } else if (quoted) {
            bool is_first = at == quote_start;
            append_quoted(chars, mpwc_subject_next(pattern, &at), is_first);
        } else {
            bool is_escape = pattern.data[at] == '\\' && at + 1 < pattern.size;
            append(chars, mpwc_subject_next(pattern, &at));
            if (is_escape)
                append(chars, mpwc_subject_next(pattern, &at));
        }
    }
    size_t size = chars->len;
    return (MpwcScanner){.chars = (UChar32 *)(void *)g_array_free(chars, FALSE), .size = size};
}

void mpwc_scanner_clear(MpwcScanner *scanner)
{
    g_free(scanner->chars);
}

void mpwc_scanner_fail(MpwcScanner *scanner, const char *problem)
{
    if (scanner->problem == NULL)
        scanner->problem = problem;
}

UChar32 mpwc_scanner_ahead(const MpwcScanner *scanner, size_t places)
{
    return scanner->problem == NULL && scanner->at + places < scanner->size
               ? scanner->chars[scanner->at + places]
               : MPWC_PATTERN_END;
}

static bool ends_comment(const MpwcScanner *scanner, UChar32 c)
{
    return c == 0 ||
           (!(scanner->flags & MPWC_FLAG_UNIX_LINES) && (c == 0x85 || c == 0x2028 || c == 0x2029));
}

UChar32 mpwc_scanner_peek(MpwcScanner *scanner)
{
    for (bool in_comment = false;; scanner->at++) {
        UChar32 c = mpwc_scanner_ahead(scanner, 0);
        if (c == MPWC_PATTERN_END || !(scanner->flags & MPWC_FLAG_COMMENTS))
            return c;
        in_comment = c == '#' || (in_comment && !ends_comment(scanner, c));
        if (!in_comment && !mpwc_char_is_one_of(c, " \t\v\f"))
            return c;
    }
}

UChar32 mpwc_scanner_take(MpwcScanner *scanner)
{
    UChar32 c = mpwc_scanner_peek(scanner);
    scanner->at += c != MPWC_PATTERN_END;
    return c;
}

bool mpwc_scanner_accept(MpwcScanner *scanner, UChar32 c)
{
    bool is_next = mpwc_scanner_peek(scanner) == c;
    scanner->at += is_next;
    return is_next;
}

int mpwc_scanner_digit(MpwcScanner *scanner, int base)
{
    UChar32 c = mpwc_scanner_peek(scanner);
    int value = c > 0 && c < 0x80 ? g_ascii_xdigit_value((char)c) : -1;
    if (value < 0 || value >= base)
        return -1;
    scanner->at++;
    return value;
}

char *mpwc_scanner_name(MpwcScanner *scanner, UChar32 close)
{
    GString *name = g_string_new(NULL);
    mpwc_scanner_peek(scanner);
    for (UChar32 c; (c = mpwc_scanner_ahead(scanner, 0)) >= ' ' && c < 0x7F && c != close;
         scanner->at++)
        g_string_append_c(name, (char)c);
    if (!mpwc_scanner_accept(scanner, close))
        mpwc_scanner_fail(scanner, "a name is not closed, or is not ASCII");
    return g_string_free(name, FALSE);
}

bool mpwc_scanner_at_escape(MpwcScanner *scanner, const char *letters)
{
    return mpwc_scanner_peek(scanner) == '\\' &&
           mpwc_char_is_one_of(mpwc_scanner_ahead(scanner, 1), letters);
}

/* Takes digits while the value stays within `limit`. */
static UChar32 number(MpwcScanner *scanner, int base, size_t fewest, size_t most, UChar32 limit)
{
    UChar32 value = 0;
    size_t n = 0;
    for (int digit;
         n < most && value <= limit / base && (digit = mpwc_scanner_digit(scanner, base)) >= 0; n++)
        value = value * base + digit;
    if (n < fewest)
        mpwc_scanner_fail(scanner, "an escape lacks digits: write \\0101, \\x41 or \\u0041");
    return value;
}

static UChar32 hexadecimal(MpwcScanner *scanner)
{
    if (!mpwc_scanner_accept(scanner, '{'))
        return number(scanner, 16, 2, 2, 0xFF);
    UChar32 c = number(scanner, 16, 1, SIZE_MAX, UCHAR_MAX_VALUE);
    if (!mpwc_scanner_accept(scanner, '}'))
        mpwc_scanner_fail(scanner, "\\x{ needs a code point and }");
    return c;
}

static UChar32 utf16(MpwcScanner *scanner)
{
    UChar32 lead = number(scanner, 16, 4, 4, 0xFFFF);
    size_t after_lead = scanner->at;
    if (U16_IS_LEAD((uint32_t)lead) && mpwc_scanner_accept(scanner, '\\') &&
        mpwc_scanner_accept(scanner, 'u')) {
        UChar32 trail = number(scanner, 16, 4, 4, 0xFFFF);
        if (U16_IS_TRAIL((uint32_t)trail))
            return U16_GET_SUPPLEMENTARY(lead, trail);
    }
    scanner->at = after_lead;
    return lead;
}

static UChar32 named(MpwcScanner *scanner)
{
    UErrorCode status = U_ZERO_ERROR;
    g_autofree char *name =
        mpwc_scanner_accept(scanner, '{') ? mpwc_scanner_name(scanner, '}') : NULL;
    UChar32 c = u_charFromName(U_UNICODE_CHAR_NAME, name, &status);
    if (U_FAILURE(status))
        mpwc_scanner_fail(scanner, "\\N needs the name of a character in braces");
    return c;
}

static UChar32 unescape(MpwcScanner *scanner, UChar32 c)
{
    static const char letters[] = "aefnrtv", controls[] = "\a\033\f\n\r\t\v";
    if (mpwc_char_is_one_of(c, letters))
        return controls[strchr(letters, c) - letters];
    switch (c) {
    case '0':
        return number(scanner, 8, 1, 3, 0xFF);
    case 'x':
        return hexadecimal(scanner);
    case 'u':
        return utf16(scanner);
    case 'N':
        return named(scanner);
    case 'c':
        return mpwc_scanner_take(scanner) ^ 0x40;
    default:
        if (c >= 0 && c < 0x80 && g_ascii_isalnum(c))
            mpwc_scanner_fail(scanner,
                              "a letter or digit has a backslash that means nothing there");
        return c;
    }
}

UChar32 mpwc_scanner_literal(MpwcScanner *scanner)
{
    UChar32 c = mpwc_scanner_take(scanner);
    if (c == '\\') {
        c = mpwc_scanner_ahead(scanner, 0);
        scanner->at++;
        c = unescape(scanner, c);
    }
    if (c < 0)
        mpwc_scanner_fail(scanner, "it ends inside a class or an escape");
    return MAX(c, 0);
}

MpwcCase mpwc_scanner_case(const MpwcScanner *scanner)
{
    if (!(scanner->flags & MPWC_FLAG_IGNORE_CASE))
        return MPWC_CASE_EXACT;
    return scanner->flags & MPWC_FLAG_UNICODE_CASE ? MPWC_CASE_UNICODE : MPWC_CASE_ASCII;
}
