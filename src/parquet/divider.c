/* Parquet files, divided among the ranks by row group. */
#include "input/divider.h"

#include "parquet/columns.h"
#include "parquet/loader.h"
#include "parquet/rows.h"
#include "parquet/scanner.h"

/* If one row group is more of its file than this, sharing out the text is faster than dividing. */
#define LARGEST_SHARE (2.0 / 3)

/* A GRcBox. */
typedef struct {
    const MpwcParquetModule *module;
    MpwcParquetFile *file; /* NULL if it failed to open */
    char *path;
} Table;

/* A footer may take a second to read, so a file stays open for its next piece. */
static Table *last_table;

static void clear_table(gpointer self)
{
    const Table *table = self;
    if (table->file != NULL)
        table->module->close(table->file);
    g_free(table->path);
}

static void release_table(Table *table)
{
    g_rc_box_release_full(table, clear_table);
}

static void forget(void)
{
    if (last_table == NULL)
        return;
    const MpwcParquetModule *module = last_table->module;
    g_clear_pointer(&last_table, release_table);
    module->trim();
}

typedef struct {
    MpwcStream stream;
    Table *table;
    MpwcRowScanner *scanner;
    size_t next, end;      /* the row groups that are not yet started */
    double bytes_a_row;    /* of the piece, for its progress */
    double bytes_unpassed; /* that rows already read stand for */
    size_t block_bytes;
    MpwcBuffer block;
} Rows;

/* What follows the magic number is a Thrift structure, which starts with a 32-bit field 1. */
static bool is_parquet(MpwcBytes head)
{
    return mpwc_bytes_have_prefix(head, "PAR1\x15", 5);
}

/* Arrow's exceptions tell these cases apart only by their words. */
static MPWC_CHECKED bool check(const char *why, GError **error)
{
    if (why == NULL)
        return true;
    /* That is no fault of the file's, so --keep-going must not pass over it. */
    if (strstr(why, "Out of memory") != NULL || strstr(why, "bad_alloc") != NULL)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "memory ran out (%s); give a smaller --memory, or write the file with "
                         "smaller pages",
                         why);
    if (strstr(why, "[errno ") != NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "it cannot be read (%s)", why);
    return mpwc_fail(error, MPWC_ERROR_INPUT,
                     "it is damaged, truncated or encrypted Parquet (%s); get a sound copy", why);
}

/* Makes last_table that of the piece. */
static MPWC_CHECKED bool open_table(const MpwcPiece *piece, GError **error)
{
    if (piece->size == 0) {
        mpwc_fail(error, MPWC_ERROR_INPUT,
                  "it is a Parquet file, which is read from its end and so cannot come through a "
                  "pipe; give the path of the file itself");
        return false;
    }
    if (last_table != NULL && last_table->file != NULL &&
        g_str_equal(last_table->path, piece->path))
        return true;
    const MpwcParquetModule *module = mpwc_parquet_load(error);
    if (module == NULL)
        return false;
    g_clear_pointer(&last_table, release_table);
    last_table = g_rc_box_new(Table);
    *last_table = (Table){module, .path = g_strdup(piece->path)};
    return check(module->open(piece->path, &last_table->file), error);
}

static double total_bytes(const MpwcParquetFile *file)
{
    double total = 0;
    for (size_t i = 0; i < file->n_row_groups; i++)
        total += (double)file->row_groups[i].bytes;
    return total;
}

static MPWC_CHECKED bool can_divide(const MpwcPiece *piece, bool *divides, GError **error)
{
    if (!open_table(piece, error))
        return false;
    const MpwcParquetFile *file = last_table->file;
    const double most = LARGEST_SHARE * total_bytes(file);
    *divides = true;
    for (size_t i = 0; i < file->n_row_groups; i++)
        *divides &= (double)file->row_groups[i].bytes <= most;
    return true;
}

/* The number of row groups whose middles lie before an offset, if they are laid over the file in
 * proportion to their sizes. Whatever a footer says, pieces that meet then agree where. */
static size_t groups_before(const MpwcParquetFile *file, uint64_t offset, uint64_t size)
{
    if (offset == size)
        return file->n_row_groups;
    double rest = total_bytes(file) * ((double)offset / (double)size);
    size_t n = 0;
    while (n < file->n_row_groups && (double)file->row_groups[n].bytes / 2 < rest)
        rest -= (double)file->row_groups[n++].bytes;
    return n;
}

