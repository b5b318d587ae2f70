#include "plan/results.h"

#include "base/error.h"
#include "plan/archived.h"
#include "result/format.h"
#include "result/layout.h"

#include <inttypes.h>

typedef struct {
    char *path;
    MpwcManifest manifest;
    uint64_t files; /* in the listing, or members */
} Result;

/* One of an archive that will be read. */
typedef struct {
    guint file;
    uint32_t number, result; /* the latter as in MpwcFile: its place among the known, from 1 */
} Member;

struct MpwcResults {
    GArray *known;        /* of Result: those with a manifest */
    GArray *members;      /* of Member; sorted once all is listed */
    bool has_other_files; /* than the parts of the known */
};

static void clear_result(gpointer result)
{
    g_free(((Result *)result)->path);
}

MpwcResults *mpwc_results_new(void)
{
    MpwcResults *results = g_new0(MpwcResults, 1);
    results->members = g_array_new(FALSE, FALSE, sizeof(Member));
    results->known = g_array_new(FALSE, FALSE, sizeof(Result));
    g_array_set_clear_func(results->known, clear_result);
    return results;
}

void mpwc_results_free(MpwcResults *results)
{
    g_array_unref(results->known);
    g_array_unref(results->members);
    g_free(results);
}

static const Result *result_at(const MpwcListing *listing, guint i)
{
    return &g_array_index(listing->results->known, Result, i);
}

static bool is_cut(const MpwcManifest *manifest)
{
    return manifest->top > 0 || manifest->min_count > 1;
}

static int compare_parts(gconstpointer left, gconstpointer right)
{
    const MpwcPartName *a = left, *b = right;
    int series = strcmp(a->series, b->series);
    return series != 0 ? series : (a->number > b->number) - (a->number < b->number);
}

static int compare_members(gconstpointer left, gconstpointer right)
{
    const Member *a = left, *b = right;
    return a->file != b->file ? (a->file > b->file) - (a->file < b->file)
                              : (a->number > b->number) - (a->number < b->number);
}

static bool fail_part(const char *path, const char *series, uint64_t number, const char *what,
                      GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: %s%05" PRIu64 " %s", path, series, number,
                     what);
}

/* A directory, on disk or in an archive. */
typedef struct {
    const char *path;
    const GPtrArray *names, *chosen;
    const MpwcManifest *manifest; /* or NULL */
} Directory;

static bool has_name(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

static GArray *find_parts(const GPtrArray *names)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(MpwcPartName));
    for (guint i = 0; i < names->len; i++) {
        MpwcPartName part;
        if (mpwc_parse_part_name(names->pdata[i], &part))
            g_array_append_val(parts, part);
    }
    g_array_sort(parts, compare_parts);
    return parts;
}

static bool fail_missing(const Directory *directory, MpwcPartName part, GError **error)
{
    g_autoptr(GArray) there = find_parts(directory->names);
    return fail_part(directory->path, part.series, part.number,
                     g_array_binary_search(there, &part, compare_parts, NULL)
                         ? "would be passed over, and its words with it; it must be a file that "
                           "--include and --exclude choose"
                         : "is missing, and its words with it; restore it, or count again",
                     error);
}

static bool fail_stray(const Directory *directory, const char *name, GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: '%s' is not a part of this result; move it elsewhere, or leave it out "
                     "with --exclude",
                     directory->path, name);
}

/* Hadoop's jobs may write other files beside their parts. So without a manifest, only what is named
 * after a part is taken for a stray copy. */
static MPWC_CHECKED bool check_strays(const Directory *directory, GError **error)
{
    const MpwcManifest *manifest = directory->manifest;
    for (guint i = 0; i < directory->chosen->len; i++) {
        const char *name = directory->chosen->pdata[i];
        MpwcPartName part;
        const bool is_part = mpwc_parse_part_name(name, &part);
        if (manifest != NULL ? !is_part || !g_str_equal(part.series, MPWC_PART_SERIES) ||
                                   part.number >= manifest->parts
                             : !is_part && strstr(name, "part-") != NULL)
            return fail_stray(directory, name, error);
    }
    return true;
}

