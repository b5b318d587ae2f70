#include "job/skipped.h"

#include "base/error.h"
#include "job/loop.h"
#include "job/reduced.h"
#include "result/layout.h"

#include <unistd.h>

#define WRITE_BYTES (256 * MPWC_KIB)

typedef struct {
    MpwcSkipped *skipped;
    MpwcShuffle *shuffle;
} Gathering;

static void route_to_first(G_GNUC_UNUSED const void *self, G_GNUC_UNUSED const MpwcRecord *records,
                           size_t n, uint32_t *ranks)
{
    memset(ranks, 0, n * sizeof *ranks);
}

static MPWC_CHECKED bool gather_step(void *self, MpwcTurn *turn, GError **error)
{
    const Gathering *gathering = self;
    MpwcRecord entry = {.count = 1};
    if (!mpwc_shuffle_has_room(gathering->shuffle))
        return true;
    if (!mpwc_skipped_next(gathering->skipped, &entry.word, error))
        return false;
    mpwc_shuffle_put(gathering->shuffle, &entry, entry.word.size > 0);
    *turn = (MpwcTurn){true, entry.word.size == 0, turn->done + 1};
    return true;
}

static MPWC_CHECKED bool write_block(MpwcOutFile *file, MpwcBuffer *lines, GError **error)
{
    MpwcBytes block = mpwc_buffer_bytes(lines);
    lines->size = 0;
    return file != NULL ? mpwc_out_file_write(file, block, error)
                        : mpwc_write_all(STDERR_FILENO, block) ||
                              mpwc_fail_errno(error, MPWC_ERROR_FAILED, "standard error");
}

static MPWC_CHECKED bool write_list(MpwcReduced *entries, MpwcPlace place, GError **error)
{
    g_autoptr(MpwcOutFile) file = NULL;
    if (place.staging != NULL && !place.single_file &&
        (file = mpwc_out_file_open(&place, MPWC_SKIPPED_NAME, NULL, error)) == NULL)
        return false;
    mpwc_progress_clear(entries->context->progress);
    mpwc_sorter_rewind(entries->sorter, true);
    g_auto(MpwcBuffer) lines = {0};
    for (MpwcPass pass = {entries}; !pass.done;) {
        if (!mpwc_pass_next(&pass, error))
            return false;
        for (const MpwcRecord *entry = pass.records; entry < pass.records + pass.n; entry++) {
            for (uint64_t i = 0; i < entry->count; i++) {
                mpwc_buffer_append_padded(&lines, mpwc_skipped_message(entry->word));
                mpwc_buffer_append_byte(&lines, '\n');
            }
        }
        if ((pass.done || lines.size >= WRITE_BYTES) && !write_block(file, &lines, error))
            return false;
    }
    return file == NULL || mpwc_out_file_finish(file, error);
}

bool mpwc_write_skipped(const MpwcContext *context, MpwcPlace place, GError **error)
{
    if (context->skipped == NULL)
        return true;
    uint64_t all = context->figures->tally.skipped = mpwc_skipped_count(context->skipped);
    mpwc_comm_sum(context->comm, &all, 1);
    if (all == 0)
        return true;
    /* One sorter holds the counts, and leaves at least this much. */
    g_autoptr(MpwcReduced) entries = mpwc_reduced_new(
        context, (MpwcSorterConfig){.order.kind = MPWC_BY_WORD, .budget = context->budgets.table},
        NULL);
    g_autoptr(MpwcShuffle) shuffle =
        mpwc_shuffle_new(context, (MpwcRouter){route_to_first}, entries->sorter);
    const MpwcPhase phase = {.activity = {"gathering", "errors"},
                             .work = context->figures->tally.skipped,
                             .step = gather_step,
                             .self = &(Gathering){context->skipped, shuffle},
                             .shuffle = shuffle};
    return mpwc_run_phase(context, &phase, error) &&
           mpwc_comm_agree(context->comm, context->rank != 0 || write_list(entries, place, error),
                           error);
}
