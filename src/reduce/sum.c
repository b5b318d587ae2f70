#include "reduce/sum.h"

void mpwc_sum_clear(MpwcSum *sum)
{
    mpwc_buffer_clear(&sum->copies[0]);
    mpwc_buffer_clear(&sum->copies[1]);
    g_clear_pointer(&sum->other_tags, g_hash_table_unref);
    *sum = (MpwcSum){0};
}

/* Notes a tag of the open word, and returns whether it is new. Few words have more than one. */
static bool note_tag(MpwcSum *sum, uint64_t tag)
{
    if (sum->first_tag == 0) {
        sum->first_tag = tag;
        g_clear_pointer(&sum->other_tags, g_hash_table_unref);
        return true;
    }
    if (tag == sum->first_tag)
        return false;
    if (sum->other_tags == NULL)
        sum->other_tags = g_hash_table_new(NULL, NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the set holds numbers */
    return g_hash_table_add(sum->other_tags, GSIZE_TO_POINTER(tag));
}

/* Leaves in the batch the tags that are new, as the rule wants them. A tag that is kept is set
 * apart from its neighbours, and a repeat adds nothing to the record before it. */
static void apply_tag_rule(MpwcSum *sum, MpwcSorted *batch)
{
    bool after_tag = sum->open.count >= MPWC_DOCUMENT_TAG;
    for (size_t i = 0; i < batch->n; i++) {
        uint64_t *count = &batch->records[i].count;
        sum->first_tag &= -(uint64_t)batch->same[i];
        bool is_tag = *count >= MPWC_DOCUMENT_TAG;
        if (is_tag && !note_tag(sum, *count)) {
            sum->repeated_tags++;
            *count = 0;
        } else if (sum->rule == MPWC_TAGS_SETTLE) {
            *count = is_tag ? 1 : *count;
        } else {
            batch->same[i] &= !is_tag && !after_tag;
            after_tag = is_tag;
        }
    }
}

static void keep_open(MpwcSum *sum, MpwcRecord record)
{
    MpwcBuffer copy = sum->copies[1];
    copy.size = 0;
    mpwc_buffer_append_padded(&copy, record.word);
    sum->copies[1] = sum->copies[0];
    sum->copies[0] = copy;
    sum->open = (MpwcRecord){mpwc_buffer_bytes(&copy), record.count};
}

size_t mpwc_sum_add(MpwcSum *sum, MpwcSorted *batch, MpwcRecord totals[MPWC_RECORD_BATCH])
{
    MpwcRecord open = sum->open;
    if (batch->n == 0) {
        totals[0] = open;
        sum->open = (MpwcRecord){0};
        return open.word.size > 0;
    }
    batch->same[0] = open.word.size == 0 || mpwc_bytes_equal(open.word, batch->records[0].word);
    if (sum->rule != MPWC_TAGS_NONE)
        apply_tag_rule(sum, batch);
    batch->same[0] |= open.word.size == 0; /* there is nothing yet to set it apart from */

    /* First the running totals, in place; then those that end a word. */
    MpwcRecord *records = batch->records;
    const size_t last = batch->n - 1;
    uint64_t total = open.count;
    for (size_t i = 0; i <= last; i++) {
        if (G_UNLIKELY(__builtin_add_overflow(total & -(uint64_t)batch->same[i], records[i].count,
                                              &total)))
            sum->overflowed = records[i].word;
        records[i].count = total;
    }
    totals[0] = open;
    size_t n = !batch->same[0];
    for (size_t i = 0; i < last; i++) {
        totals[n] = records[i];
        n += !batch->same[i + 1];
    }
    keep_open(sum, records[last]);
    return n;
}
