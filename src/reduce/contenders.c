#include "reduce/contenders.h"

#include "base/key.h"

/* A heap of 2 MiB. With a larger K, all words contend. */
#define TOP_MOST ((uint64_t)1 << 18)

void mpwc_contenders_clear(MpwcContenders *contenders)
{
    mpwc_buffer_clear(&contenders->group);
    g_clear_pointer(&contenders->best, g_free);
}

/* Puts a count in the heap's place `at`, or below it. */
static void sink(uint64_t *heap, size_t n, size_t at, uint64_t count)
{
    for (size_t child; (child = 2 * at + 1) < n; at = child) {
        child += child + 1 < n && heap[child + 1] < heap[child];
        if (count <= heap[child])
            break;
        heap[at] = heap[child];
    }
    heap[at] = count;
}

static bool contends(MpwcContenders *contenders, const MpwcRecord *record)
{
    uint64_t *best = contenders->best;
    if (!mpwc_key_is_in(record->word, mpwc_buffer_bytes(&contenders->group))) {
        contenders->n = contenders->group.size = 0;
        mpwc_buffer_append_padded(&contenders->group, mpwc_key_group(record->word));
    }
    if (contenders->n < contenders->top) {
        best[contenders->n++] = record->count;
        for (size_t at = contenders->n / 2; contenders->n == contenders->top && at-- > 0;)
            sink(best, contenders->n, at, best[at]);
        return true;
    }
    /* A tie goes to the earlier word. */
    if (record->count <= best[0])
        return false;
    sink(best, contenders->n, 0, record->count);
    return true;
}

static size_t sift(void *self, MpwcRecord *records, size_t n)
{
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        if (contends(self, &records[i]))
            records[kept++] = records[i];
    }
    return kept;
}

MpwcSieve mpwc_contenders_sieve(MpwcContenders *contenders)
{
    if (contenders->top == 0 || contenders->top > TOP_MOST)
        return (MpwcSieve){0};
    contenders->best = g_new(uint64_t, contenders->top);
    return (MpwcSieve){sift, contenders};
}
