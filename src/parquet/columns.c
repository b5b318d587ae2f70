#include "parquet/columns.h"

#include "records/field_path.h"

/* Enough for most tables, and few enough to read. */
#define LISTED_COLUMNS 40

typedef bool Filter(const MpwcParquetColumn *column);

static bool is_string(const MpwcParquetColumn *column)
{
    return column->kind == MPWC_PARQUET_STRING;
}

static bool may_hold_text(const MpwcParquetColumn *column)
{
    return column->kind != MPWC_PARQUET_SCALAR && column->kind != MPWC_PARQUET_OPAQUE;
}

static bool has_one_value(const MpwcParquetColumn *column)
{
    for (size_t i = 0; i < column->n_steps; i++) {
        if (column->steps[i] == NULL)
            return false;
    }
    return column->kind != MPWC_PARQUET_OPAQUE;
}

/* Empty if none passes. */
static char *list_columns(const MpwcParquetFile *file, Filter *filter)
{
    GString *list = g_string_new(NULL);
    size_t n = 0;
    for (const MpwcParquetColumn *at = file->columns; at < file->columns + file->n_columns; at++) {
        if (!filter(at) || ++n > LISTED_COLUMNS)
            continue;
        g_autoptr(GString) path = g_string_new(NULL);
        for (size_t i = 0; i < at->n_steps; i++) {
            const char *key = at->steps[i];
            mpwc_field_path_append(path, (MpwcBytes){(const uint8_t *)key, key ? strlen(key) : 0});
        }
        g_string_append_printf(list, "%s%s", n > 1 ? ", " : "", path->str);
    }
    if (n > LISTED_COLUMNS)
        g_string_append_printf(list, " and %zu more", n - LISTED_COLUMNS);
    return g_string_free(list, FALSE);
}

static MPWC_CHECKED bool refuse(const MpwcParquetFile *file, Filter *filter, const char *problem,
                                GError **error)
{
    const bool wants_text = filter == may_hold_text;
    /* Beside true strings, binary columns are images and the like. */
    g_autofree char *strings = list_columns(file, wants_text ? is_string : filter);
    g_autofree char *list = *strings ? g_steal_pointer(&strings) : list_columns(file, filter);
    return mpwc_fail(error, MPWC_ERROR_INPUT, "%s; %s: %s", problem,
                     wants_text ? "the columns that hold text" : "the columns for --by",
                     *list ? list : "none");
}

static bool is_same_key(const char *key, const char *wanted, bool any_case)
{
    if (key == NULL || wanted == NULL)
        return key == wanted;
    if (!any_case || !g_utf8_validate(key, -1, NULL) || !g_utf8_validate(wanted, -1, NULL))
        return g_str_equal(key, wanted);
    g_autofree char *left = g_utf8_casefold(key, -1), *right = g_utf8_casefold(wanted, -1);
    return g_str_equal(left, right);
}

/* A path to a list of strings stands for each of them. */
static bool leads_to(const MpwcBytes *steps, size_t n, const MpwcParquetColumn *column,
                     bool any_case)
{
    bool leads = n > 0 && n <= column->n_steps;
    for (size_t i = 0; leads && i < column->n_steps; i++)
        leads = is_same_key(column->steps[i], i < n ? (const char *)steps[i].data : NULL, any_case);
    return leads;
}

/* Returns how many columns the first reading of the name that fits any fits, and sets *index to
 * one. A name is read as a path, and then whole, as it is for CSV; at first in its own case. */
static size_t look_up(const MpwcParquetFile *file, const char *name, size_t *index)
{
    g_autoptr(MpwcFieldPath) path = mpwc_field_path_parse(name, NULL);
    const MpwcBytes whole = {(const uint8_t *)name, strlen(name)};
    size_t found = 0;
    for (int reading = 0; reading < 4 && found == 0; reading++) {
        const bool as_path = reading % 2 == 0 && path != NULL, any_case = reading >= 2;
        for (size_t i = 0; i < file->n_columns; i++) {
            if (leads_to(as_path ? path->steps : &whole, as_path ? path->n : 1, &file->columns[i],
                         any_case)) {
                *index = i;
                found++;
            }
        }
    }
    return found;
}

static MPWC_CHECKED bool find(const MpwcParquetFile *file, const char *name, Filter *filter,
                              size_t *index, GError **error)
{
    const size_t found = look_up(file, name, index);
    if (found == 1 && filter(&file->columns[*index]))
        return true;
    g_autofree char *problem =
        found > 1 ? g_strdup_printf("it has %zu columns that '%s' could mean", found, name)
        : filter == may_hold_text
            ? g_strdup_printf("it has no column of text '%s'", name)
            : g_strdup_printf("it has no column '%s' with one value a row", name);
    return refuse(file, filter, problem, error);
}

bool mpwc_parquet_choose(const MpwcParquetFile *file, const MpwcFields *fields, GArray *chosen,
                         GError **error)
{
    if (fields->columns->len == 0)
        return refuse(file, may_hold_text, "it is a Parquet file, which needs --column", error);
    size_t index = 0;
    if (fields->group != NULL) {
        if (!find(file, fields->group, has_one_value, &index, error))
            return false;
        g_array_append_val(chosen, index);
    }
    g_autofree bool *taken = g_new0(bool, file->n_columns);
    for (guint i = 0; i < fields->columns->len; i++) {
        if (!find(file, fields->columns->pdata[i], may_hold_text, &index, error))
            return false;
        if (!taken[index])
            g_array_append_val(chosen, index);
        taken[index] = true;
    }
    return true;
}
