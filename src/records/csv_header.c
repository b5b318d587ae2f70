#include "records/csv_header.h"

#include "records/csv_cells.h"

/* The rows in which an exact name may outdo a near one, and that advice is drawn from. */
#define NEAR_ROWS 50
/* Bound the list of columns in a message. */
#define LISTED_BYTES 1000

/* A walk through the rows that are not empty, under one separator. */
typedef struct {
    uint8_t separator;
    MpwcBytes rest;
    const uint8_t *start; /* of the row */
    GPtrArray *cells;     /* its values */
    size_t filled;        /* how many are not blank */
} Row;

static void clear_row(Row *row)
{
    g_clear_pointer(&row->cells, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Row, clear_row)

static bool next_row(Row *row)
{
    g_auto(MpwcBuffer) value = {0};
    for (row->filled = 0; row->filled == 0 && row->rest.size > 0;) {
        clear_row(row);
        row->cells = g_ptr_array_new_with_free_func(g_free);
        row->start = row->rest.data;
        for (MpwcCell cell = {0}; !cell.ends_row;) {
            cell = mpwc_csv_take_cell(&row->rest, row->separator);
            uint8_t *out = mpwc_buffer_reserve(&value, cell.text.size);
            const size_t size = (size_t)(mpwc_csv_decode(&cell, out) - out);
            g_ptr_array_add(row->cells, g_strndup((const char *)out, size));
            row->filled += !mpwc_csv_is_blank(&cell);
        }
    }
    return row->filled > 0;
}

static void copy_row(Row *to, const Row *from)
{
    clear_row(to);
    *to = *from;
    g_ptr_array_ref(to->cells);
}

typedef enum {
    UNLIKE,
    NEAR, /* but for letter case, the form of accents, and spaces around it */
    EXACT,
} Likeness;

static char *fold(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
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

/* Walks all separators side by side, so that a wrong one costs no more than the right one. */
typedef struct {
    Row rows[3]; /* each is the next of its separator, if `filled` */
    size_t n;
    const Row *given;
} Rows;

static void clear_rows(Rows *rows)
{
    for (size_t i = 0; i < rows->n; i++)
        clear_row(&rows->rows[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, clear_rows)

static Rows start_rows(MpwcBytes text)
{
    Rows rows = {{{',', text}, {';', text}, {'\t', text}}, 3};
    /* Excel's way to name the separator, which it writes in quotes if it saves the line again. */
    const size_t size = mpwc_line_size(text), quotes = size == strlen("\"sep=;\"");
    if ((size == strlen("sep=;") || quotes) &&
        g_ascii_strncasecmp((const char *)text.data, quotes ? "\"sep=" : "sep=", 4 + quotes) == 0)
        rows = (Rows){{{text.data[4 + quotes], mpwc_bytes_after(text, size)}}, 1};
    for (size_t i = 0; i < rows.n; i++)
        next_row(&rows.rows[i]);
    return rows;
}

/* In the order of their starts, and then the widest first. NULL at the end. */
static const Row *next_of_rows(Rows *rows)
{
    if (rows->given != NULL)
        next_row(&rows->rows[rows->given - rows->rows]);
    const Row *best = NULL;
    for (const Row *row = rows->rows; row < rows->rows + rows->n; row++) {
        if (row->filled > 0 && (best == NULL || row->start < best->start ||
                                (row->start == best->start && row->cells->len > best->cells->len)))
            best = row;
    }
    return rows->given = best;
}

/* Whether a row with an exact name shows that the one with a near name was a title. If it may as
 * well be data, it is: to take it for the header would drop the rows above in silence. */
static bool outdoes(const Row *exact, const Row *near)
{
    const bool is_title = near->filled == 1 && *(const char *)near->cells->pdata[0] != '\0';
    return exact->start == near->start ? exact->cells->len >= near->cells->len
           : is_title                  ? exact->filled > 1
                                       : exact->filled > 1 && exact->cells->len != near->cells->len;
}

static bool find_row(MpwcBytes text, const GPtrArray *names, Row *header)
{
    g_auto(Rows) rows = start_rows(text);
    size_t left = SIZE_MAX;
    for (const Row *row; left-- > 0 && (row = next_of_rows(&rows)) != NULL;) {
        const Likeness likeness = find_any_name(row, names);
        if (likeness == EXACT && (header->cells == NULL || outdoes(row, header))) {
            copy_row(header, row);
            break;
        }
        if (likeness == NEAR && header->cells == NULL) {
            copy_row(header, row);
            left = NEAR_ROWS * rows.n;
        }
    }
    return header->cells != NULL;
}

/* With no name to go by: the first of the widest rows that is as wide as the one after it. */
static void guess_row(MpwcBytes text, Row *header)
{
    g_auto(Rows) rows = start_rows(text);
    size_t best = 0;
    const Row *row;
    for (size_t i = 0; i < NEAR_ROWS * rows.n && (row = next_of_rows(&rows)) != NULL; i++) {
        g_auto(Row) next = {row->separator, row->rest};
        const bool heads = next_row(&next) && next.cells->len == row->cells->len;
        const size_t score = row->filled == 1 ? 1 : heads ? 1 + row->filled : 2;
        if (score > best) {
            best = score;
            copy_row(header, row);
        }
    }
}

static bool has_letter(const char *cell)
{
    while (*cell != '\0' && !g_ascii_isalpha(*cell) && (uint8_t)*cell < 0x80)
        cell++;
    return *cell != '\0';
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
    for (guint i = 0; i < header->cells->len && list->len < LISTED_BYTES; i++) {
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
    g_autofree char *list = list_columns(header, for_text);
    bool is_utf8 = true;
    for (guint i = 0; i < header->cells->len; i++)
        is_utf8 = is_utf8 && g_utf8_validate(header->cells->pdata[i], -1, NULL);
    return mpwc_fail(error, MPWC_ERROR_INPUT, "it has no column '%s'; check the %s%s: %s%s", name,
                     for_text ? "--column" : "--by", is_utf8 ? "" : " and the --encoding",
                     !for_text       ? "the columns are "
                     : *list != '\0' ? "the columns that hold text are "
                                     : "no column holds text",
                     list);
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
