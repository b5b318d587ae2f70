/* What the manifest of a merge takes from those of its inputs, and the options that they rule out.
 */
#include "plan/results_internal.h"

#include "result/layout.h"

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
