#include "job/shuffle.h"

/* A rank that spills holds up the rounds. So those that are past this fullness spill with it, and
 * do not hold them up again in turn. */
#define JOINS_SPILL 0.6

struct MpwcShuffle {
    const MpwcContext *context;
    MpwcRouter router;
    MpwcSorter *sorter;
    MpwcExchange *exchange;
    bool spilling;
};

MpwcShuffle *mpwc_shuffle_new(const MpwcContext *context, MpwcRouter router, MpwcSorter *sorter)
{
    MpwcShuffle *shuffle = g_new(MpwcShuffle, 1);
    *shuffle = (MpwcShuffle){
        context, router, sorter,
        mpwc_exchange_new(mpwc_comm_transport(context->comm), context->budgets.outbox)};
    return shuffle;
}

void mpwc_shuffle_free(MpwcShuffle *shuffle)
{
    shuffle->context->figures->tally.shuffled_bytes += mpwc_exchange_sent_bytes(shuffle->exchange);
    mpwc_exchange_free(shuffle->exchange);
    g_free(shuffle);
}

bool mpwc_shuffle_has_room(const MpwcShuffle *shuffle)
{
    return !shuffle->spilling && mpwc_exchange_has_room(shuffle->exchange);
}

static void keep(MpwcShuffle *shuffle, const MpwcRecord *records, size_t n)
{
    if (n == 0)
        return;
    mpwc_sorter_add(shuffle->sorter, records, n);
    shuffle->spilling = mpwc_sorter_fullness(shuffle->sorter) >= 1;
}

void mpwc_shuffle_put(MpwcShuffle *shuffle, MpwcRecord *records, size_t n)
{
    if (shuffle->context->ranks > 1 && n > 0) {
        uint32_t ranks[MPWC_RECORD_BATCH];
        shuffle->router.route(shuffle->router.self, records, n, ranks);
        n = mpwc_exchange_put(shuffle->exchange, records, ranks, n);
    }
    keep(shuffle, records, n);
}

bool mpwc_shuffle_step(MpwcShuffle *shuffle, bool *moved, GError **error)
{
    MpwcFigures *figures = shuffle->context->figures;
    if (shuffle->spilling) {
        mpwc_figures_switch(figures, MPWC_TIME_SHUFFLE);
        bool done = false;
        bool spilled = mpwc_sorter_spill(shuffle->sorter, &done, error);
        shuffle->spilling = !done;
        *moved = true;
        return spilled;
    }
    MpwcRecord records[MPWC_RECORD_BATCH];
    for (size_t i = 0, n; i < MPWC_BATCHES_A_STEP && !shuffle->spilling &&
                          (n = mpwc_exchange_take(shuffle->exchange, records)) > 0;
         i++) {
        mpwc_figures_switch(figures, MPWC_TIME_SHUFFLE);
        keep(shuffle, records, n);
        *moved = true;
    }
    return true;
}

bool mpwc_shuffle_poll(MpwcShuffle *shuffle, MpwcHeartbeat *heartbeat, MpwcStatus status)
{
    status.spilling = shuffle->spilling;
    if (!mpwc_exchange_poll(shuffle->exchange, heartbeat, status))
        return false;
    const MpwcStatus *beat = &heartbeat->heard;
    if (!shuffle->spilling && beat->spilling > 0 && beat->busy > 0 && beat->failed == 0)
        shuffle->spilling = mpwc_sorter_fullness(shuffle->sorter) > JOINS_SPILL;
    return true;
}

bool mpwc_shuffle_is_in_round(const MpwcShuffle *shuffle)
{
    return mpwc_exchange_is_in_round(shuffle->exchange);
}

void mpwc_agree_on_splitters(const MpwcContext *context, MpwcDivision *division, MpwcBytes sample)
{
    g_auto(MpwcBuffer) samples = {0};
    g_auto(MpwcBuffer) splitters = {0};
    mpwc_comm_gather(context->comm, sample, &samples);
    if (context->rank == 0)
        mpwc_division_choose(division, mpwc_buffer_bytes(&samples), &splitters);
    mpwc_comm_broadcast(context->comm, &splitters);
    mpwc_division_adopt(division, mpwc_buffer_bytes(&splitters));
}
