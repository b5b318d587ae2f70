#include "summary/summary.h"

#include "base/message.h"
#include "summary/notes.h"
#include "summary/nouns.h"

char *mpwc_summary_input(const MpwcReadTally *read, double divisor, const char *per)
{
    g_autofree char *stored = mpwc_format_amount((double)read->bytes / divisor, "B");
    g_autofree char *text = mpwc_format_amount((double)read->text_bytes / divisor, "B");
    if (read->text_bytes == read->bytes)
        return g_strconcat(stored, per, NULL);
    return g_strdup_printf("%s%s (%s%s of text)", stored, per, text, per);
}

/* Frees the message. */
static void add(MpwcBuffer *messages, char *message)
{
    mpwc_buffer_append_string(messages, message);
    g_free(message);
}

void mpwc_summarize(const MpwcContext *context, const MpwcOutcome *outcome, MpwcBuffer *messages)
{
    const MpwcJobTally *tally = &outcome->tally;
    const double seconds = mpwc_figures_age(context->figures);
    g_autofree char *files = mpwc_format_count(tally->files, "file");
    g_autofree char *bytes = mpwc_summary_input(&tally->read, 1, "");
    g_autofree char *summand = mpwc_noun_summand(context);
    g_autofree char *words = mpwc_format_count(mpwc_tally_words(tally), summand);
    g_autofree char *distinct = tally->omits_distinct > 0
                                    ? g_strdup("distinct n-grams not counted")
                                    : mpwc_format_distinct(context, tally->distinct_words);
    g_autofree char *rate = mpwc_summary_input(&tally->read, seconds, "/s");
    g_autofree char *ranks = mpwc_format_count(outcome->n_ranks, "rank");
    g_autofree char *verdict = mpwc_outcome_verdict(outcome);
    add(messages, g_strdup_printf("%s, %s, %s, %s, %.3f s, %s, %s%s%s", files, bytes, words,
                                  distinct, seconds, rate, ranks, verdict != NULL ? "; " : "",
                                  verdict != NULL ? verdict : ""));
    g_autoptr(GPtrArray) notes = mpwc_job_notes(context, tally);
    for (guint i = 0; i < notes->len; i++)
        add(messages, g_strconcat("note: ", notes->pdata[i], NULL));
}
