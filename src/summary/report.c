#include "summary/report.h"

#include "base/message.h"
#include "summary/notes.h"
#include "summary/nouns.h"
#include "summary/summary.h"

const MpwcSideKind mpwc_report_kind = {"--report", "an earlier report", MPWC_PAGE_SIGNATURE,
                                       mpwc_page_is_whole};

/* Leaves that of all ranks on rank 0. */
static void join_censuses(MpwcCensus *census, MpwcComm *comm)
{
    mpwc_comm_sum(comm, census->histogram.words, MPWC_HISTOGRAM_BUCKETS);
    mpwc_comm_max(comm, census->most, MPWC_HISTOGRAM_BUCKETS);
    mpwc_comm_max(comm, census->not_least, MPWC_HISTOGRAM_BUCKETS);
    const uint64_t floor = mpwc_histogram_floor(&census->histogram, MPWC_COMMONEST);
    size_t n = mpwc_comm_rank(comm) == 0 ? 0 : census->n;
    while (n > 0 && census->commonest[n - 1].count < floor)
        n--;
    g_auto(MpwcBuffer) others = {0};
    mpwc_comm_gather(
        comm, (MpwcBytes){(const uint8_t *)census->commonest, n * sizeof(MpwcCommonWord)}, &others);
    for (MpwcCommonWord word; others.size > 0; mpwc_census_offer(census, &word))
        mpwc_buffer_pop(&others, &word, sizeof word);
}

static char *describe_coverage(const MpwcContext *context, const MpwcJobTally *tally,
                               bool inputs_were_cut)
{
    const MpwcOptions *options = context->options;
    const char *unit = mpwc_noun_unit(context);
    const bool has_top =
        tally->omits_distinct > 0 ? mpwc_overall_top(options) > 0 : options->top > 0;
    const char *cuts = has_top && options->min_count > 1 ? "--top and --min-count"
                       : has_top                         ? "--top"
                       : options->min_count > 1          ? "--min-count"
                                                         : NULL;
    GString *text = g_string_new(NULL);
    if (tally->omits_distinct > 0)
        g_string_append_printf(
            text,
            "The table and the curve cover only what passes %s, since rarer "
            "n-grams need not be counted one by one. Shares are of all n-grams. ",
            cuts);
    else if (cuts != NULL)
        g_string_append_printf(text,
                               "The table and the curve cover all that was counted, before %s cut "
                               "the result. ",
                               cuts);
    if (inputs_were_cut)
        g_string_append(text, "The result that was merged had been cut already, so its rarer "
                              "entries are missing here. ");
    if (context->keys->grouped)
        g_string_append_printf(text,
                               "With --by, each %s stands once for each group that holds it, with "
                               "its count in that group. ",
                               unit);
    if (mpwc_manifest_counts_documents(context->manifest))
        g_string_append_printf(text,
                               "With --once-per, a count is the number of documents that "
                               "hold the %s, and a share is of the sum of those counts. ",
                               unit);
    const char *const *settings = context->manifest->settings;
    if (settings[MPWC_SETTING_LEAST_NGRAM] != NULL)
        g_string_append(text, "N-grams of all lengths are taken together. ");
    if (settings[MPWC_SETTING_ONLY] != NULL)
        g_string_append(text,
                        "Totals and shares are of what --only lists, not of the whole text. ");
    else if (options->stopwords != NULL)
        g_string_append(text,
                        "Totals and shares are of what --stopwords left, not of the whole text. ");
    return g_strchomp(g_string_free(text, FALSE));
}

static MpwcRankBar *list_bars(const MpwcOutcome *outcome)
{
    MpwcRankBar *bars = g_new(MpwcRankBar, outcome->n_ranks);
    for (uint32_t i = 0; i < outcome->n_ranks; i++) {
        const MpwcRankOutcome *rank = &outcome->ranks[i];
        bars[i] = (MpwcRankBar){rank->host, rank->figures.seconds, rank->figures.tally.read.bytes,
                                rank->peak_memory_bytes};
    }
    return bars;
}

/* Nodes of unlike CPUs choose unlike kernels. */
static char *list_kernels(const MpwcOutcome *outcome)
{
    GString *names = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < outcome->n_ranks; i++) {
        if (g_hash_table_add(seen, outcome->ranks[i].kernel))
            g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", outcome->ranks[i].kernel);
    }
    return g_string_free(names, FALSE);
}

/* Returns the text, which now lasts as long as `texts`. */
static const char *keep(GPtrArray *texts, char *text)
{
    g_ptr_array_add(texts, text);
    return text;
}

static char *plural(char *noun)
{
    g_autofree char *singular = noun;
    return g_strconcat(singular, "s", NULL);
}

static char *format_page(const MpwcContext *context, const MpwcOutcome *outcome,
                         bool inputs_were_cut)
{
    const MpwcJobTally *tally = &outcome->tally;
    const bool omits = tally->omits_distinct > 0;
    const uint64_t sum = mpwc_tally_words(tally), top = mpwc_overall_top(context->options);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    const char *entry = keep(texts, mpwc_noun_entry(context));
    const MpwcFact facts[] = {
        {"files", keep(texts, mpwc_format_number(tally->files))},
        {"input", keep(texts, mpwc_summary_input(&tally->read, 1, ""))},
        {keep(texts, plural(mpwc_noun_summand(context))), keep(texts, mpwc_format_number(sum))},
        {keep(texts, g_strdup_printf("distinct %ss", entry)),
         omits ? "not counted" : keep(texts, mpwc_format_number(tally->distinct_words))},
        {"ranks", keep(texts, mpwc_format_number(outcome->n_ranks))},
        {"time", keep(texts, g_strdup_printf("%.3f s", outcome->seconds))},
        {"speed", keep(texts, mpwc_summary_input(&tally->read, outcome->seconds, "/s"))},
        {0}};
    const MpwcFact setting[] = {{"mpwc", MPWC_VERSION},
                                {"kernel", keep(texts, list_kernels(outcome))},
                                {"MPI", keep(texts, mpwc_comm_version())},
                                {"started", keep(texts, mpwc_outcome_start(outcome))},
                                {0}};
    g_autoptr(GPtrArray) notes = mpwc_job_notes(context, tally);
    g_autofree MpwcRankBar *bars = list_bars(outcome);
    return mpwc_page_format(&(MpwcPage){
        .command = keep(texts, mpwc_format_command(context->options->command)),
        .totals = facts,
        .setting = setting,
        .notes = notes,
        .census = context->census,
        .limit = omits && top > 0 ? top : UINT64_MAX,
        .is_whole = !omits && !inputs_were_cut,
        .sum = sum,
        .unit = mpwc_noun_unit(context),
        .entry = entry,
        .coverage = keep(texts, describe_coverage(context, tally, inputs_were_cut)),
        .phases = mpwc_time_names,
        .n_phases = MPWC_TIMES,
        .ranks = bars,
        .n_ranks = outcome->n_ranks,
        .verdict = keep(texts, mpwc_outcome_verdict(outcome)),
    });
}

char *mpwc_report_gather(const MpwcContext *context, const MpwcOutcome *outcome,
                         bool inputs_were_cut)
{
    join_censuses(context->census, context->comm);
    return context->rank == 0 ? format_page(context, outcome, inputs_were_cut) : NULL;
}
