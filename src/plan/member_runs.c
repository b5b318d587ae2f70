#include "plan/member_runs.h"

#include "stream/identify.h"

/* Passing a header, and starting on a member, take about as long as counting this many bytes. */
#define HEADER_COST 512
#define MEMBER_COST 1024

/* Deflate packs no tighter. It bounds the costs of sizes that are only stated. */
#define RATIO_MOST 1032

static uint64_t cost_of(const MpwcArchiveEntry *entry, uint64_t most)
{
    const MpwcCodec *codec = mpwc_codec_of_name(entry->path);
    const uint64_t size = MIN(entry->member.size, most);
    return HEADER_COST +
           (entry->chosen ? MEMBER_COST + size * (codec != NULL ? codec->cost : 1) : 0);
}

void mpwc_archive_divide(const MpwcContainer *container, const MpwcPiece *whole,
                         MpwcMemberFilter filter, uint64_t most, GArray *runs)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(MpwcStream) file =
        mpwc_file_open(whole, &(MpwcFileConfig){MPWC_IO_PEEK, MPWC_BLOCK_BYTES}, &error);
    if (file == NULL)
        return;
    g_autoptr(MpwcMembers) members = mpwc_members_open(
        container, &(MpwcWalkConfig){file, whole, MPWC_BLOCK_BYTES, .skims = true}, filter, &error);
    if (members == NULL)
        return;
    MpwcArchiveRun run = {.members.known = true, .cost = HEADER_COST};
    MpwcMemberTally tally = {0};
    const guint earlier_runs = runs->len;
    uint64_t unpacked = MIN(whole->size, UINT32_MAX * MPWC_KIB) * RATIO_MOST;
    for (MpwcArchiveEntry entry;
         mpwc_members_next(members, &entry, &tally, &error) == MPWC_WALK_MEMBER;) {
        if (entry.repeats) {
            g_array_set_size(runs, earlier_runs);
            return;
        }
        const uint64_t cost = cost_of(&entry, unpacked), place = entry.member.place;
        unpacked -= MIN(unpacked, entry.member.size);
        if (run.cost + cost > most && entry.may_lead && place > run.begin) {
            run.end = place;
            g_array_append_val(runs, run);
            run = (MpwcArchiveRun){place, .members = {true, entry.number - 1, entry.member.resume}};
        }
        run.cost += cost;
    }
    run.end = whole->size;
    g_array_append_val(runs, run);
}
