#include "summary/suspects.h"

#include "input/reader.h"
#include "words/utf8.h"

#define ENTRIES_LIMIT (4 * MPWC_MIB)

#define SEARCH_LEAST_SECONDS 2.0
#define SEARCH_SHARE         0.05
/* How long a rank searches before it asks whether another has succeeded. */
#define ROUND_SECONDS 0.005

typedef struct {
    uint64_t file;
    const char *path;
} Entry;

static void append_entry(MpwcBuffer *entries, Entry entry)
{
    mpwc_buffer_append(entries, &entry.file, sizeof entry.file);
    mpwc_buffer_append_string(entries, entry.path);
}

static Entry take_entry(MpwcBytes *entries)
{
    Entry entry;
    mpwc_bytes_take_copy(entries, &entry.file, sizeof entry.file);
    entry.path = mpwc_bytes_take_string(entries);
    return entry;
}

/* One member stands for all of its archive, so it is never the only suspect left. */
static uint64_t weight_of(uint64_t file)
{
    return mpwc_file_order_is_member(file) ? 2 : 1;
}

void mpwc_suspects_add(MpwcSuspects *suspects, uint64_t file, const char *path)
{
    if (mpwc_file_order_is_member(file) &&
        mpwc_file_order_place(file) == mpwc_file_order_place(suspects->last))
        return;
    suspects->last = file;
    suspects->count += weight_of(file);
    if (suspects->entries.size < ENTRIES_LIMIT)
        append_entry(&suspects->entries, (Entry){file, path});
}

void mpwc_suspects_clear(MpwcSuspects *suspects)
{
    mpwc_buffer_clear(&suspects->entries);
}

typedef struct {
    const MpwcContext *context;
    MpwcFinding *finding;
    uint64_t uncleared;
    MpwcBytes waiting;
    Entry current; /* being read if there is a reader */
    MpwcBuffer task;
    MpwcReader *reader;
    Entry unreadable; /* the last that could not be read to its end */
} Search;

static bool has_work(const Search *search)
{
    return search->finding->path == NULL && (search->reader != NULL || search->waiting.size > 0);
}

static MPWC_CHECKED bool cut_at_words(const void *delimiters, G_GNUC_UNUSED MpwcStream *text,
                                      MpwcFraming *framing, G_GNUC_UNUSED GError **error)
{
    framing->boundaries = delimiters;
    return true;
}

/* The file itself, or the archive that holds it. NULL if that cannot be read again. */
static char *stored_path(Entry entry)
{
    g_autofree char *path = g_strdup(entry.path);
    while (g_str_equal(path, MPWC_STDIN_PATH) || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        char *slash = strrchr(path, '/');
        if (!mpwc_file_order_is_member(entry.file) || slash == NULL)
            return NULL;
        *slash = '\0';
    }
    return g_steal_pointer(&path);
}

static void open_next(Search *search)
{
    const MpwcOptions *options = search->context->options;
    search->current = take_entry(&search->waiting);
    g_autofree char *path = stored_path(search->current);
    if (path == NULL) {
        search->unreadable = search->current;
        return;
    }
    MpwcPiece piece = {path, mpwc_file_order_place(search->current.file)};
    if (mpwc_file_order_is_member(search->current.file))
        mpwc_stamp_deepen(path, &piece.size, &piece.stamp);
    piece.end = piece.size;
    search->task.size = 0;
    mpwc_task_append(&search->task, &piece);
    search->reader = mpwc_reader_new(
        &(MpwcReaderConfig){.source = {.file.block_bytes = search->context->budgets.block,
                                       .encoding = options->encoding,
                                       .chooser = {cut_at_words, &options->rules.delimiters},
                                       .members = mpwc_selection_filter(&options->selection)}});
    mpwc_reader_start(search->reader, mpwc_buffer_bytes(&search->task));
}

/* The counts are safe by now, so a failure here only leaves the file a suspect. */
static void read_on(Search *search)
{
    MpwcBlock block;
    g_autoptr(GError) error = NULL;
    const bool read = mpwc_reader_next(search->reader, &block, &(MpwcReadTally){0}, &error);
    if (block.text.size > 0 && !mpwc_is_utf8(search->context->kernel, block.text))
        mpwc_finding_offer(search->finding, mpwc_file_order(&block.start), block.start.path);
    if (!mpwc_reader_is_done(search->reader) && (read || error->code == MPWC_ERROR_INPUT))
        return;
    g_clear_pointer(&search->reader, mpwc_reader_free);
    if (read)
        search->uncleared -= weight_of(search->current.file);
    else
        search->unreadable = search->current;
}

/* The path is NULL if the one suspect that this rank has left was not remembered. */
static Entry last_suspect(Search *search)
{
    if (search->reader != NULL)
        return search->current;
    return search->waiting.size > 0 ? take_entry(&search->waiting) : search->unreadable;
}

/* Collective. Returns whether the search goes on. */
static bool search_round(Search *search, double deadline)
{
    enum {
        FOUND,
        UNCLEARED,
        WORKING,
        SUMS
    };
    const MpwcFigures *figures = search->context->figures;
    double now = mpwc_figures_age(figures);
    bool works = has_work(search) && now < deadline;
    uint64_t sums[SUMS] = {search->finding->path != NULL, search->uncleared, works};
    mpwc_comm_sum(search->context->comm, sums, SUMS);
    if (sums[FOUND] == 0 && sums[UNCLEARED] == 1 && search->uncleared == 1) {
        Entry last = last_suspect(search);
        mpwc_finding_offer(search->finding, last.file, last.path);
    }
    if (sums[FOUND] > 0 || sums[UNCLEARED] <= 1 || sums[WORKING] == 0)
        return false;

    double end = mpwc_figures_age(figures) + ROUND_SECONDS;
    for (; works; works = has_work(search) && mpwc_figures_age(figures) < end)
        (search->reader == NULL ? open_next : read_on)(search);
    return true;
}

void mpwc_suspects_search(const MpwcSuspects *suspects, const MpwcContext *context,
                          MpwcFinding *finding)
{
    double age = mpwc_figures_age(context->figures);
    double deadline = age + MAX(SEARCH_LEAST_SECONDS, age * SEARCH_SHARE);
    Search search = {context, finding, suspects->count, mpwc_buffer_bytes(&suspects->entries)};
    while (search_round(&search, deadline))
        ;
    g_clear_pointer(&search.reader, mpwc_reader_free);
    mpwc_buffer_clear(&search.task);
}
