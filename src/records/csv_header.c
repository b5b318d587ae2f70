#include "records/csv_header.h"

#include "base/trim.h"
#include "records/coverage.h"
#include "records/csv_rows.h"

/* How many rows after a likely header are searched for a better one, or looked at for advice. */
#define NEAR_ROWS 50
/* More rows of one shape than this are a table, and no title. */
#define TITLE_ROWS 20

typedef enum {
    UNLIKE,
    NEAR, /* but for letter case, the form of accents, the kind of spaces, and those around it */
    EXACT,
} Likeness;

static char *fold(const char *name)
{
    /* A program that took the byte order mark for text saves it in the first cell. */
    name += g_str_has_prefix(name, MPWC_UTF8_MARK) ? strlen(MPWC_UTF8_MARK) : 0;
    g_autofree char *valid = g_strdelimit(g_utf8_make_valid(name, -1), "\n", ' ');
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_ALL));
}

static Likeness compare(const char *cell, const char *name)
{
    if (g_str_equal(cell, name))
        return EXACT;
    /* Folding is slow, and most cells are far too long. */
    if (strlen(cell) > 4 * strlen(name) + 64)
        return UNLIKE;
    g_autofree char *a = fold(cell), *b = fold(name);
    return g_str_equal(a, b) ? NEAR : UNLIKE;
}

static Likeness find_name(const Row *row, const char *name)
{
    Likeness best = UNLIKE;
    for (guint i = 0; i < row->cells->len; i++) {
        const Likeness likeness = compare(row->cells->pdata[i], name);
        best = MAX(best, likeness);
    }
    return best;
}

static Likeness find_any_name(const Row *row, const GPtrArray *names)
{
    Likeness best = UNLIKE;
    for (guint i = 0; i < names->len; i++) {
        const Likeness likeness = find_name(row, names->pdata[i]);
        best = MAX(best, likeness);
    }
    return best;
}

static bool has_letter(const char *cell)
{
    while (*cell != '\0' && !g_ascii_isalpha(*cell) && (uint8_t)*cell < 0x80)
        cell++;
    return *cell != '\0';
}

static bool has_number(const Row *row)
{
    for (guint i = 0; i < row->cells->len; i++) {
        if (strpbrk(row->cells->pdata[i], "0123456789") != NULL &&
            !has_letter(row->cells->pdata[i]))
            return true;
    }
    return false;
}

static bool has_name_below(const Row *above, const GPtrArray *names)
{
    g_auto(Row) row = {above->separator, above->rest};
    for (size_t n = 0; n < NEAR_ROWS && next_row(&row); n++) {
        if (find_any_name(&row, names) != UNLIKE)
            return true;
    }
    return false;
}

/* The cells that could name a column. That of an index often has no name. */
static size_t named_cells(const Row *row)
{
    return row->filled + (*(const char *)row->cells->pdata[0] == '\0');
}

/* The rows that are directly above a row, and as wide. */
typedef struct {
    size_t rows, most_named;
} Above;

/* Moves `row` on to the one that holds this byte. */
static Above walk_to(Row *row, const uint8_t *byte)
{
    Above above = {0};
    while (row->filled > 0 && row->rest.data <= byte) {
        const guint width = row->cells->len;
        const uint8_t *end = row->rest.data;
        above = (Above){above.rows + 1, MAX(above.most_named, named_cells(row))};
        if (!next_row(row) || row->start != end || row->cells->len != width)
            above = (Above){0};
    }
    return above;
}

/* Whether the row has the name only as a value, or as part of one, in a table that starts above it.
 * To take it for the header would count the wrong column, and drop the rows above in silence. */
static bool is_data(MpwcBytes text, const Row *found, const GPtrArray *names)
{
    g_auto(Rows) rows = start_rows(text);
    for (Row *row = rows.rows; row < rows.rows + rows.n; row++) {
        const Above above = walk_to(row, found->start);
        const bool is_long = above.rows > TITLE_ROWS;
        if (row->separator != found->separator) {
            if (above.most_named > 1 && (is_long || row->start < found->start))
                return true;
        } else if (above.most_named >= named_cells(found)) {
            if (is_long ||
                (found->cells->len > 1 && (has_number(found) || has_name_below(found, names))))
                return true;
        }
    }
    return false;
}

static bool may_be_title(const Row *row)
{
    return named_cells(row) == 1 || (row->filled == 1 && row->cells->len > 2);
}

/* Whether the row that follows is as wide. */
static bool heads_table(const Row *row)
{
    g_auto(Row) next = {row->separator, row->rest};
    return next_row(&next) && next.cells->len == row->cells->len;
}

/* Whether a later row with a name shows that the first one was not the header. If it may as well be
 * data, under either's separator, it is. */