static MPWC_CHECKED bool check_numbers(const Directory *directory, GError **error)
{
    g_autoptr(GArray) parts = find_parts(directory->chosen);
    MpwcPartName next = {MPWC_PART_SERIES, 0};
    for (guint i = 0; i < parts->len; i++, next.number++) {
        MpwcPartName part = g_array_index(parts, MpwcPartName, i);
        if (!g_str_equal(part.series, next.series))
            next = (MpwcPartName){part.series, 0};
        if (part.number < next.number)
            return fail_part(directory->path, part.series, part.number,
                             "is there twice, and would count twice; remove one copy", error);
        if (part.number > next.number)
            return fail_missing(directory, next, error);
    }
    return directory->manifest == NULL || next.number == directory->manifest->parts ||
           fail_missing(directory, next, error);
}

static MPWC_CHECKED bool add_directory(MpwcListing *listing, const Directory *directory,
                                       GError **error)
{
    const char *rows =
        directory->manifest != NULL ? directory->manifest->settings[MPWC_SETTING_ROWS] : NULL;
    if (rows != NULL)
        return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: it has --format %s, " MPWC_ROWS_UNMERGEABLE,
                         directory->path, rows);
    g_autoptr(GArray) parts = find_parts(directory->names);
    listing->incomplete_results += has_name(directory->names, MPWC_SKIPPED_NAME);
    if (directory->manifest != NULL) {
        const Result result = {g_strdup(directory->path), *directory->manifest};
        g_array_append_val(listing->results->known, result);
    } else if (parts->len == 0) {
        return true;
    }
    if (parts->len > 0 && !has_name(directory->names, MPWC_SUCCESS_NAME))
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: it has part files but no " MPWC_SUCCESS_NAME
                         ", so the job that wrote it did not finish; run that job again",
                         directory->path);
    return check_strays(directory, error) && check_numbers(directory, error);
}

bool mpwc_results_add(MpwcListing *listing, const char *path, const GPtrArray *names,
                      const GPtrArray *chosen, guint first, GError **error)
{
    MpwcManifest manifest;
    const bool known = has_name(names, MPWC_MANIFEST_NAME);
    if ((known && !mpwc_manifest_read(path, &manifest, error)) ||
        !add_directory(listing, &(Directory){path, names, chosen, known ? &manifest : NULL}, error))
        return false;
    for (guint i = first; known && i < listing->files->len; i++)
        g_array_index(listing->files, MpwcFile, i).result = listing->results->known->len;
    return true;
}

/* Enters a file or member that will be read. `result` is as in MpwcFile. */
static void enrol(MpwcResults *results, uint32_t result)
{
    if (result > 0)
        g_array_index(results->known, Result, result - 1).files++;
    else
        results->has_other_files = true;
}

static MPWC_CHECKED bool add_archived(MpwcListing *listing, guint file,
                                      const MpwcArchivedDirectory *archived, GError **error)
{
    MpwcResults *results = listing->results;
    MpwcManifest manifest;
    const bool known = archived->manifest != NULL;
    const Directory directory = {archived->path, archived->names, archived->chosen,
                                 known ? &manifest : NULL};
    if ((known && !mpwc_manifest_parse(archived->path, archived->manifest, &manifest, error)) ||
        !add_directory(listing, &directory, error))
        return false;
    for (guint i = 0; i < archived->members->len; i++) {
        const Member member = {file, g_array_index(archived->members, uint32_t, i),
                               known ? results->known->len : 0};
        g_array_append_val(results->members, member);
        enrol(results, member.result);
    }
    return true;
}

static MPWC_CHECKED bool add_file(MpwcListing *listing, guint i, const MpwcSelection *selection,
                                  GError **error)
{
    const MpwcFile *file = mpwc_listing_file(listing, i);
    g_autoptr(GPtrArray) directories = NULL;
    if (!mpwc_archived_directories(file, selection, &directories, error))
        return false;
    if (directories == NULL)
        enrol(listing->results, file->result);
    for (guint at = 0; directories != NULL && at < directories->len; at++) {
        if (!add_archived(listing, i, directories->pdata[at], error))
            return false;
    }
    return true;
}

/* A directory that is reached twice is added once, but its files are listed twice. */
static uint64_t times_listed(const Result *result)
{
    return result->files > 0 ? (result->files - 1) / result->manifest.parts + 1 : 1;
}

