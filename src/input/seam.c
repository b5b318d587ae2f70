#include "input/seam.h"

#include <stdlib.h>

MpwcStreamSum mpwc_stream_sum_join(MpwcStreamSum before, MpwcStreamSum after)
{
    /* Each block rotates the checksum left by one, then XORs its own in. */
    unsigned turn = after.blocks % 32;
    uint32_t turned = before.value << turn | before.value >> (32 - turn) % 32;
    return (MpwcStreamSum){before.blocks + after.blocks, turned ^ after.value};
}

static int compare_seams(const void *left, const void *right)
{
    const MpwcSeam *a = left, *b = right;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

bool mpwc_seams_check(MpwcBuffer *seams, uint64_t *bad_file)
{
    MpwcSeam *seam = (MpwcSeam *)(void *)seams->data;
    size_t n = seams->size / sizeof *seam;
    if (n > 0)
        qsort(seam, n, sizeof *seam, compare_seams);
    MpwcStreamSum sum = {0};
    uint64_t expected = 0;
    for (; n > 0; n--, seam++) {
        bool last = n == 1 || seam[1].file != seam->file;
        *bad_file = seam->file;
        if (seam->first != expected || last != (seam->next == MPWC_SEAM_END) ||
            (seam->closes && mpwc_stream_sum_join(sum, seam->head).value != seam->stored))
            return false;
        sum = seam->closes ? seam->tail : mpwc_stream_sum_join(sum, seam->tail);
        expected = last ? 0 : seam->next;
    }
    return true;
}
