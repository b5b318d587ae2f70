/* Finding words and lines. The including kernel first defines:
 *
 *   Classifier, classifier(set)   a character set, ready for lookups
 *   classify(classifier, text)    a mask of which of 64 bytes are in the set
 *   write_offsets(to, mask, base) base plus the index of each set bit; may write 64 in all */
#pragma once

#include "kernel/kernel.h"

MPWC_INLINE uint64_t low_bits(size_t n)
{
    return n >= 64 ? UINT64_MAX : ((uint64_t)1 << n) - 1;
}

MPWC_INLINE uint64_t count_bits(uint64_t mask)
{
    return (uint64_t)__builtin_popcountll(mask);
}

static size_t scan(const uint8_t *text, size_t from, size_t to, const MpwcCharSet *delimiters,
                   uint32_t *edges, size_t n)
{
    const Classifier gaps = classifier(delimiters);
    uint64_t gap_before = n % 2 == 0;
    uint64_t changes[MPWC_SCAN_BYTES / 64];
    const size_t blocks = (to - from + 63) / 64;
    for (size_t b = 0; b < blocks; b++) {
        /* The hardware does not prefetch across pages, nor while the other loops run. */
        __builtin_prefetch(text + from + 64 * b + 4096, 0, 2);
        uint64_t gap = classify(gaps, text + from + 64 * b);
        changes[b] = gap ^ (gap << 1 | gap_before);
        gap_before = gap >> 63;
    }
    if (blocks > 0)
        changes[blocks - 1] &= low_bits(to - from - 64 * (blocks - 1));
    /* In a loop of its own, the stores' addresses do not wait for the text. */
    for (size_t b = 0; b < blocks; b++) {
        write_offsets(edges + n, changes[b], (uint32_t)(from + 64 * b));
        n += count_bits(changes[b]);
    }
    return n;
}

static const MpwcCharSet line_feed = {.has['\n'] = true, .columns['\n'] = 1};

static uint64_t number_lines(const MpwcBatch *words, size_t from, size_t to, uint64_t line,
                             uint64_t *lines)
{
    const Classifier ends = classifier(&mpwc_line_ends);
    struct {
        uint64_t ends, line;
    } blocks[MPWC_SCAN_BYTES / 64 + 1];
    for (size_t at = from; at <= to; at += 64) {
        uint64_t mask = classify(ends, words->text + at) & low_bits(to - at);
        blocks[(at - from) / 64].ends = mask;
        blocks[(at - from) / 64].line = line;
        line += count_bits(mask);
    }
    const MpwcExtent *extents = words->extents;
    for (size_t i = 0, n = words->n; i < n; i++) {
        size_t at = extents[i].end - from;
        lines[i] = blocks[at / 64].line + count_bits(blocks[at / 64].ends & low_bits(at % 64));
    }
    return line;
}

static uint64_t count_lines(MpwcBytes text, uint8_t before)
{
    const Classifier ends = classifier(&mpwc_line_ends), feeds = classifier(&line_feed);
    uint64_t lines = 0, return_before = before == '\r';
    for (size_t at = 0; at < text.size; at += 64) {
        uint64_t end = classify(ends, text.data + at), feed = classify(feeds, text.data + at);
        uint64_t returns = end & ~feed;
        uint64_t second_halves = feed & (returns << 1 | return_before);
        lines += count_bits(end & ~second_halves & low_bits(text.size - at));
        return_before = returns >> 63;
    }
    return lines;
}