static bool is_sum(const MpwcListing *listing)
{
    return listing->results->known->len > 1 || listing->results->has_other_files ||
           times_listed(result_at(listing, 0)) > 1;
}

/* Fields may have different names in different corpora. */
static bool are_grouped_alike(const char *by, const char *other)
{
    static const char *const of_paths[] = {"file", "dir", NULL};
    return by == other || (by != NULL && other != NULL && !g_strv_contains(of_paths, by) &&
                           !g_strv_contains(of_paths, other));
}

/* The option on which two results differ so that they do not add up, or NULL. */
static const char *find_mismatch(const MpwcManifest *a, const MpwcManifest *b)
{
    if (!are_grouped_alike(a->settings[MPWC_SETTING_BY], b->settings[MPWC_SETTING_BY]))
        return "--by";
    if (a->settings[MPWC_SETTING_LINES] != b->settings[MPWC_SETTING_LINES])
        return "--words lines";
    return a->settings[MPWC_SETTING_ONLY] != b->settings[MPWC_SETTING_ONLY] ? "--only" : NULL;
}

static MPWC_CHECKED bool check_settings(const MpwcListing *listing, GError **error)
{
    const guint n = listing->results->known->len;
    for (guint i = 1; i < n; i++) {
        const Result *first = result_at(listing, 0), *result = result_at(listing, i);
        const char *option = find_mismatch(&first->manifest, &result->manifest);
        if (option != NULL)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s and %s differ in %s, so they do not add up; count both alike",
                             first->path, result->path, option);
    }
    return n == 0 || result_at(listing, 0)->manifest.settings[MPWC_SETTING_ONLY] == NULL ||
           !listing->results->has_other_files ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: --only cut it, so a sum would lack counts; merge it only with results "
                     "of the same list",
                     result_at(listing, 0)->path);
}

static MPWC_CHECKED bool check_sum(const MpwcListing *listing, GError **error)
{
    const guint n = listing->results->known->len;
    const Result *first = NULL; /* of those whose kind is known */
    for (guint i = 0; i < n; i++) {
        const Result *result = result_at(listing, i);
        if (is_cut(&result->manifest) && is_sum(listing))
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s: %s cut it, so a sum would lack counts; merge results that are "
                             "whole, and cut their sum",
                             result->path, result->manifest.top > 0 ? "--top" : "--min-count");
        if (result->manifest.counts == MPWC_COUNTS_UNKNOWN)
            continue;
        if (first == NULL)
            first = result;
        if (result->manifest.counts != first->manifest.counts)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s counts %s and %s counts %s, which do not add up; count both with "
                             "the same --once-per, or without it",
                             first->path, mpwc_count_kind_name(first->manifest.counts),
                             result->path, mpwc_count_kind_name(result->manifest.counts));
    }
    return check_settings(listing, error);
}

bool mpwc_results_conclude(MpwcListing *listing, const MpwcSelection *selection, GError **error)
{
    for (guint i = 0; i < listing->files->len; i++) {
        if (!add_file(listing, i, selection, error))
            return false;
    }
    g_array_sort(listing->results->members, compare_members);
    return check_sum(listing, error);
}

/* A merge reads its own --separator or else a tab, and the one may be the end of the other. */
static MPWC_CHECKED bool check_separator(const Result *result, const MpwcManifest *merge,
                                         GError **error)
{
    const char *given = merge->settings[MPWC_SETTING_SEPARATOR];
    const char *had = result->manifest.settings[MPWC_SETTING_SEPARATOR];
    if (had != NULL && had != given)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: it was written with --separator '%s'; give that again", result->path,
                         had);
    return had == given || !g_str_has_suffix(given, "\t") ||
           mpwc_fail(
               error, MPWC_ERROR_FAILED,
               "%s: it was written with tabs, so this --separator could take the ends off its "
               "words; merge it without that option",
               result->path);
}

/* Making one word of "The" and "the" is a sum too: one of them may have been cut, or both may stand
 * in one document. Returns the option that rules it out, or NULL. */
