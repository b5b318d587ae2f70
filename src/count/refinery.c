#include "count/refinery.h"

#include "base/key.h"

void mpwc_refinery_clear(MpwcRefinery *refinery)
{
    mpwc_buffer_clear(&refinery->keys);
}

void mpwc_refinery_begin(MpwcRefinery *refinery, const MpwcRecord *records, size_t n)
{
    memcpy(refinery->tokens, records, n * sizeof *records);
    for (size_t i = 0; refinery->grouped && i < n; i++) {
        const MpwcBytes group = mpwc_key_group(records[i].word);
        refinery->origins[i] = (MpwcRecord){group, records[i].count};
        refinery->tokens[i] = (MpwcRecord){mpwc_bytes_after(records[i].word, group.size), i + 1};
    }
    mpwc_words_begin_refining(refinery->words, refinery->tokens, n);
    refinery->busy = true;
}

static void restore_groups(MpwcRefinery *refinery, MpwcRecord *records, size_t n)
{
    size_t bytes = 0;
    for (size_t i = 0; i < n; i++)
        bytes += refinery->origins[records[i].count - 1].word.size + records[i].word.size;
    uint8_t *to = mpwc_buffer_reserve(&refinery->keys, bytes);
    for (size_t i = 0; i < n; i++) {
        const MpwcRecord origin = refinery->origins[records[i].count - 1];
        records[i] = (MpwcRecord){mpwc_key_join(origin.word, records[i].word, to), origin.count};
        to += records[i].word.size;
    }
}

bool mpwc_refinery_next(MpwcRefinery *refinery, MpwcRecord records[MPWC_RECORD_BATCH], size_t *n,
                        GError **error)
{
    bool done = false;
    if (!mpwc_words_next_refined(refinery->words, records, n, &done, error))
        return false;
    refinery->busy = !done;
    if (refinery->grouped)
        restore_groups(refinery, records, *n);
    return true;
}
