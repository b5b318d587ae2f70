#include "context/figures.h"

#include <time.h>

double mpwc_figures_age(const MpwcFigures *figures)
{
    return (double)(g_get_monotonic_time() - figures->started) / G_USEC_PER_SEC;
}

void mpwc_figures_charge(MpwcFigures *figures)
{
    MpwcTime ended = figures->running;
    double seconds = mpwc_figures_age(figures), cpu_seconds = (double)clock() / CLOCKS_PER_SEC;
    figures->seconds[ended] += seconds - figures->seconds_at;
    figures->cpu_seconds[ended] += cpu_seconds - figures->cpu_seconds_at;
    figures->seconds_at = seconds;
    figures->cpu_seconds_at = cpu_seconds;
}

MpwcJobTally mpwc_figures_sum(const MpwcFigures *figures, MpwcComm *comm)
{
    union {
        MpwcJobTally tally;
        uint64_t values[sizeof(MpwcJobTally) / sizeof(uint64_t)];
    } sum = {figures->tally};
    mpwc_comm_sum(comm, sum.values, G_N_ELEMENTS(sum.values));
    return sum.tally;
}

void mpwc_tally_add_words(MpwcJobTally *tally, uint64_t low, uint64_t high)
{
    low += tally->words_low;
    tally->words_low = (uint32_t)low;
    tally->words_high += high + (low >> 32);
}

uint64_t mpwc_tally_words(const MpwcJobTally *tally)
{
    uint64_t words;
    bool overflows = __builtin_mul_overflow(tally->words_high, (uint64_t)1 << 32, &words) ||
                     __builtin_add_overflow(words, tally->words_low, &words);
    return overflows ? UINT64_MAX : words;
}
