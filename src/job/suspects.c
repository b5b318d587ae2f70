#include "job/suspects.h"

#include "input/cutter.h"
#include "input/source.h"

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
    mpwc_buffer_append(entries, entry.path, strlen(entry.path) + 1);
}

static Entry take_entry(MpwcBytes *entries)
{
    Entry entry = {.path = (const char *)entries->data + sizeof entry.file};
    memcpy(&entry.file, entries->data, sizeof entry.file);
    *entries = mpwc_bytes_after(*entries, sizeof entry.file + strlen(entry.path) + 1);
    return entry;
}

void mpwc_finding_offer(MpwcFinding *finding, uint64_t file, const char *path)
{
    if (!mpwc_finding_yields_to(finding, file))
        return;
    g_free(finding->path);
    *finding = (MpwcFinding){file, g_strdup(path)};
}

void mpwc_finding_gather(MpwcFinding *finding, MpwcComm *comm)
{
    g_auto(MpwcBuffer) mine = {0};
    g_auto(MpwcBuffer) all = {0};
    if (finding->path != NULL)
        append_entry(&mine, (Entry){finding->file, finding->path});
    mpwc_comm_gather(comm, mpwc_buffer_bytes(&mine), &all);
    for (MpwcBytes rest = mpwc_buffer_bytes(&all); rest.size > 0;) {
        Entry entry = take_entry(&rest);
        mpwc_finding_offer(finding, entry.file, entry.path);
    }
}

void mpwc_suspects_add(MpwcSuspects *suspects, uint64_t file, const char *path)
{
    suspects->count++;
    if (suspects->entries.size < ENTRIES_LIMIT)
        append_entry(&suspects->entries, (Entry){file, path});
}

void mpwc_suspects_clear(MpwcSuspects *suspects)
{
    mpwc_buffer_clear(&suspects->entries);
}

bool mpwc_is_utf8(const MpwcKernel *kernel, MpwcBytes text)
{
    uint64_t traits[MPWC_TRAITS] = {0};
    kernel->count_traits(&(MpwcRecord){text, 1}, 1, traits);
    return traits[MPWC_TRAIT_INVALID] == 0;
}

typedef struct {
    const MpwcContext *context;
    MpwcFinding *finding;
    uint64_t uncleared;
    MpwcBytes waiting;
    Entry current; /* being read if the cutter has a stream */
    MpwcSource source;
    MpwcCutter cutter;
    Entry unreadable; /* the last that could not be read to its end */
} Search;

static bool has_work(const Search *search)
{
    return search->finding->path == NULL &&
           (search->cutter.stream != NULL || search->waiting.size > 0);
}

/* The counts are safe by now, so a failure here only leaves the file a suspect. */
static void open_next(Search *search)
{
    const MpwcOptions *options = search->context->options;
    search->current = take_entry(&search->waiting);
    MpwcPiece piece = {.path = search->current.path};
    MpwcSourceConfig config = {.file.block_bytes = search->context->budgets.block,
                               .encoding = options->encoding};
    g_autoptr(GError) error = NULL;
    bool repeatable = !g_str_equal(piece.path, MPWC_STDIN_PATH) &&
                      g_file_test(piece.path, G_FILE_TEST_IS_REGULAR);
    if (!repeatable || !mpwc_source_open(&piece, &config, &search->source, &error)) {
        mpwc_source_clear(&search->source);
        search->unreadable = search->current;
    }
    search->source.framing.boundaries = &options->rules.delimiters;
    search->cutter = (MpwcCutter){search->source.stream, &search->source.framing, MPWC_UNIT_LIMIT};
}

static void close_current(Search *search)
{
    mpwc_source_clear(&search->source);
    search->cutter.stream = NULL;
    mpwc_cutter_clear(&search->cutter);
}

static void read_on(Search *search)
{
    MpwcBytes text;
    g_autoptr(GError) error = NULL;
    switch (mpwc_cutter_next(&search->cutter, &text, &error)) {
    case MPWC_CUT_TEXT:
        if (!mpwc_is_utf8(search->context->kernel, text))
            mpwc_finding_offer(search->finding, search->current.file, search->current.path);
        break;
    case MPWC_CUT_MORE:
    case MPWC_CUT_TOO_LONG: /* and so was not counted */
        break;
    case MPWC_CUT_END:
        search->uncleared--;
        close_current(search);
        break;
    case MPWC_CUT_FAILED:
        search->unreadable = search->current;
        close_current(search);
        break;
    }
}

/* The path is NULL if the one suspect that this rank has left was not remembered. */
static Entry last_suspect(Search *search)
{
    if (search->cutter.stream != NULL)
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
        (search->cutter.stream == NULL ? open_next : read_on)(search);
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
    close_current(&search);
}
