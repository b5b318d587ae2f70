#include "job/summary.h"

#include "base/message.h"
#include "result/layout.h"

/* Such as "1 file" or "1,024 files". */
static char *count_of(uint64_t n, const char *noun)
{
    g_autofree char *number = mpwc_format_number(n);
    return g_strdup_printf("%s %s%s", number, noun, n == 1 ? "" : "s");
}

const char *mpwc_summary_unit(const MpwcContext *context)
{
    return context->keys->lines ? "line" : context->manifest->ngram > 1 ? "n-gram" : "word";
}

char *mpwc_summary_entry(const MpwcContext *context)
{
    return g_strconcat(mpwc_summary_unit(context), context->keys->grouped ? "-group pair" : "",
                       NULL);
}

char *mpwc_summary_summand(const MpwcContext *context)
{
    const char *suffix = mpwc_manifest_counts_documents(context->manifest) ? "-document pair" : "";
    return g_strconcat(mpwc_summary_unit(context), suffix, NULL);
}

static char *distinct_noun(const MpwcContext *context)
{
    g_autofree char *entry = mpwc_summary_entry(context);
    return g_strconcat("distinct ", entry, NULL);
}

char *mpwc_summary_distinct(const MpwcContext *context, uint64_t n)
{
    g_autofree char *noun = distinct_noun(context);
    return count_of(n, noun);
}

char *mpwc_summary_input(const MpwcReadTally *read, double divisor, const char *per)
{
    g_autofree char *stored = mpwc_format_amount((double)read->bytes / divisor, "B");
    g_autofree char *text = mpwc_format_amount((double)read->text_bytes / divisor, "B");
    if (read->text_bytes == read->bytes)
        return g_strconcat(stored, per, NULL);
    return g_strdup_printf("%s%s (%s%s of text)", stored, per, text, per);
}

GPtrArray *mpwc_summary_notes(const MpwcContext *context, const MpwcJobTally *tally)
{
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    const MpwcOptions *options = context->options;
    const uint64_t *traits = tally->traits;
    const uint64_t unsplit = !options->rules.unicode && !context->keys->lines;
    const bool has_directory = options->output != NULL && !options->single_file;
    g_autofree char *distinct = distinct_noun(context);
    const struct {
        uint64_t n;
        const char *noun, *text;
    } notices[] = {
        {tally->hidden, "name", "starting with _ or . passed over; --hidden reads them"},
        {tally->special, "special file",
         "(pipe, socket or device) passed over; name one to read it"},
        {tally->read.members.links, "link", "(or special file) in an archive passed over"},
        {traits[MPWC_TRAIT_NUL], distinct,
         "with NUL bytes; for UTF-16 without a byte order mark, give --encoding UTF-16LE"},
        {traits[MPWC_TRAIT_NO_BREAK] * unsplit, distinct,
         "with no-break spaces; --words unicode splits there"},
        {traits[MPWC_TRAIT_SPACE] * unsplit, distinct,
         "with thin, ideographic or other Unicode spaces; --words unicode splits there"},
        {traits[MPWC_TRAIT_ACCENT] * unsplit, distinct,
         "with separate combining accents; --words unicode composes them"},
        {tally->records.without_field, "JSON record", "without the --json-field passed over"},
        {tally->incomplete_results, "merged output",
         "with a " MPWC_SKIPPED_NAME " list from --keep-going; what that lists is not counted"},
        {tally->guarded_cells, "cell",
         "given a ' in front, so that no spreadsheet makes a formula, number or date of them; "
         "--format jsonl changes no word"},
        {tally->skipped, "bad input",
         has_directory ? "skipped by --keep-going; see " MPWC_SKIPPED_NAME " in the output"
                       : "skipped by --keep-going, as listed above"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(notices); i++) {
        g_autofree char *subject = count_of(notices[i].n, notices[i].noun);
        if (notices[i].n > 0)
            g_ptr_array_add(notes, g_strdup_printf("%s %s", subject, notices[i].text));
    }
    if (options->fields.group != NULL && !options->selection.merging &&
        tally->words_in_named_groups == 0 && mpwc_tally_words(tally) > 0)
        g_ptr_array_add(
            notes, g_strdup_printf(
                       "no record that was counted has a value for '%s', so all words are in the "
                       "empty group; --by takes file, dir, or a record's field",
                       options->fields.group));
    if (tally->replacements > 0)
        g_ptr_array_add(
            notes,
            g_strdup_printf(
                "the result holds U+FFFD, which --format %s writes for any bytes that are not "
                "UTF-8; if the input has another encoding, give --encoding",
                options->format->name));
    for (guint i = 0; i < options->ignored_properties->len; i++)
        g_ptr_array_add(notes,
                        g_strdup_printf("-D %s ignored; it only tunes Hadoop's engine",
                                        (const char *)options->ignored_properties->pdata[i]));
    for (guint i = 0; i < context->notes->len; i++)
        g_ptr_array_add(notes, g_strdup(context->notes->pdata[i]));
    return notes;
}

void mpwc_summary_print(const MpwcContext *context, const MpwcOutcome *outcome)
{
    const MpwcJobTally *tally = &outcome->tally;
    const double seconds = mpwc_figures_age(context->figures);
    g_autofree char *files = count_of(tally->files, "file");
    g_autofree char *bytes = mpwc_summary_input(&tally->read, 1, "");
    g_autofree char *summand = mpwc_summary_summand(context);
    g_autofree char *words = count_of(mpwc_tally_words(tally), summand);
    g_autofree char *distinct = tally->omits_distinct > 0
                                    ? g_strdup("distinct n-grams not counted")
                                    : mpwc_summary_distinct(context, tally->distinct_words);
    g_autofree char *rate = mpwc_summary_input(&tally->read, seconds, "/s");
    g_autofree char *ranks = count_of(outcome->n_ranks, "rank");
    g_autofree char *verdict = mpwc_outcome_verdict(outcome);
    mpwc_say("%s, %s, %s, %s, %.3f s, %s, %s%s%s", files, bytes, words, distinct, seconds, rate,
             ranks, verdict != NULL ? "; " : "", verdict != NULL ? verdict : "");
    g_autoptr(GPtrArray) notes = mpwc_summary_notes(context, tally);
    for (guint i = 0; i < notes->len; i++)
        mpwc_say("note: %s", (const char *)notes->pdata[i]);
}
