#include "job/report.h"

#include "base/layout.h"
#include "base/message.h"
#include "cli/progress.h"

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

static void print_notices(const MpwcOptions *options, const MpwcTotals *totals)
{
    const uint64_t *traits = totals->traits;
    const uint64_t unsplit = !options->rules.unicode;
    const struct {
        uint64_t n;
        const char *noun, *text;
    } notices[] = {
        {totals->hidden, "name", "starting with _ or . passed over; --hidden reads them"},
        {totals->special, "special file",
         "(pipe, socket or device) passed over; name one to read it"},
        {traits[MPWC_TRAIT_INVALID], "distinct word",
         "not UTF-8, kept as found; see --encoding and --invalid-utf8"},
        {traits[MPWC_TRAIT_NUL], "distinct word",
         "with NUL bytes; for UTF-16 without a byte order mark, give --encoding UTF-16LE"},
        {traits[MPWC_TRAIT_NO_BREAK] * unsplit, "distinct word",
         "with no-break spaces; --words unicode splits there"},
        {traits[MPWC_TRAIT_ACCENT] * unsplit, "distinct word",
         "with separate combining accents; --words unicode composes them"},
        {totals->read.records_without_field, "JSON record", "without the --json-field passed over"},
        {totals->idle_ranks, "rank",
         "left mostly idle by input that cannot be split; use more files, bzip2 or plain UTF-8, "
         "or fewer ranks"},
        {totals->incomplete_results, "merged output",
         "with a " MPWC_SKIPPED_NAME " list from --keep-going; what that lists is not counted"},
        {totals->skipped, "bad input",
         options->output != NULL ? "skipped by --keep-going; see " MPWC_SKIPPED_NAME
                                   " in the output"
                                 : "skipped by --keep-going, as listed above"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(notices); i++) {
        g_autofree char *subject = count_of(notices[i].n, notices[i].noun);
        if (notices[i].n > 0)
            mpwc_say("note: %s %s", subject, notices[i].text);
    }
    for (guint i = 0; i < options->ignored_properties->len; i++)
        mpwc_say("note: -D %s ignored; it only tunes Hadoop's engine",
                 (const char *)options->ignored_properties->pdata[i]);
}

void mpwc_summary_print(const MpwcOptions *options, const MpwcTotals *totals,
                        const GPtrArray *notes, double seconds)
{
    g_autofree char *files = count_of(totals->files, "file");
    g_autofree char *bytes = mpwc_format_amount((double)totals->read.bytes, "B");
    g_autofree char *words = count_of(mpwc_totals_words(totals), "word");
    g_autofree char *distinct = count_of(totals->distinct_words, "distinct word");
    g_autofree char *rate = mpwc_format_amount((double)totals->read.bytes / seconds, "B");
    mpwc_say("%s, %s, %s, %s, %.3f s, %s/s", files, bytes, words, distinct, seconds, rate);
    print_notices(options, totals);
    for (guint i = 0; i < notes->len; i++)
        mpwc_say("note: %s", (const char *)notes->pdata[i]);
}
