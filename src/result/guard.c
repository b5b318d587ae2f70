#include "result/guard.h"

/* The size of the first of the texts that the cell starts with, or 0. */
static size_t match_any(MpwcBytes cell, const char *const *texts)
{
    for (; *texts != NULL; texts++) {
        if (mpwc_bytes_have_prefix(cell, *texts, strlen(*texts)))
            return strlen(*texts);
    }
    return 0;
}

/* By the signs that OWASP lists, which include full-width ones. Some spreadsheets first trim
 * spaces, and LibreOffice drops NUL. */
static bool is_formula(MpwcBytes cell)
{
    static const char *const wide_signs[] = {"＝", "＋", "－", "＠", NULL};
    for (; cell.size > 0; cell = mpwc_bytes_after(cell, 1)) {
        const uint8_t c = cell.data[0];
        if (c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r' || c == '\n')
            return true;
        if (c > ' ' && c != MPWC_GUARD)
            return c >= 0x80 && match_any(cell, wide_signs) > 0;
    }
    return false;
}

/* Whether some letters, in any case, are the name or at least `least` letters of its start. */
static bool spell(MpwcBytes letters, const char *name, size_t least)
{
    size_t same = 0;
    while (same < letters.size && (letters.data[same] | 0x20) == name[same])
        same++;
    return same == letters.size && same >= least;
}

static bool is_month(MpwcBytes letters)
{
    static const char months[][10] = {"january",   "february", "march",    "april",
                                      "may",       "june",     "july",     "august",
                                      "september", "october",  "november", "december"};
    for (size_t i = 0; i < G_N_ELEMENTS(months); i++) {
        if (spell(letters, months[i], 3))
            return true;
    }
    return false;
}

/* As in 1e5, 3 pm and 2024-01-02T03:04. */
static bool may_follow_digits(MpwcBytes letters)
{
    return spell(letters, "e", 1) || spell(letters, "t", 1) || spell(letters, "am", 1) ||
           spell(letters, "pm", 1);
}

/* The size of the punctuation, space or currency sign that the cell starts with, or 0. */
static size_t match_sign(MpwcBytes cell)
{
    static const char *const wide[] = {"\u00A0", "\u202F", "£", "¥", "€", NULL};
    const uint8_t c = cell.data[0];
    return c >= 0x80 ? match_any(cell, wide) : c <= ' ' || strchr(".,:/+-%()$'", c) != NULL;
}

/* What is a value depends on the spreadsheet and its locale, so this goes by the parts alone. */
static bool is_value(MpwcBytes cell)
{
    bool has_digit = false;
    for (size_t n; cell.size > 0; cell = mpwc_bytes_after(cell, n)) {
        for (n = 0; n < cell.size && g_ascii_isalpha(cell.data[n]);)
            n++;
        const MpwcBytes letters = {cell.data, n};
        if (n > 0 && !is_month(letters) && !(has_digit && may_follow_digits(letters)))
            return false;
        has_digit |= g_ascii_isdigit(cell.data[0]);
        if (n == 0 && (n = g_ascii_isdigit(cell.data[0]) ? 1 : match_sign(cell)) == 0)
            return false;
    }
    return has_digit;
}

static bool is_truth(MpwcBytes cell)
{
    while (cell.size > 0 && (cell.data[0] == ' ' || cell.data[0] == MPWC_GUARD))
        cell = mpwc_bytes_after(cell, 1);
    while (cell.size > 0 && cell.data[cell.size - 1] == ' ')
        cell.size--;
    return spell(cell, "true", 4) || spell(cell, "false", 5);
}

/* Whether it is like the start of the form, in which 9 is any digit. */
static bool fits(MpwcBytes cell, const char *form)
{
    size_t i = 0;
    while (i < cell.size && form[i] != '\0' &&
           (form[i] == '9' ? g_ascii_isdigit(cell.data[i]) : cell.data[i] == (uint8_t)form[i]))
        i++;
    return i == cell.size;
}

/* Whole numbers and ISO dates lose nothing as values, and as groups they are of use so. Excel
 * shows a longer number with an exponent. */
static bool keeps_its_text(MpwcBytes cell)
{
    static const char date[] = "9999-99-99";
    return (cell.size == 1 || cell.data[0] != '0') &&
           (fits(cell, "99999999999") || (cell.size == strlen(date) && fits(cell, date)));
}

bool mpwc_judge_cell(MpwcBytes cell)
{
    return !keeps_its_text(cell) && (is_formula(cell) || is_truth(cell) || is_value(cell));
}