static bool outdoes(const Row *later, Likeness likeness, const Row *first, Likeness first_likeness)
{
    if (later->start == first->start)
        return likeness > first_likeness && later->cells->len >= first->cells->len;
    if (may_be_title(later))
        return false;
    if (may_be_title(first))
        return first->cells->len > 1 ? later->separator == first->separator : heads_table(later);
    g_auto(Row) same = {0};
    copy_row(&same, first);
    walk_to(&same, later->start);
    return likeness > first_likeness && same.cells->len != first->cells->len;
}

static bool find_row(MpwcBytes text, const GPtrArray *names, Row *header)
{
    g_auto(Rows) rows = start_rows(text);
    Likeness best = UNLIKE;
    size_t left = SIZE_MAX;
    for (const Row *row; left-- > 0 && (row = next_of_rows(&rows)) != NULL;) {
        const Likeness likeness = find_any_name(row, names);
        if (likeness == UNLIKE || (best != UNLIKE && !outdoes(row, likeness, header, best)))
            continue;
        if (is_data(text, row, names))
            break;
        copy_row(header, row);
        best = likeness;
        left = best == EXACT && !may_be_title(header) ? 0 : NEAR_ROWS * rows.n;
    }
    return best != UNLIKE;
}

/* With no name to go by: the first of the widest rows that is as wide as the one after it. */
static void guess_row(MpwcBytes text, Row *header)
{
    g_auto(Rows) rows = start_rows(text);
    size_t best = 0;
    const Row *row;
    for (size_t i = 0; i < NEAR_ROWS * rows.n && (row = next_of_rows(&rows)) != NULL; i++) {
        const size_t score = row->filled == 1 ? 1 : heads_table(row) ? 1 + named_cells(row) : 2;
        if (score > best) {
            best = score;
            copy_row(header, row);
        }
    }
}

static char *list_columns(const Row *header, bool only_text)
{
    g_autofree bool *has_text = g_new0(bool, header->cells->len);
    g_auto(Row) row = {header->separator, header->rest};
    for (size_t n = 0; n < NEAR_ROWS && next_row(&row); n++) {
        for (guint i = 0; i < MIN(row.cells->len, header->cells->len); i++)
            has_text[i] |= has_letter(row.cells->pdata[i]);
    }
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < header->cells->len && list->len < MPWC_LISTED_BYTES; i++) {
        if (has_text[i] || !only_text)
            g_string_append_printf(list, "%s'%.100s'", list->len > 0 ? ", " : "",
                                   (const char *)header->cells->pdata[i]);
    }
    return g_string_free(list, FALSE);
}

static MPWC_CHECKED bool fail_missing(const Row *header, const char *name, uint8_t role,
                                      GError **error)
{
    const bool for_text = role == MPWC_COLUMN_TEXT;
    g_autofree char *of_text = list_columns(header, true), *of_all = list_columns(header, false);
    const bool lists_text = for_text && *of_text != '\0';
    bool is_utf8 = true;
    for (guint i = 0; i < header->cells->len; i++)
        is_utf8 = is_utf8 && g_utf8_validate(header->cells->pdata[i], -1, NULL);
    return mpwc_fail(error, MPWC_ERROR_INPUT, "it has no column '%s'; check the %s%s: %s%s", name,
                     for_text ? "--column" : "--by", is_utf8 ? "" : " and the --encoding",
                     lists_text ? "the columns that hold text are " : "the columns are ",
                     lists_text ? of_text : of_all);
}

static MPWC_CHECKED bool assign(const Row *header, const char *name, uint8_t role, uint8_t *roles,
                                GError **error)
{
    const Likeness best = find_name(header, name);
    if (best == UNLIKE)
        return fail_missing(header, name, role, error);
    size_t columns = 0;
    for (guint i = 0; i < header->cells->len; i++) {
        if (compare(header->cells->pdata[i], name) == best) {
            roles[i] |= role;
            columns++;
        }
    }
    return columns == 1 || mpwc_fail(error, MPWC_ERROR_INPUT,
                                     "it has %zu columns '%s'; rename all but one", columns, name);
}

bool mpwc_csv_find_header(MpwcBytes text, const MpwcFields *fields, MpwcCsvHeader *header,
                          MpwcBuffer *roles, GError **error)
{
    g_auto(Row) row = {0};
    if (!find_row(text, fields->columns, &row))
        guess_row(text, &row);
    if (row.cells == NULL) {
        *header = (MpwcCsvHeader){text.size, ','};
        return true;
    }
    const guint width = row.cells->len;
    *header = (MpwcCsvHeader){(size_t)(row.rest.data - text.data),
                              width > 1 ? row.separator : MPWC_CSV_NO_SEPARATOR};
    uint8_t *role = memset(mpwc_buffer_reserve(roles, width), 0, width);
    roles->size += width;
    for (guint i = 0; i < fields->columns->len; i++) {
        if (!assign(&row, fields->columns->pdata[i], MPWC_COLUMN_TEXT, role, error))
            return false;
    }
    return fields->group == NULL || assign(&row, fields->group, MPWC_COLUMN_GROUP, role, error);
}
