#include "parquet/scanner.h"

#include "parquet/rows.h"

/* Rows of nulls fill no block. This many take about a millisecond. */
#define ROWS_A_STEP ((size_t)1 << 16)

/* Between rows, it rests on the first cell of the next, unless its chunk has ended. */
typedef struct {
    size_t column;
    MpwcParquetChunk *chunk;
    MpwcParquetCell cells[MPWC_PARQUET_BATCH];
    size_t at, n;
} Cursor;

struct MpwcRowScanner {
    const MpwcParquetModule *module;
    MpwcParquetFile *file;
    bool grouped;
    uint64_t rows_left;
    size_t n_cursors;
    Cursor cursors[];
};

MpwcRowScanner *mpwc_row_scanner_new(const MpwcParquetModule *module, MpwcParquetFile *file,
                                     const GArray *columns, bool grouped)
{
    MpwcRowScanner *scanner = g_malloc0(sizeof *scanner + columns->len * sizeof(Cursor));
    *scanner = (MpwcRowScanner){module, file, grouped, .n_cursors = columns->len};
    for (size_t i = 0; i < columns->len; i++)
        scanner->cursors[i].column = g_array_index(columns, size_t, i);
    return scanner;
}

static void close_chunks(MpwcRowScanner *scanner)
{
    for (size_t i = 0; i < scanner->n_cursors; i++)
        scanner->module->close_chunk(g_steal_pointer(&scanner->cursors[i].chunk));
}

void mpwc_row_scanner_free(MpwcRowScanner *scanner)
{
    close_chunks(scanner);
    g_free(scanner);
}

uint64_t mpwc_row_scanner_rows_left(const MpwcRowScanner *scanner)
{
    return scanner->rows_left;
}

static const char *refill(const MpwcRowScanner *scanner, Cursor *cursor)
{
    cursor->at = cursor->n = 0;
    return scanner->module->read(cursor->chunk, cursor->cells, &cursor->n);
}

static const char *check_end(const MpwcRowScanner *scanner)
{
    for (size_t i = 0; scanner->rows_left == 0 && i < scanner->n_cursors; i++) {
        if (scanner->cursors[i].n > 0)
            return "a column has more rows than its row group";
    }
    return NULL;
}

const char *mpwc_row_scanner_start(MpwcRowScanner *scanner, size_t row_group)
{
    close_chunks(scanner);
    scanner->rows_left = scanner->file->row_groups[row_group].rows;
    for (Cursor *at = scanner->cursors; at < scanner->cursors + scanner->n_cursors; at++) {
        const char *why =
            scanner->module->open_chunk(scanner->file, row_group, at->column, &at->chunk);
        if (why != NULL || (why = refill(scanner, at)) != NULL)
            return why;
    }
    return check_end(scanner);
}

/* Appends one row's cells of a column while they fit in *room, which is 0 once one has not. */
static const char *take_cells(const MpwcRowScanner *scanner, Cursor *cursor, MpwcEntryTag tag,
                              MpwcBuffer *block, size_t *room)
{
    if (cursor->n == 0 || !cursor->cells[cursor->at].starts_row)
        return "a column has fewer rows than its row group";
    const char *why = NULL;
    do {
        const MpwcParquetCell *cell = &cursor->cells[cursor->at];
        *room -= MIN(*room, cell->size);
        if (*room > 0 && (cell->size > 0 || tag == MPWC_ENTRY_ROW))
            mpwc_entry_append(block, tag, (MpwcBytes){cell->data, cell->size});
        if (++cursor->at == cursor->n)
            why = refill(scanner, cursor);
    } while (why == NULL && cursor->n > 0 && !cursor->cells[cursor->at].starts_row);
    return why;
}

/* Leaves the block as it was if the row is damaged, or has no text. */
static const char *take_row(MpwcRowScanner *scanner, MpwcBuffer *block)
{
    const size_t start = block->size;
    size_t room = MPWC_UNIT_LIMIT + 1;
    Cursor *cursor = scanner->cursors;
    const char *why = NULL;
    if (scanner->grouped)
        why = take_cells(scanner, cursor++, MPWC_ENTRY_ROW, block, &room);
    else
        mpwc_entry_append(block, MPWC_ENTRY_ROW, (MpwcBytes){0});
    const size_t strings = block->size;
    while (why == NULL && cursor < scanner->cursors + scanner->n_cursors)
        why = take_cells(scanner, cursor++, MPWC_ENTRY_STRING, block, &room);

    if (why != NULL || room == 0 || block->size == strings)
        block->size = start;
    if (why == NULL && room == 0)
        mpwc_entry_append(block, MPWC_ENTRY_TOO_LONG, (MpwcBytes){0});
    return why;
}

const char *mpwc_row_scanner_fill(MpwcRowScanner *scanner, MpwcBuffer *block, size_t size)
{
    for (size_t i = 0; i < ROWS_A_STEP && scanner->rows_left > 0 && block->size < size; i++) {
        const char *why = take_row(scanner, block);
        if (why != NULL)
            return why;
        scanner->rows_left--;
    }
    if (block->size == 0)
        mpwc_entry_append(block, MPWC_ENTRY_ROW, (MpwcBytes){0});
    return check_end(scanner);
}
