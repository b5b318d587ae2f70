#include "count/refinery.h"

#include "base/key.h"
#include "words/utf8.h"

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
    MpwcBuffer *keys = &refinery->keys;
    keys->size = 0;
    for (size_t i = 0; i < n; i++) {
        const MpwcRecord origin = refinery->origins[records[i].count - 1];
        const size_t start = keys->size;
        if (refinery->repairs_groups)
            mpwc_utf8_repair(origin.word, keys);
        else
            mpwc_buffer_append_padded(keys, origin.word);
        mpwc_buffer_append_padded(keys, records[i].word);
        records[i] = (MpwcRecord){{NULL, keys->size - start}, origin.count};
    }
    /* Only now has the buffer stopped moving. */
    for (size_t i = 0, start = 0; i < n; start += records[i++].word.size)
        records[i].word.data = keys->data + start;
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
