/* An archive gives the same text and errors whole, in bundles, and as the planner's runs. */
#pragma once

#include "input/bundle.h"
#include "input/reader.h"
#include "plan/member_runs.h"

#include <sys/mman.h>
#include <unistd.h>

#define ARCHIVE_STEPS_MOST 20000 /* a sparse member may be of any size */

typedef struct {
    uint64_t digest, errors; /* the digest depends on neither the order nor the cuts of blocks */
} ArchiveOutcome;

static MpwcFate read_every_member(G_GNUC_UNUSED const void *self, const char *path, size_t *judged)
{
    *judged = strlen(path);
    return MPWC_FATE_READ;
}

static uint64_t digest_block(const MpwcBlock *block)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < block->text.size; i++)
        sum += block->text.data[i] * (block->start.offset + i + 1);
    return sum * mpwc_file_document(&block->start);
}

/* False if it takes too long. Aborts if the stored bytes do not balance. */
static bool read_archive(MpwcBytes task, uint64_t size, ArchiveOutcome *outcome)
{
    g_autoptr(MpwcReader) reader = mpwc_reader_new(
        &(MpwcReaderConfig){.source = {.file.block_bytes = 97, .members = {read_every_member}}});
    MpwcReadTally tally = {0};
    mpwc_reader_start(reader, task);
    for (size_t steps = 0; !mpwc_reader_is_done(reader); steps++) {
        MpwcBlock block;
        g_autoptr(GError) error = NULL;
        outcome->errors += !mpwc_reader_next(reader, &block, &tally, &error);
        if (steps == ARCHIVE_STEPS_MOST || (error != NULL && error->code != MPWC_ERROR_INPUT))
            return false;
        if (!block.is_bundle)
            outcome->digest += digest_block(&block);
        for (MpwcBytes bundle = {block.text.data, block.is_bundle ? block.text.size : 0};
             mpwc_bundle_next(&bundle, &block);)
            outcome->digest += digest_block(&block);
    }
    g_assert(tally.ledger.balance[MPWC_ACCOUNT_STORED] + mpwc_range_worth(0, size, 0, size) == 0);
    return true;
}

static void archive(MpwcBytes data)
{
    int fd = memfd_create("archive", 0);
    g_assert(write(fd, data.data, data.size) == (ssize_t)data.size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    MpwcPiece whole = {path, .end = data.size};
    mpwc_stamp_deepen(path, &whole.size, &whole.stamp);
    g_auto(MpwcBuffer) task = {0};
    mpwc_task_append(&task, &whole);
    ArchiveOutcome first = {0}, second = {0};
    const bool ends = read_archive(mpwc_buffer_bytes(&task), whole.size, &first);

    const MpwcContainer *container = mpwc_container_of_content(data);
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(MpwcArchiveRun));
    if (container != NULL && container->divisible)
        mpwc_archive_divide(container, &whole, (MpwcMemberFilter){read_every_member}, 1, runs);
    whole.streamed = true;
    task.size = 0;
    if (runs->len == 0)
        mpwc_task_append(&task, &whole);
    for (guint i = 0; i < runs->len; i++) {
        const MpwcArchiveRun *run = &g_array_index(runs, MpwcArchiveRun, i);
        MpwcPiece piece = mpwc_piece_range(&whole, run->begin, run->end);
        piece.members = run->members;
        mpwc_task_append(&task, &piece);
    }
    if (ends && read_archive(mpwc_buffer_bytes(&task), whole.size, &second))
        g_assert(first.errors > 0 ? second.errors > 0
                                  : second.errors == 0 && first.digest == second.digest);
    close(fd);
}
