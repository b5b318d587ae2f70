#include "reduce/sum.h"

#include <stdlib.h>

void mpwc_sum_clear(MpwcSum *sum)
{
    mpwc_buffer_clear(&sum->tags);
}

static int compare_tags(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

static bool emit_tags(MpwcSum *sum, MpwcBytes word, GError **error)
{
    uint64_t *tags = (uint64_t *)(void *)sum->tags.data;
    size_t n = sum->tags.size / sizeof *tags;
    sum->tags.size = 0;
    qsort(tags, n, sizeof *tags, compare_tags);
    for (size_t i = 0; i < n; i++) {
        if (i > 0 && tags[i] == tags[i - 1])
            continue;
        if (sum->rule == MPWC_TAGS_SETTLE)
            sum->total++;
        else if (!mpwc_emit_copy(&sum->out, word, tags[i], error))
            return false;
    }
    return true;
}

bool mpwc_sum_emit(MpwcSum *sum, MpwcBytes word, GError **error)
{
    if (sum->overflowed)
        return mpwc_fail_overflow(word, error);
    if (sum->tags.size > 0 && !emit_tags(sum, word, error))
        return false;
    uint64_t total = sum->total;
    sum->total = 0;
    return total == 0 || mpwc_emit_copy(&sum->out, word, total, error);
}
