#include "records/csv_cells.h"

/* The last cell shows nothing, as its quote may close in the text that follows. */
static bool has_stray_quote(MpwcBytes rows)
{
    while (rows.size > 0) {
        const uint8_t *start = rows.data;
        const MpwcCsvCell cell = mpwc_csv_take_cell(&rows, '\t');
        if (cell.text.data == start && memchr(start, '"', cell.text.size) != NULL)
            return mpwc_csv_after_row(rows).size > 0;
    }
    return false;
}

static bool has_rows_in_lines(MpwcBytes rows, size_t width)
{
    while (rows.size > 0) {
        size_t cells = 0;
        bool is_empty = true;
        for (MpwcCsvCell cell = {0}; !cell.ends_row; cells++) {
            cell = mpwc_csv_take_bare_cell(&rows);
            is_empty = is_empty && mpwc_csv_is_blank(&cell);
        }
        if (cells != width && !is_empty)
            return false;
    }
    return true;
}

bool mpwc_csv_is_bare(MpwcBytes rows, size_t width)
{
    return memchr(rows.data, '"', rows.size) != NULL && has_rows_in_lines(rows, width) &&
           has_stray_quote(rows);
}
