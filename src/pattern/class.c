#include "pattern/class.h"

static USet *property(MpwcScanner *scanner, bool unicode)
{
    g_autofree char *name = NULL;
    if (mpwc_scanner_accept(scanner, '{')) {
        name = mpwc_scanner_name(scanner, '}');
    } else {
        UChar32 letter = mpwc_scanner_take(scanner);
        name = g_strnfill(1, (char)(letter < 0x80 ? letter : '?'));
    }
    USet *set = mpwc_set_of_property(name, scanner->flags & MPWC_FLAG_IGNORE_CASE, unicode);
    if (set != NULL)
        return set;
    mpwc_scanner_fail(scanner, "Java has no such property; write \\p{L}, \\p{IsAlphabetic}, "
                               "\\p{IsGreek} for a script or \\p{InGreek} for a block");
    return uset_openEmpty();
}

static USet *escape(MpwcScanner *scanner)
{
    char letter = (char)mpwc_scanner_ahead(scanner, 1), lower = g_ascii_tolower(letter);
    bool unicode = scanner->flags & MPWC_FLAG_UNICODE_CLASSES;
    scanner->at += 2;
    USet *set = lower == 'p' ? property(scanner, unicode) : mpwc_set_of_escape(lower, unicode);
    if (letter != lower)
        uset_complement(set);
    return set;
}

static USet *member(MpwcScanner *scanner)
{
    /* At either end of a range, \v is the vertical tab. */
    bool is_tab = mpwc_scanner_at_escape(scanner, "v") && mpwc_scanner_ahead(scanner, 2) == '-';
    if (mpwc_scanner_peek(scanner) == '[' ||
        (!is_tab && mpwc_scanner_at_escape(scanner, MPWC_CLASS_ESCAPES)))
        return mpwc_class_parse(scanner);
    UChar32 low = mpwc_scanner_literal(scanner);
    if (mpwc_scanner_peek(scanner) != '-' ||
        mpwc_char_is_one_of(mpwc_scanner_ahead(scanner, 1), "[]"))
        return mpwc_set_of_char(low, mpwc_scanner_case(scanner), false);
    scanner->at++;
    UChar32 high = mpwc_scanner_literal(scanner);
    if (high < low)
        mpwc_scanner_fail(scanner, "a range runs backwards; write \\- for a hyphen");
    return mpwc_set_of_range(low, high, mpwc_scanner_case(scanner));
}

static void add_and_close(USet *set, USet *more)
{
    uset_addAll(set, more);
    uset_close(more);
}

/* Takes && if it is next. Java reads a stray & beside it in ways that no one could mean. */
static bool accept_and(MpwcScanner *scanner)
{
    size_t start = scanner->at;
    if (!mpwc_scanner_accept(scanner, '&'))
        return false;
    size_t after_one = scanner->at;
    if (mpwc_scanner_accept(scanner, '&')) {
        if (mpwc_char_is_one_of(mpwc_scanner_peek(scanner), "&]"))
            mpwc_scanner_fail(scanner, "&& needs a class after it; write \\& for an ampersand");
        return true;
    }
    if (scanner->at != after_one)
        mpwc_scanner_fail(scanner, "under (?x), write \\& for an ampersand");
    scanner->at = start;
    return false;
}

static USet *members(MpwcScanner *scanner);

/* What follows &&: classes in brackets, and then all up to the closing bracket unless && comes. */
static USet *right_operand(MpwcScanner *scanner)
{
    USet *set = uset_openEmpty();
    while (mpwc_scanner_peek(scanner) == '[')
        add_and_close(set, mpwc_class_parse(scanner));
    if (!mpwc_char_is_one_of(mpwc_scanner_peek(scanner), "&]"))
        add_and_close(set, members(scanner));
    else if (mpwc_scanner_peek(scanner) == '&' && mpwc_scanner_ahead(scanner, 1) != '&')
        mpwc_scanner_fail(scanner, "after &&, write \\& for an ampersand");
    return set;
}

/* All up to the closing bracket, which is a member if it comes first. */
static USet *members(MpwcScanner *scanner)
{
    USet *set = uset_openEmpty();
    if (++scanner->depth > MPWC_PATTERN_DEPTH)
        mpwc_scanner_fail(scanner, "its classes are nested too deeply");
    for (bool is_first = true;
         scanner->problem == NULL && (is_first || mpwc_scanner_peek(scanner) != ']');
         is_first = false) {
        if (accept_and(scanner)) {
            g_autoptr(USet) right = right_operand(scanner);
            (is_first ? uset_addAll : uset_retainAll)(set, right);
        } else {
            add_and_close(set, member(scanner));
        }
    }
    scanner->depth--;
    return set;
}

USet *mpwc_class_parse(MpwcScanner *scanner)
{
    if (!mpwc_scanner_accept(scanner, '['))
        return escape(scanner);
    bool negated = mpwc_scanner_ahead(scanner, 0) == '^';
    scanner->at += negated;
    USet *set = members(scanner);
    mpwc_scanner_take(scanner);
    if (negated)
        uset_complement(set);
    return set;
}
