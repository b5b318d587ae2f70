#include "summary/outcome.h"

#include "base/proc.h"

/* In a shorter job, chance decides, and nobody waits for it. */
#define TELLING_SECONDS 0.5

/* Shares of the time. A rank set it if it worked so much longer than any other. */
#define RANK_LEAD   0.3
#define PHASE_SHARE 0.6

const MpwcTimeName mpwc_time_names[MPWC_TIMES] = {
    [MPWC_TIME_PLAN] = {"plan", "starting and listing"},
    [MPWC_TIME_COUNT] = {"count", "reading and counting"},
    [MPWC_TIME_SHUFFLE] = {"shuffle", "shuffling"},
    [MPWC_TIME_WRITE] = {"write", "sorting and writing"},
    [MPWC_TIME_WAIT] = {"wait", "waiting"},
};

/* Not getrusage(), whose peak may be that of the launcher that forked this process. */
static uint64_t peak_memory(void)
{
    const int64_t kib = mpwc_proc_number(MPWC_PROC_SELF, "status", "VmHWM:");
    return kib > 0 ? (uint64_t)kib * MPWC_KIB : 0;
}

MpwcOutcome mpwc_outcome_gather(const MpwcContext *context, const MpwcJobTally *tally)
{
    MpwcFigures *figures = context->figures;
    mpwc_figures_charge(figures);
    MpwcRankOutcome mine = {*figures, peak_memory()};
    g_strlcpy(mine.host, g_get_host_name(), sizeof mine.host);
    g_strlcpy(mine.kernel, context->kernel->name, sizeof mine.kernel);
    g_auto(MpwcBuffer) all = {0};
    mpwc_comm_gather(context->comm, (MpwcBytes){(const uint8_t *)&mine, sizeof mine}, &all);
    MpwcRankOutcome *ranks = g_malloc(all.size);
    if (all.size > 0)
        memcpy(ranks, all.data, all.size);
    return (MpwcOutcome){*tally, mpwc_figures_age(figures), g_get_real_time(), ranks,
                         context->ranks};
}

void mpwc_outcome_clear(MpwcOutcome *outcome)
{
    g_clear_pointer(&outcome->ranks, g_free);
}

char *mpwc_outcome_start(const MpwcOutcome *outcome)
{
    const double start = (double)outcome->ended / G_USEC_PER_SEC - outcome->seconds;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc((gint64)start);
    return g_date_time_format_iso8601(time);
}

/* Ranks start at different times, and wait for the last before they begin. */
static double seconds_at_work(const MpwcRankOutcome *rank)
{
    const double *seconds = rank->figures.seconds;
    return seconds[MPWC_TIME_COUNT] + seconds[MPWC_TIME_SHUFFLE] + seconds[MPWC_TIME_WRITE];
}

static MpwcTime longest_phase(const double seconds[MPWC_TIMES], MpwcTime first, MpwcTime last)
{
    MpwcTime longest = first;
    for (MpwcTime phase = first; phase <= last; phase++)
        longest = seconds[phase] > seconds[longest] ? phase : longest;
    return longest;
}

static char *blame_rank(const MpwcOutcome *outcome)
{
    const MpwcRankOutcome *busiest = outcome->ranks;
    double all = 0, second = 0;
    for (const MpwcRankOutcome *rank = busiest; rank < outcome->ranks + outcome->n_ranks; rank++) {
        all += seconds_at_work(rank);
        if (rank != busiest)
            second = MAX(second, MIN(seconds_at_work(rank), seconds_at_work(busiest)));
        busiest = seconds_at_work(rank) > seconds_at_work(busiest) ? rank : busiest;
    }
    const double most = seconds_at_work(busiest);
    if (outcome->n_ranks == 1 || most - second < RANK_LEAD * outcome->seconds)
        return NULL;
    const MpwcTime phase =
        longest_phase(busiest->figures.seconds, MPWC_TIME_COUNT, MPWC_TIME_WRITE);
    return g_strdup_printf(
        "rank %td on %s set the time, with %.2f s of work, chiefly %s, where the "
        "others averaged %.2f s",
        busiest - outcome->ranks, busiest->host, most, mpwc_time_names[phase].name,
        (all - most) / (outcome->n_ranks - 1));
}

static char *blame_phase(const MpwcOutcome *outcome)
{
    double seconds[MPWC_TIMES] = {0}, all = 0;
    for (uint32_t rank = 0; rank < outcome->n_ranks; rank++) {
        for (MpwcTime phase = 0; phase < MPWC_TIMES; phase++) {
            seconds[phase] += outcome->ranks[rank].figures.seconds[phase];
            all += outcome->ranks[rank].figures.seconds[phase];
        }
    }
    const MpwcTime phase = longest_phase(seconds, MPWC_TIME_PLAN, MPWC_TIME_WAIT);
    if (seconds[phase] < PHASE_SHARE * all)
        return NULL;
    return g_strdup_printf("%s took %.0f%% of the time", mpwc_time_names[phase].name,
                           100 * seconds[phase] / all);
}

char *mpwc_outcome_verdict(const MpwcOutcome *outcome)
{
    if (outcome->seconds < TELLING_SECONDS)
        return NULL;
    char *verdict = blame_rank(outcome);
    return verdict != NULL ? verdict : blame_phase(outcome);
}
