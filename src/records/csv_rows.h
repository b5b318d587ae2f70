/* The first rows of a file whose separator is not yet known, for csv_header.c. */
#pragma once

#include "records/csv_cells.h"

/* A walk through the rows that are not empty, under one separator. */
typedef struct {
    uint8_t separator;
    MpwcBytes rest;
    const uint8_t *start; /* of the row */
    GPtrArray *cells;     /* its values */
    size_t filled;        /* how many are not blank */
} Row;

static inline void clear_row(Row *row)
{
    g_clear_pointer(&row->cells, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Row, clear_row)

static inline bool next_row(Row *row)
{
    g_auto(MpwcBuffer) value = {0};
    for (row->filled = 0; row->filled == 0 && row->rest.size > 0;) {
        clear_row(row);
        row->cells = g_ptr_array_new_with_free_func(g_free);
        row->start = row->rest.data;
        for (MpwcCsvCell cell = {0}; !cell.ends_row;) {
            cell = mpwc_csv_take_cell(&row->rest, row->separator);
            uint8_t *out = mpwc_buffer_reserve(&value, cell.text.size);
            const size_t size = (size_t)(mpwc_csv_decode(&cell, out) - out);
            g_ptr_array_add(row->cells, g_strndup((const char *)out, size));
            row->filled += !mpwc_csv_is_blank(&cell);
        }
        row->rest = mpwc_csv_after_row(row->rest);
    }
    return row->filled > 0;
}

static inline void copy_row(Row *to, const Row *from)
{
    clear_row(to);
    *to = *from;
    g_ptr_array_ref(to->cells);
}

/* Walks all separators side by side, so that a wrong one costs no more than the right one. */
typedef struct {
    Row rows[4]; /* each is the next of its separator, if `filled` */
    size_t n;
    const Row *given;
} Rows;

static inline void clear_rows(Rows *rows)
{
    for (size_t i = 0; i < rows->n; i++)
        clear_row(&rows->rows[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, clear_rows)

static inline Rows start_rows(MpwcBytes text)
{
    Rows rows = {{{',', text}, {';', text}, {'\t', text}, {'|', text}}, 4};
    /* Excel's way to name the separator, which it writes in quotes if it saves the line again. */
    const size_t size = mpwc_line_size(text), quotes = size == strlen("\"sep=;\"");
    if ((size == strlen("sep=;") || quotes) &&
        g_ascii_strncasecmp((const char *)text.data, quotes ? "\"sep=" : "sep=", 4 + quotes) == 0 &&
        text.data[4 + quotes] != '"')
        rows = (Rows){{{text.data[4 + quotes], mpwc_bytes_after(text, size)}}, 1};
    for (size_t i = 0; i < rows.n; i++)
        next_row(&rows.rows[i]);
    return rows;
}

/* In the order of their starts, and then the widest first. NULL at the end. */
static inline const Row *next_of_rows(Rows *rows)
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
