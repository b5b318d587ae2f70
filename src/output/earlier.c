#include "output/earlier.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/io.h"
#include "base/text.h"
#include "codec/codec.h"
#include "output/paths.h"
#include "plan/manifest.h"
#include "records/counts.h"
#include "result/format.h"
#include "result/layout.h"

#include <fcntl.h>
#include <unistd.h>

/* So much of each file is judged, or its first line if that is longer. */
#define SAMPLE_BYTES (64 * MPWC_KIB)

static void *open_plain(void)
{
    return NULL;
}

static MpwcStep copy_plain(G_GNUC_UNUSED void *state, MpwcFlow *flow,
                           G_GNUC_UNUSED const char **why)
{
    size_t n = MIN(flow->in.size, flow->room);
    memcpy(flow->out, flow->in.data, n);
    mpwc_flow_advance(flow, flow->in.size - n, flow->room - n);
    return MPWC_STEP_END;
}

static const MpwcCoder plain = {open_plain, copy_plain, g_free};

/* Decodes the start of a file, up to a line end. False if the decoder cannot read it. */
static bool read_sample(int fd, const MpwcCoder *decoder, void *state, MpwcBuffer *text)
{
    g_autofree uint8_t *stored = g_malloc(SAMPLE_BYTES + MPWC_PADDING);
    MpwcFlow flow = {0};
    MpwcStep step = MPWC_STEP_END;
    for (off_t offset = 0; text->size <= MPWC_UNIT_LIMIT + SAMPLE_BYTES;) {
        if (flow.in.size == 0) {
            ssize_t got = TEMP_FAILURE_RETRY(pread(fd, stored, SAMPLE_BYTES, offset));
            if (got < 0)
                return false;
            offset += got;
            flow = (MpwcFlow){{stored, (size_t)got}, .last = got == 0};
        }
        if (flow.last && step == MPWC_STEP_END)
            return true;
        const char *why;
        uint8_t *start = flow.out = mpwc_buffer_reserve(text, SAMPLE_BYTES);
        flow.room = SAMPLE_BYTES;
        step = decoder->step(state, &flow, &why);
        size_t made = SAMPLE_BYTES - flow.room;
        if (step == MPWC_STEP_DAMAGED || step == MPWC_STEP_NO_MEMORY ||
            (step == MPWC_STEP_MORE && flow.last && made == 0))
            return false;
        text->size += made;
        const uint8_t *feed = memrchr(start, '\n', made);
        if (text->size >= SAMPLE_BYTES && feed != NULL) {
            text->size = (size_t)(feed + 1 - text->data);
            return true;
        }
    }
    return false;
}

static bool are_sorted_counts(MpwcBytes text, const MpwcLikeness *likeness)
{
    const MpwcBytes between = mpwc_bytes_of(likeness->separator);
    const MpwcKeyShape any = {.lines = likeness->keys.lines || likeness->keys.grouped};
    bool by_word = true, by_count = true, by_count_in_groups = likeness->keys.grouped;
    MpwcRecord last = {0}, record;
    MpwcLines lines = {.rest = text};
    for (MpwcBytes line; mpwc_lines_next(&lines, &line); last = record) {
        if (mpwc_counts_parse(line, between, any, &record) != NULL)
            return false;
        if (last.count == 0)
            continue;
        const bool rises = mpwc_bytes_compare(last.word, record.word) < 0;
        const bool ranks_lower = last.count > record.count || (last.count == record.count && rises);
        by_word &= rises;
        by_count &= ranks_lower;
        by_count_in_groups &=
            mpwc_key_is_in(record.word, mpwc_key_group(last.word)) ? ranks_lower : rises;
    }
    return by_word || by_count || by_count_in_groups;
}

static bool decodes_to_counts(int fd, const MpwcCoder *decoder, const MpwcLikeness *likeness)
{
    if (decoder->open == NULL)
        return false;
    g_auto(MpwcBuffer) text = {0};
    void *state = decoder->open();
    bool read = read_sample(fd, decoder, state, &text);
    decoder->close(state);
    const MpwcBytes sample = mpwc_buffer_bytes(&text);
    return read && (sample.size == 0 || are_sorted_counts(sample, likeness) ||
                    mpwc_row_format_of_text(sample) != NULL);
}

