#include "job/describe.h"

#include "plan/results.h"

static void describe_settings(const MpwcContext *context, const char *settings[MPWC_SETTINGS])
{
    static const char *const spans[] = {[MPWC_SPAN_SENTENCE] = "sentence",
                                        [MPWC_SPAN_LINE] = "line",
                                        [MPWC_SPAN_PARAGRAPH] = "paragraph",
                                        [MPWC_SPAN_RECORD] = "record"};
    const MpwcOptions *options = context->options;
    const MpwcWordRules *rules = &options->rules;
    g_autofree char *field = g_strconcat("./", options->fields.group, NULL);
    g_autofree char *least = g_strdup_printf("%u", rules->least_ngram);
    g_autofree char *separator = g_utf8_make_valid(options->separator, -1);
    const char *const bys[] = {[MPWC_GROUP_BY_FILE] = "file",
                               [MPWC_GROUP_BY_DIRECTORY] = "dir",
                               [MPWC_GROUP_BY_FIELD] = field};
    const char *const values[MPWC_SETTINGS] = {
        [MPWC_SETTING_BY] = bys[options->by],
        [MPWC_SETTING_LINES] = rules->lines ? "true" : NULL,
        [MPWC_SETTING_LEAST_NGRAM] = rules->least_ngram < rules->ngram ? least : NULL,
        [MPWC_SETTING_SPAN] = spans[rules->span],
        [MPWC_SETTING_MARKERS] = rules->markers ? "true" : NULL,
        [MPWC_SETTING_LOCALE] = rules->locale,
        [MPWC_SETTING_ONLY] = options->only != NULL ? g_checksum_get_string(context->only) : NULL,
        [MPWC_SETTING_ROWS] = options->format != &mpwc_tsv_rows ? options->format->name : NULL,
        [MPWC_SETTING_SEPARATOR] = g_str_equal(separator, "\t") ? NULL : separator,
    };
    for (size_t i = 0; i < MPWC_SETTINGS; i++)
        settings[i] = g_intern_string(values[i]);
}

bool mpwc_describe_result(const MpwcContext *context, const MpwcListing *listing, GError **error)
{
    const MpwcOptions *options = context->options;
    MpwcManifest *manifest = context->manifest;
    *manifest = (MpwcManifest){
        .parts = context->parts,
        .counts = options->rules.once == MPWC_ONCE_PER_FILE   ? MPWC_COUNTS_FILES
                  : options->rules.once == MPWC_ONCE_PER_LINE ? MPWC_COUNTS_LINES
                                                              : MPWC_COUNTS_OCCURRENCES,
        .ngram = options->rules.ngram,
        .folded = {[MPWC_FOLD_CASE] = options->rules.lowercase,
                   [MPWC_FOLD_UNICODE] = options->rules.unicode,
                   [MPWC_FOLD_INVALID] = options->rules.repair && !options->implies_repair},
        .top = options->top,
        .min_count = MAX(options->min_count, 1),
    };
    describe_settings(context, manifest->settings);
    if (options->selection.merging && !mpwc_results_inherit(listing, manifest, error))
        return false;
    MpwcKeyShape *keys = context->keys;
    *keys = mpwc_manifest_keys(manifest);
    /* Under another --format, a --separator is only that of a merge's inputs. */
    if (options->format != &mpwc_tsv_rows)
        manifest->settings[MPWC_SETTING_SEPARATOR] = NULL;
    /* A format alone is no reason to refuse a result whose words need no repair. */
    keys->utf8 =
        options->implies_repair && options->selection.merging && !mpwc_results_may_fold(listing);
    manifest->folded[MPWC_FOLD_INVALID] |= options->implies_repair;
    /* The list was read before the manifests, and as words. */
    return keys->lines == options->rules.lines || options->stopwords == NULL ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "these results count lines; give --words lines, for the --stopwords to be "
                     "lines too");
}
