/* A libFuzzer target for every parser that mpwc has. The first byte chooses one. */
#include "../unit/json_oracle.h"
#include "../unit/read_pieces.h"
#include "../unit/read_records.h"
#include "archives.h"

#include "cli/options.h"
#include "input/reader.h"
#include "plan/glob.h"
#include "records/counts.h"
#include "records/field_path.h"
#include "words/segment.h"
#include "words/skip.h"
#include "words/utf8.h"

#include <sys/mman.h>
#include <unistd.h>

static void json(MpwcBytes data)
{
    size_t judged = 0;
    MpwcLines lines = {.rest = data};
    for (MpwcBytes line; mpwc_lines_next(&lines, &line);) {
        /* Jansson stops at NUL, and nests deeper. */
        bool comparable = line.size < MPWC_JSON_DEPTH_LIMIT && !memchr(line.data, 0, line.size);
        g_assert(json_agrees(line, &judged) || !comparable);
    }
}

static void records(MpwcBytes data)
{
    const uint8_t choice = data.data[0];
    g_assert(
        records_agree(choice % RECORD_KINDS, mpwc_bytes_after(data, 1), 1 + (size_t)choice / 8));
}

/* A path that is written out again has the same steps. */
static void field_path(MpwcBytes data)
{
    g_autofree char *source = g_strndup((const char *)data.data, data.size);
    g_autoptr(MpwcFieldPath) path = mpwc_field_path_parse(source, NULL);
    if (path == NULL)
        return;
    g_autoptr(GString) written = g_string_new(NULL);
    for (size_t i = 0; i < path->n; i++)
        mpwc_field_path_append(written, path->steps[i]);
    g_autoptr(MpwcFieldPath) again = mpwc_field_path_parse(written->str, NULL);
    g_assert(again != NULL && again->n == path->n);
    for (size_t i = 0; i < path->n; i++)
        g_assert(g_strcmp0((const char *)path->steps[i].data, (const char *)again->steps[i].data) ==
                 0);
}

static void counts(MpwcBytes data)
{
    MpwcRecord record;
    if (mpwc_counts_parse(data, (MpwcBytes){(const uint8_t *)", ", 2}, (MpwcKeyShape){0},
                          &record) == NULL)
        g_assert(record.count > 0 && record.word.size > 0 && record.word.size < data.size);
}

static void text(MpwcBytes data)
{
    static MpwcSegmenter *segmenter;
    if (segmenter == NULL)
        segmenter = mpwc_segmenter_new(&mpwc_line_ends, NULL, NULL);
    g_auto(MpwcBuffer) out = {0};
    mpwc_utf8_repair(data, &out);
    uint64_t traits[MPWC_TRAITS] = {0};
    mpwc_kernel_choose(NULL, NULL)->count_traits(&(MpwcRecord){data, 1}, 1, traits);
    g_assert(traits[MPWC_TRAIT_INVALID] != mpwc_bytes_equal(data, mpwc_buffer_bytes(&out)));
    bool more;
    for (MpwcBatch words = mpwc_segment(segmenter, data, false, &more);;
         words = mpwc_segment_more(segmenter, &more)) {
        for (size_t i = 0; i < words.n; i++) {
            MpwcBytes word = mpwc_batch_word(&words, i);
            g_assert(word.size > 0 && memchr(word.data, '\n', word.size) == NULL);
        }
        if (!more)
            break;
    }
}

/* The first line is a pattern, which may only delete from the others. */
static void pattern(MpwcBytes data)
{
    MpwcLines lines = {.rest = data};
    MpwcBytes source;
    mpwc_lines_next(&lines, &source);
    g_autoptr(GError) error = NULL;
    MpwcSkip *skip = mpwc_skip_new("fuzz", source, mpwc_kernel_choose(NULL, NULL), NULL, &error);
    g_assert((skip == NULL) == (error != NULL));
    if (skip == NULL)
        return;
    g_autoptr(GArray) bad_lines = mpwc_bad_lines_new();
    MpwcBytes left = lines.rest;
    mpwc_skip_apply(skip, &left, bad_lines);
    g_assert(left.size <= lines.rest.size + 1); /* the last line may gain an end */
    mpwc_skip_free(skip);
}

static void command_line(MpwcBytes data)
{
    g_autofree char *line = g_strdup_printf("mpwc %.*s", (int)MIN(data.size, 120), data.data);
    g_auto(GStrv) words = g_strsplit(line, " ", 0);
    guint n = g_strv_length(words);
    g_autofree char **argv = g_memdup2(words, (n + 1) * sizeof *words);
    g_autoptr(GError) error = NULL;
    g_autoptr(MpwcOptions) options = mpwc_options_parse((int)n, argv, &error);
    g_assert((options == NULL) == (error != NULL));
    g_autoptr(GPtrArray) patterns = mpwc_glob_alternatives(line, NULL);
    g_assert(patterns == NULL || patterns->len > 0);
}

static bool read_cut(const char *path, uint64_t size, uint64_t cut, MpwcBuffer *read)
{
    const MpwcCharSet spaces = mpwc_char_set(MPWC_WHITESPACE);
    return read_pieces(1 + cut % 97, &spaces, path, (uint64_t[]){0, cut, size}, 2, read,
                       &(MpwcReadTally){0});
}

/* Whatever a file is, two pieces give the text that the whole gives, or fail as it does. */
static void stored_file(MpwcBytes data)
{
    int fd = memfd_create("input", 0);
    g_assert(write(fd, data.data, data.size) == (ssize_t)data.size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_auto(MpwcBuffer) whole = {0};
    g_auto(MpwcBuffer) pieces = {0};
    mpwc_buffer_reserve(&whole, 0);
    mpwc_buffer_reserve(&pieces, 0);
    bool read = read_cut(path, data.size, data.size, &whole);
    g_assert(read == read_cut(path, data.size, 1 + mpwc_bytes_hash(data, 0) % data.size, &pieces));
    g_assert(!read || mpwc_bytes_equal(mpwc_buffer_bytes(&whole), mpwc_buffer_bytes(&pieces)));
    close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const parsers[])(MpwcBytes) = {
        json, counts, text, command_line, stored_file, pattern, archive, records, field_path};
    if (size < 2)
        return 0;
    g_auto(MpwcBuffer) padded = {0};
    mpwc_buffer_append(&padded, data + 1, size - 1);
    parsers[data[0] % G_N_ELEMENTS(parsers)](mpwc_buffer_bytes(&padded));
    return 0;
}