static const char *bar_to_folding(const MpwcManifest *earlier)
{
    if (mpwc_manifest_counts_documents(earlier))
        return "--once-per";
    if (is_cut(earlier))
        return "--top or --min-count";
    return earlier->settings[MPWC_SETTING_ONLY] != NULL ? "--only" : NULL;
}

bool mpwc_results_are_cut(const MpwcListing *listing)
{
    /* Such a result is merged only by itself. */
    return listing->results->known->len > 0 && is_cut(&result_at(listing, 0)->manifest);
}

bool mpwc_results_may_fold(const MpwcListing *listing)
{
    for (guint i = 0; i < listing->results->known->len; i++) {
        if (bar_to_folding(&result_at(listing, i)->manifest) != NULL)
            return false;
    }
    return true;
}

static MPWC_CHECKED bool check_folds(const Result *result, const MpwcManifest *merge,
                                     GError **error)
{
    static const char *const options[MPWC_FOLDS] = {"--lowercase", "--words unicode",
                                                    "--invalid-utf8 replace"};
    const MpwcManifest *earlier = &result->manifest;
    const char *cause = bar_to_folding(earlier);
    for (size_t i = 0; i < MPWC_FOLDS; i++) {
        if (merge->folded[i] && !earlier->folded[i] && cause != NULL)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s: %s would add up the counts of different words, which is wrong "
                             "after %s; give it when counting the text",
                             result->path, options[i], cause);
    }
    return true;
}

/* A merge's own --by and --words lines only say how inputs without a manifest were counted. */
static MPWC_CHECKED bool check_keys(const Result *result, const MpwcManifest *merge, GError **error)
{
    const char *const *given = merge->settings, *const *had = result->manifest.settings;
    const char *by = given[MPWC_SETTING_BY];
    const bool lacks_by = by != NULL && !are_grouped_alike(by, had[MPWC_SETTING_BY]);
    if (lacks_by || (given[MPWC_SETTING_LINES] != NULL && had[MPWC_SETTING_LINES] == NULL))
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: it was not counted with %s; give that when counting the text",
                         result->path, lacks_by ? "that --by" : "--words lines");
    const char *whole = had[MPWC_SETTING_LINES] != NULL     ? "lines"
                        : had[MPWC_SETTING_MARKERS] != NULL ? "markers"
                        : result->manifest.ngram > 1        ? "n-grams"
                                                            : NULL;
    return whole == NULL || !merge->folded[MPWC_FOLD_UNICODE] ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: --words unicode would split its %s; merge it without that option",
                     result->path, whole);
}

/* Part files that are named outright are taken as they are. A manifest beside the first can still
 * tell how to read them. */
static void learn_keys_of_parts(const MpwcListing *listing, MpwcManifest *manifest)
{
    const MpwcKeyShape given = mpwc_manifest_keys(manifest);
    if (given.grouped || given.lines || listing->files->len == 0)
        return;
    g_autofree char *path = mpwc_file_path(mpwc_listing_file(listing, 0));
    g_autofree char *directory = g_path_get_dirname(path), *name = g_path_get_basename(path);
    MpwcManifest beside;
    if (mpwc_is_part_name(name) && mpwc_manifest_read(directory, &beside, NULL)) {
        manifest->settings[MPWC_SETTING_BY] = beside.settings[MPWC_SETTING_BY];
        manifest->settings[MPWC_SETTING_LINES] = beside.settings[MPWC_SETTING_LINES];
    }
}

static void inherit_settings(const MpwcListing *listing, MpwcManifest *manifest)
{
    const char *const mixed = g_intern_static_string(MPWC_MIXED);
    const guint n = listing->results->known->len;
    const bool has_others = listing->results->has_other_files;
    for (MpwcSetting setting = 0; setting < MPWC_SETTINGS; setting++) {
        if (setting == MPWC_SETTING_SEPARATOR)
            continue;
        const char *all = result_at(listing, 0)->manifest.settings[setting];
        const char *given = manifest->settings[setting];
        bool differ = false;
        for (guint i = 1; i < n; i++)
            differ |= result_at(listing, i)->manifest.settings[setting] != all;
        /* Other files are read as if they had these two. */
        if (all != NULL && setting != MPWC_SETTING_BY && setting != MPWC_SETTING_LINES)
            differ |= has_others || (given != NULL && given != all);
        manifest->settings[setting] = differ ? mixed : all != NULL ? all : given;
    }
}

