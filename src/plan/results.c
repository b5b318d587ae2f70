#include "plan/results.h"

#include "base/error.h"
#include "input/layout.h"

#include <inttypes.h>

typedef struct {
    char *path;
    MpwcManifest manifest;
} Result;

struct MpwcResults {
    GArray *known; /* of Result: those with a manifest */
};

static void clear_result(gpointer result)
{
    g_free(((Result *)result)->path);
}

MpwcResults *mpwc_results_new(void)
{
    MpwcResults *results = g_new(MpwcResults, 1);
    results->known = g_array_new(FALSE, FALSE, sizeof(Result));
    g_array_set_clear_func(results->known, clear_result);
    return results;
}

void mpwc_results_free(MpwcResults *results)
{
    g_array_unref(results->known);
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

static bool fail_part(const char *path, const char *series, uint64_t number, const char *what,
                      GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: %s%05" PRIu64 " %s", path, series, number,
                     what);
}

/* `manifest` may be NULL. */
static MPWC_CHECKED bool check_parts(const char *path, GArray *parts, const MpwcManifest *manifest,
                                     GError **error)
{
    static const char missing[] = "is missing, and its words with it; restore it, or count again";
    g_array_sort(parts, compare_parts);
    MpwcPartName next = {MPWC_PART_SERIES, 0};
    for (guint i = 0; i < parts->len; i++, next.number++) {
        MpwcPartName part = g_array_index(parts, MpwcPartName, i);
        if (manifest != NULL &&
            (!g_str_equal(part.series, MPWC_PART_SERIES) || part.number >= manifest->parts))
            return fail_part(path, part.series, part.number,
                             "is not a part of this result; move it elsewhere", error);
        if (!g_str_equal(part.series, next.series))
            next = (MpwcPartName){part.series, 0};
        if (part.number < next.number)
            return fail_part(path, part.series, part.number,
                             "is there twice, and would count twice; remove one copy", error);
        if (part.number > next.number)
            return fail_part(path, next.series, next.number, missing, error);
    }
    return manifest == NULL || next.number == manifest->parts ||
           fail_part(path, next.series, next.number, missing, error);
}

bool mpwc_results_add(MpwcListing *listing, const char *path, const GPtrArray *names,
                      GError **error)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(MpwcPartName));
    bool has_success = false, has_manifest = false;
    for (guint i = 0; i < names->len; i++) {
        MpwcPartName part;
        if (mpwc_parse_part_name(names->pdata[i], &part))
            g_array_append_val(parts, part);
        has_success |= g_str_equal(names->pdata[i], MPWC_SUCCESS_NAME);
        has_manifest |= g_str_equal(names->pdata[i], MPWC_MANIFEST_NAME);
        listing->incomplete_results += g_str_equal(names->pdata[i], MPWC_SKIPPED_NAME);
    }
    Result result = {0};
    if (has_manifest && !mpwc_manifest_read(path, &result.manifest, error))
        return false;
    if (parts->len > 0 && !has_success)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: it has part files but no " MPWC_SUCCESS_NAME
                         ", so the job that wrote it did not finish; run that job again",
                         path);
    if (has_manifest) {
        result.path = g_strdup(path);
        g_array_append_val(listing->results->known, result);
    }
    return check_parts(path, parts, has_manifest ? &result.manifest : NULL, error);
}

/* Whether any file is listed that is not a part of a result with a manifest. */
static bool has_other_files(const MpwcListing *listing)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < listing->results->known->len; i++)
        g_hash_table_add(known, g_build_path("/", result_at(listing, i)->path, "/", NULL));
    for (guint i = 0; i < listing->files->len; i++) {
        const MpwcFile *file = mpwc_listing_file(listing, i);
        if (!g_hash_table_contains(known, file->directory) || !mpwc_is_part_name(file->name))
            return true;
    }
    return false;
}

/* Whether more is listed than one result, once. A directory that is reached twice is added once. */
static bool is_sum(const MpwcListing *listing)
{
    if (listing->results->known->len > 1 || has_other_files(listing))
        return true;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < listing->files->len; i++) {
        if (!g_hash_table_add(names, (gpointer)mpwc_listing_file(listing, i)->name))
            return true;
    }
    return false;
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
           !has_other_files(listing) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: --only cut it, so a sum would lack counts; merge it only with results "
                     "of the same list",
                     result_at(listing, 0)->path);
}

bool mpwc_results_check_sum(const MpwcListing *listing, GError **error)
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

/* Making one word of "The" and "the" is a sum too: one of them may have been cut, or both may stand
 * in one document. */
static MPWC_CHECKED bool check_folds(const Result *result, const MpwcManifest *merge,
                                     GError **error)
{
    static const char *const options[MPWC_FOLDS] = {"--lowercase", "--words unicode",
                                                    "--invalid-utf8 replace"};
    const MpwcManifest *earlier = &result->manifest;
    bool documents = earlier->counts == MPWC_COUNTS_LINES || earlier->counts == MPWC_COUNTS_FILES;
    const char *cause = documents                                      ? "--once-per"
                        : is_cut(earlier)                              ? "--top or --min-count"
                        : earlier->settings[MPWC_SETTING_ONLY] != NULL ? "--only"
                                                                       : NULL;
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
    const bool has_others = has_other_files(listing);
    for (MpwcSetting setting = 0; setting < MPWC_SETTINGS; setting++) {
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
    if (n > 0 && !has_other_files(listing))
        all = result_at(listing, 0)->manifest;
    manifest->counts = MPWC_COUNTS_UNKNOWN;
    for (guint i = 0; i < n; i++) {
        const MpwcManifest *earlier = &result_at(listing, i)->manifest;
        if (!check_folds(result_at(listing, i), manifest, error) ||
            !check_keys(result_at(listing, i), manifest, error))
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