static MPWC_CHECKED bool read_rows(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    Rows *rows = (Rows *)stream;
    if (mpwc_row_scanner_rows_left(rows->scanner) == 0) {
        if (rows->next == rows->end) {
            mpwc_file_pass(stream->below, UINT64_MAX);
            return true;
        }
        if (!check(mpwc_row_scanner_start(rows->scanner, rows->next++), error))
            return false;
    }
    const uint64_t before = mpwc_row_scanner_rows_left(rows->scanner);
    rows->block.size = 0;
    const char *why = mpwc_row_scanner_fill(rows->scanner, &rows->block, rows->block_bytes);
    if (rows->block.size > 0)
        *block = mpwc_buffer_bytes(&rows->block);

    const uint64_t read = before - mpwc_row_scanner_rows_left(rows->scanner);
    rows->bytes_unpassed += rows->bytes_a_row * (double)read;
    const uint64_t bytes = (uint64_t)rows->bytes_unpassed;
    rows->bytes_unpassed -= (double)bytes;
    mpwc_file_pass(stream->below, bytes);
    return check(why, error);
}

static void close_rows(MpwcStream *stream)
{
    Rows *rows = (Rows *)stream;
    g_clear_pointer(&rows->scanner, mpwc_row_scanner_free);
    g_clear_pointer(&rows->table, release_table);
    mpwc_buffer_clear(&rows->block);
}

/* Of files laid end to end only the last footer is found, whose offsets may fit the first file. All
 * but the last file then lie in the room that this footer does not account for. */
static MPWC_CHECKED bool check_alone(const MpwcStream *stored, const MpwcParquetFile *file,
                                     uint64_t size, GError **error)
{
    static const char joint[] = "PAR1PAR1\x15";
    const uint64_t spare = size - MIN(size, file->data_end);
    g_auto(MpwcBuffer) read = {0};
    for (uint64_t at = 0; at < spare; at += MPWC_BLOCK_BYTES, read.size = 0) {
        if (!mpwc_file_read_at(stored, at, MIN(spare - at, MPWC_BLOCK_BYTES + sizeof joint), &read,
                               error))
            return false;
        if (memmem(read.data, read.size, joint, strlen(joint)) != NULL)
            return mpwc_fail(error, MPWC_ERROR_INPUT,
                             "it is several Parquet files joined, as by cat or getmerge, which is "
                             "not Parquet; give the files themselves");
    }
    return true;
}

static void claim_groups(Rows *rows, const MpwcPiece *piece)
{
    const MpwcParquetFile *file = rows->table->file;
    rows->next = groups_before(file, piece->begin, piece->size);
    rows->end = groups_before(file, piece->end, piece->size);
    double n_rows = 0;
    for (size_t i = rows->next; i < rows->end; i++)
        n_rows += (double)file->row_groups[i].rows;
    rows->bytes_a_row = (double)(piece->end - piece->begin) / MAX(n_rows, 1);
}

static MPWC_CHECKED bool open_piece(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                    G_GNUC_UNUSED MpwcBuffer *seams, MpwcSource *source,
                                    GError **error)
{
    const MpwcFields *fields = config->fields;
    if (fields == NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "it is a Parquet file; give a text file");
    Rows *rows = g_new(Rows, 1);
    *rows =
        (Rows){{.read = read_rows, .close = close_rows}, .block_bytes = config->file.block_bytes};
    g_autoptr(MpwcStream) stream = &rows->stream;
    if (!open_table(piece, error)) {
        /* Without --column the file would be refused in any case, so it may be passed over. */
        if (error != NULL && fields->columns->len == 0)
            (*error)->code = MPWC_ERROR_INPUT;
        return false;
    }
    rows->table = g_rc_box_acquire(last_table);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(size_t));
    const MpwcFileConfig unread = {MPWC_IO_PEEK, rows->block_bytes};
    if (!mpwc_parquet_choose(rows->table->file, fields, columns, error) ||
        (stream->below = mpwc_file_open(piece, &unread, error)) == NULL ||
        (piece->begin == 0 && !check_alone(stream->below, rows->table->file, piece->size, error)))
        return false;
    rows->scanner = mpwc_row_scanner_new(rows->table->module, rows->table->file, columns,
                                         fields->group != NULL);
    claim_groups(rows, piece);
    source->stream = g_steal_pointer(&stream);
    source->framing = mpwc_parquet_framing();
    source->aligned = true;
    return true;
}

/* Each rank that takes a piece reads the footer, which may be megabytes long. */
const MpwcDivider mpwc_parquet_divider = {.is_table = is_parquet,
                                          .cost = 4,
                                          .least_blocks = 8,
                                          .can_divide = can_divide,
                                          .open = open_piece,
                                          .forget = forget};