bool mpwc_results_inherit(const MpwcListing *listing, MpwcManifest *manifest, GError **error)
{
    const guint n = listing->results->known->len;
    /* What holds for every input. */
    MpwcManifest all = {0};
    if (n > 0 && !listing->results->has_other_files)
        all = result_at(listing, 0)->manifest;
    manifest->counts = MPWC_COUNTS_UNKNOWN;
    for (guint i = 0; i < n; i++) {
        const MpwcManifest *earlier = &result_at(listing, i)->manifest;
        if (!check_folds(result_at(listing, i), manifest, error) ||
            !check_keys(result_at(listing, i), manifest, error) ||
            !check_separator(result_at(listing, i), manifest, error))
            return false;
        if (earlier->counts != MPWC_COUNTS_UNKNOWN)
            manifest->counts = earlier->counts;
        if (earlier->top > 0 && (manifest->top == 0 || earlier->top < manifest->top))
            manifest->top = earlier->top;
        manifest->min_count = MAX(manifest->min_count, earlier->min_count);
        if (earlier->ngram != all.ngram)
            all.ngram = 0;
        for (size_t fold = 0; fold < MPWC_FOLDS; fold++)
            all.folded[fold] &= earlier->folded[fold];
    }
    manifest->ngram = all.ngram;
    (n > 0 ? inherit_settings : learn_keys_of_parts)(listing, manifest);
    for (size_t fold = 0; fold < MPWC_FOLDS; fold++)
        manifest->folded[fold] |= all.folded[fold];
    return true;
}

typedef struct {
    uint64_t file, member, lines;
} Entry;

void mpwc_results_tally(MpwcBuffer *tally, const MpwcPosition *part, uint64_t lines)
{
    Entry entry = {part->file, part->member, lines};
    Entry *last = tally->size > 0 ? (Entry *)(void *)(tally->data + tally->size) - 1 : NULL;
    if (last != NULL && last->file == entry.file && last->member == entry.member)
        last->lines += lines;
    else
        mpwc_buffer_append(tally, &entry, sizeof entry);
}

/* Sets *result as in MpwcFile. */
static MPWC_CHECKED bool find_result(const MpwcListing *listing, Entry entry, uint32_t *result,
                                     GError **error)
{
    const MpwcFile *file = mpwc_listing_file(listing, entry.file);
    GArray *members = listing->results->members;
    const Member member = {(guint)entry.file, (uint32_t)entry.member};
    guint at;
    if (entry.member == 0) {
        *result = file->result;
        return true;
    }
    if (g_array_binary_search(members, &member, compare_members, &at)) {
        *result = g_array_index(members, Member, at).result;
        return true;
    }
    g_autofree char *path = mpwc_file_path(file);
    mpwc_fail(error, MPWC_ERROR_FAILED,
              "--merge must read an archive twice, to see that its results are whole; save it to "
              "a file whose name ends in .tar, .tar.gz or the like");
    return mpwc_name_file(path, error);
}

bool mpwc_results_check_lines(const MpwcListing *listing, MpwcBytes tallies, MpwcSkipped *skipped,
                              GError **error)
{
    const guint n = listing->results->known->len;
    g_autofree uint64_t *lines = g_new0(uint64_t, n + 1);
    for (Entry entry; tallies.size > 0; tallies = mpwc_bytes_after(tallies, sizeof entry)) {
        uint32_t result = 0;
        memcpy(&entry, tallies.data, sizeof entry);
        if (!find_result(listing, entry, &result, error))
            return false;
        lines[result] += entry.lines;
    }
    for (guint i = 0; i < n; i++) {
        const Result *result = result_at(listing, i);
        const uint64_t times = times_listed(result);
        if (lines[i + 1] == result->manifest.lines * times)
            continue;
        mpwc_fail(error, MPWC_ERROR_INPUT,
                  "%s: its parts hold %" PRIu64 " lines, where %" PRIu64
                  " were written; restore them, or name them as INPUTs to have them taken as they "
                  "are",
                  result->path, lines[i + 1] / times, result->manifest.lines);
        if (!mpwc_skipped_absorb(skipped, error))
            return false;
    }
    return true;
}
