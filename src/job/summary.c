#include "job/summary.h"

#include "base/message.h"
#include "cli/progress.h"
#include "input/layout.h"

#include <inttypes.h>

/* Such as "1 file" or "1,024 files". */
static char *count_of(uint64_t n, const char *noun)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64, n);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    g_string_append_printf(text, " %s%s", noun, n == 1 ? "" : "s");
    return g_string_free(text, FALSE);
}

static const char *unit_of(const MpwcContext *context)
{
    return context->keys->lines ? "line" : context->options->rules.ngram > 1 ? "n-gram" : "word";
}

/* A word counts as distinct once for each group that holds it. */
static char *distinct_noun(const MpwcContext *context)
{
    return g_strconcat("distinct ", unit_of(context), context->keys->grouped ? "-group pair" : "",
                       NULL);
}

char *mpwc_summary_distinct(const MpwcContext *context, uint64_t n)
{
    g_autofree char *noun = distinct_noun(context);
    return count_of(n, noun);
}

/* What the counts add up to. Document frequencies count each word once for a document. */
static char *describe_sum(const MpwcContext *context, uint64_t n)
{
    const char *suffix = context->options->rules.once != MPWC_ONCE_NEVER ? "-document pair" : "";
    g_autofree char *noun = g_strconcat(unit_of(context), suffix, NULL);
    return count_of(n, noun);
}

/* Such as "2.00 MB", or "2.00 MB/s (6.00 MB/s of text)" if unpacking made a difference. */
static char *describe_input(const MpwcReadTally *read, double divisor, const char *per)
{
    g_autofree char *stored = mpwc_format_amount((double)read->bytes / divisor, "B");
    g_autofree char *text = mpwc_format_amount((double)read->text_bytes / divisor, "B");
    if (read->text_bytes == read->bytes)
        return g_strconcat(stored, per, NULL);
    return g_strdup_printf("%s%s (%s%s of text)", stored, per, text, per);
}

static void print_notices(const MpwcContext *context, const MpwcTotals *totals)
{
    const MpwcOptions *options = context->options;
    const uint64_t *traits = totals->traits;
    const uint64_t unsplit = !options->rules.unicode && !context->keys->lines;
    const bool has_directory = options->output != NULL && !options->single_file;
    g_autofree char *distinct = distinct_noun(context);
    const struct {
        uint64_t n;
        const char *noun, *text;
    } notices[] = {
        {totals->hidden, "name", "starting with _ or . passed over; --hidden reads them"},
        {totals->special, "special file",
         "(pipe, socket or device) passed over; name one to read it"},
        {totals->read.members.links, "link", "(or special file) in an archive passed over"},
        {traits[MPWC_TRAIT_NUL], distinct,
         "with NUL bytes; for UTF-16 without a byte order mark, give --encoding UTF-16LE"},
        {traits[MPWC_TRAIT_NO_BREAK] * unsplit, distinct,
         "with no-break spaces; --words unicode splits there"},
        {traits[MPWC_TRAIT_SPACE] * unsplit, distinct,
         "with thin, ideographic or other Unicode spaces; --words unicode splits there"},
        {traits[MPWC_TRAIT_ACCENT] * unsplit, distinct,
         "with separate combining accents; --words unicode composes them"},
        {totals->records.without_field, "JSON record", "without the --json-field passed over"},
        {totals->incomplete_results, "merged output",
         "with a " MPWC_SKIPPED_NAME " list from --keep-going; what that lists is not counted"},
        {totals->guarded_cells, "cell",
         "given a ' in front, so that no spreadsheet runs a formula; --format jsonl changes no "
         "word"},
        {totals->skipped, "bad input",
         has_directory ? "skipped by --keep-going; see " MPWC_SKIPPED_NAME " in the output"
                       : "skipped by --keep-going, as listed above"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(notices); i++) {
        g_autofree char *subject = count_of(notices[i].n, notices[i].noun);
        if (notices[i].n > 0)
            mpwc_say("note: %s %s", subject, notices[i].text);
    }
    if (options->fields.group != NULL && !options->selection.merging &&
        totals->words_in_named_groups == 0 && mpwc_totals_words(totals) > 0)
        mpwc_say("note: no record that was counted has a value for '%s', so all words are in the "
                 "empty group; --by takes file, dir, or a record's field",
                 options->fields.group);
    if (totals->replacements > 0)
        mpwc_say(
            "note: the result holds U+FFFD, which --format %s writes for any bytes that are not "
            "UTF-8; if the input has another encoding, give --encoding",
            options->format->name);
    for (guint i = 0; i < options->ignored_properties->len; i++)
        mpwc_say("note: -D %s ignored; it only tunes Hadoop's engine",
                 (const char *)options->ignored_properties->pdata[i]);
}

void mpwc_summary_print(const MpwcContext *context, const MpwcTotals *totals)
{
    const double seconds = mpwc_figures_age(context->figures);
    const GPtrArray *notes = context->notes;
    g_autofree char *files = count_of(totals->files, "file");
    g_autofree char *bytes = describe_input(&totals->read, 1, "");
    g_autofree char *words = describe_sum(context, mpwc_totals_words(totals));
    g_autofree char *distinct = totals->omits_distinct > 0
                                    ? g_strdup("distinct n-grams not counted")
                                    : mpwc_summary_distinct(context, totals->distinct_words);
    g_autofree char *rate = describe_input(&totals->read, seconds, "/s");
    mpwc_say("%s, %s, %s, %s, %.3f s, %s", files, bytes, words, distinct, seconds, rate);
    print_notices(context, totals);
    for (guint i = 0; i < notes->len; i++)
        mpwc_say("note: %s", (const char *)notes->pdata[i]);
}