/* The name of a single file need not show its compression, so each is tried. */
static bool holds_counts(const char *path, const MpwcLikeness *likeness)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool holds = decodes_to_counts(fd, &plain, likeness);
    for (const MpwcCodec *const *codec = mpwc_codecs; *codec != NULL && !holds; codec++)
        holds = decodes_to_counts(fd, &(*codec)->decoder, likeness);
    close(fd);
    return holds;
}

/* `name` is the entry that stands in the way, or NULL for the path itself. */
static MPWC_CHECKED bool refuse(const char *path, const char *name, const char *why, GError **error)
{
    g_autofree char *subject = name != NULL ? g_strdup_printf("'%s' in it", name) : g_strdup("it");
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: --overwrite will not replace it, as %s %s; choose another OUTPUT, or "
                     "remove it yourself",
                     path, subject, why);
}

static const char not_counts[] = "is not from a word count";

/* For a regular file. Returns what speaks against replacing it, or NULL. */
static const char *objection(const char *file, bool vouched_for, const MpwcLikeness *likeness)
{
    if (!vouched_for && !holds_counts(file, likeness))
        return not_counts;
    return mpwc_path_is_read_only(file) ? "is read-only" : NULL;
}

bool mpwc_earlier_check_file(const char *path, const MpwcLikeness *likeness, GError **error)
{
    const char *why = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                          ? objection(path, false, likeness)
                          : "is not a regular file, which --single-file writes";
    return why == NULL || refuse(path, NULL, why, error);
}

/* Not if the separator runs into the count, or is not UTF-8, which a manifest cannot hold. */
static bool can_judge(const MpwcLikeness *written)
{
    const char *separator = written->separator;
    return !g_ascii_isdigit(separator[strlen(separator) - 1]) &&
           strstr(separator, "\uFFFD") == NULL;
}

/* By name: over NFS, the subvolumes of btrfs all have one inode number. */
static bool is_working_directory(const char *path)
{
    g_autofree char *resolved = mpwc_path_resolve(path), *working = mpwc_path_resolve(".");
    return g_str_equal(resolved, working);
}

bool mpwc_earlier_check_directory(const char *path, const MpwcLikeness *likeness, char **strictest,
                                  GError **error)
{
    g_autoptr(GPtrArray) names = mpwc_directory_names(path);
    if (names == NULL)
        return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: --overwrite will not replace it",
                               path);
    if (is_working_directory(path))
        return refuse(path, NULL, "is the working directory", error);
    if (mpwc_path_is_read_only(path))
        return refuse(path, NULL, "is read-only", error);
    MpwcManifest manifest = {0};
    if (g_ptr_array_find_with_equal_func(names, MPWC_MANIFEST_NAME, g_str_equal, NULL) &&
        !mpwc_manifest_read(path, &manifest, error))
        return false;

    const char *separator = manifest.settings[MPWC_SETTING_SEPARATOR];
    const MpwcLikeness written = {separator != NULL ? separator : "\t",
                                  mpwc_manifest_keys(&manifest)};

    mode_t least = ALLPERMS;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *file = g_build_filename(path, name, NULL);
        struct stat status;
        MpwcPartName part;
        bool is_part = mpwc_parse_part_name(name, &part);
        if (!(is_part || mpwc_is_marker_name(name)) || stat(file, &status) != 0 ||
            !S_ISREG(status.st_mode))
            return refuse(path, name, not_counts, error);
        if (!is_part)
            continue;
        bool listed = g_str_equal(part.series, MPWC_PART_SERIES) && part.number < manifest.parts;
        const char *why =
            objection(file, listed && !can_judge(&written), listed ? &written : likeness);
        if (why != NULL)
            return refuse(path, name, why, error);
        if ((status.st_mode & (S_IRWXG | S_IRWXO)) < least) {
            least = status.st_mode & (S_IRWXG | S_IRWXO);
            g_free(*strictest);
            *strictest = g_steal_pointer(&file);
        }
    }
    return true;
}
