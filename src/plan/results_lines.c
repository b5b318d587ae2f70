/* Checks the lines that were read of each result against its manifest. */
#include "plan/results_internal.h"

#include <inttypes.h>

typedef struct {
    uint64_t file, member, lines;
} Entry;

void mpwc_results_tally(MpwcBuffer *tally, const MpwcPosition *part, uint64_t lines)
{
    Entry entry = {part->file, part->member, lines};
    Entry *last = tally->size > 0 ? (Entry *)(void *)(tally->data + tally->size) - 1 : NULL;
    if (last != NULL && last->file == entry.file && last->member == entry.member)
        last->lines += lines;
    else
        mpwc_buffer_append(tally, &entry, sizeof entry);
}

/* Sets *result as in MpwcFile. */
static MPWC_CHECKED bool find_result(const MpwcListing *listing, Entry entry, uint32_t *result,
                                     GError **error)
{
    const MpwcFile *file = mpwc_listing_file(listing, entry.file);
    GArray *members = listing->results->members;
    const Member member = {(guint)entry.file, (uint32_t)entry.member};
    guint at;
    if (entry.member == 0) {
        *result = file->result;
        return true;
    }
    if (g_array_binary_search(members, &member, compare_members, &at)) {
        *result = g_array_index(members, Member, at).result;
        return true;
    }
    g_autofree char *path = mpwc_file_path(file);
    mpwc_fail(error, MPWC_ERROR_FAILED,
              "--merge must read an archive twice, to see that its results are whole; save it to "
              "a file whose name ends in .tar, .tar.gz or the like");
    return mpwc_name_file(path, error);
}

bool mpwc_results_check_lines(const MpwcListing *listing, MpwcBytes tallies, MpwcSkipped *skipped,
                              GError **error)
{
    const guint n = listing->results->known->len;
    g_autofree uint64_t *lines = g_new0(uint64_t, n + 1);
    while (tallies.size > 0) {
        Entry entry;
        uint32_t result = 0;
        mpwc_bytes_take_copy(&tallies, &entry, sizeof entry);
        if (!find_result(listing, entry, &result, error))
            return false;
        lines[result] += entry.lines;
    }
    for (guint i = 0; i < n; i++) {
        const Result *result = result_at(listing, i);
        const uint64_t times = times_listed(result);
        if (lines[i + 1] == result->manifest.lines * times)
            continue;
        mpwc_fail(error, MPWC_ERROR_INPUT,
                  "%s: its parts hold %" PRIu64 " lines, where %" PRIu64
                  " were written; restore them, or name them as INPUTs to have them taken as they "
                  "are",
                  result->path, lines[i + 1] / times, result->manifest.lines);
        if (!mpwc_skipped_absorb(skipped, error))
            return false;
    }
    return true;
}
