#include "pattern/filter.h"

#include "pattern/subject.h"

const USet *mpwc_filter_class(const MpwcNode *root)
{
    const MpwcNode *node = mpwc_node_unwrap(root);
    if (node->kind != MPWC_NODE_REPEAT)
        return node->set;
    const USet *set = mpwc_node_unwrap(node->first)->set;
    if (set == NULL || node->min > 1 || node->max == 0)
        return NULL;
    /* An empty match before a UTF-16 pair is for the matcher to judge. */
    bool may_split = mpwc_node_can_split(node) && !uset_containsRange(set, 0x10000, 0x10FFFF);
    return node->min == 0 && (node->greed == MPWC_LAZY || may_split) ? NULL : set;
}

/* Appends the characters that are not in the set. */
static void sift(const USet *set, MpwcBytes text, MpwcBuffer *to)
{
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        if (!uset_contains(set, mpwc_subject_next(text, &at)))
            mpwc_buffer_append_padded(to, (MpwcBytes){text.data + start, at - start});
    }
}

/* The kernel finds the runs between delimiters, which must be ASCII. For a set of ASCII they are
 * its members, and the runs are kept. For another set they are the rest of ASCII, and the runs
 * are sifted. */
void mpwc_filter_set(const MpwcKernel *kernel, const USet *set, MpwcBytes text, MpwcBuffer *to)
{
    bool is_ascii = !mpwc_set_has_any(set, 0x80, 0x10FFFF);
    MpwcCharSet delimiters = {0};
    for (uint8_t c = 0; c < 0x80; c++) {
        if ((bool)uset_contains(set, c) == is_ascii)
            mpwc_char_set_add(&delimiters, c);
    }
    g_autofree uint32_t *edges = g_new(uint32_t, MPWC_SCAN_EDGES);
    size_t done = 0;
    for (size_t from = 0, end, n = 0; from < text.size; from = end) {
        end = MIN(from + MPWC_SCAN_BYTES, text.size);
        n = kernel->scan(text.data, from, end, &delimiters, edges, n);
        if (end == text.size && n % 2 == 1)
            edges[n++] = (uint32_t)end;
        for (size_t i = 0; i + 1 < n; i += 2) {
            MpwcBytes run = {text.data + edges[i], edges[i + 1] - edges[i]};
            mpwc_buffer_append_padded(
                to, is_ascii ? run : (MpwcBytes){text.data + done, edges[i] - done});
            if (!is_ascii && (run.size > 1 || run.data[0] >= 0x80))
                sift(set, run, to);
            done = edges[i + 1];
        }
        if (n % 2 == 1)
            edges[0] = edges[n - 1];
        n %= 2;
    }
    mpwc_buffer_append(to, text.data + done, is_ascii ? 0 : text.size - done);
}

/* Looks for the first and the last byte together, a lane at a time. Literals are short and their
 * matches close, which is where memmem() is slowest. */
size_t mpwc_find_literal(MpwcBytes literal, MpwcBytes text)
{
    size_t last = literal.size - 1;
    for (size_t at = 0; at + last < text.size;) {
        MpwcLane hits = (MpwcLane)((mpwc_lane_load(text.data + at) == literal.data[0]) &
                                   (mpwc_lane_load(text.data + at + last) == literal.data[last]));
        if (!mpwc_lane_any(hits)) {
            at += sizeof hits;
            continue;
        }
        at += mpwc_lane_first(hits);
        if (at + last < text.size && (last < 2 || memcmp(text.data + at, literal.data, last) == 0))
            return at;
        at++;
    }
    return text.size;
}

void mpwc_filter_literal(MpwcBytes literal, MpwcBytes text, MpwcBuffer *to)
{
    while (text.size > 0) {
        size_t kept = mpwc_find_literal(literal, text);
        mpwc_buffer_append_padded(to, (MpwcBytes){text.data, kept});
        text = mpwc_bytes_after(text, MIN(kept + literal.size, text.size));
    }
}
