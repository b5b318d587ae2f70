#include "count/rekey.h"

#include "base/key.h"
#include "words/utf8.h"

void mpwc_rekeyer_clear(MpwcRekeyer *rekeyer)
{
    mpwc_buffer_clear(&rekeyer->keys);
}

void mpwc_rekeyer_begin(MpwcRekeyer *rekeyer, const MpwcRecord *records, size_t n)
{
    memcpy(rekeyer->tokens, records, n * sizeof *records);
    for (size_t i = 0; rekeyer->grouped && i < n; i++) {
        const MpwcBytes group = mpwc_key_group(records[i].word);
        rekeyer->origins[i] = (MpwcRecord){group, records[i].count};
        rekeyer->tokens[i] = (MpwcRecord){mpwc_bytes_after(records[i].word, group.size), i + 1};
    }
    mpwc_deferred_begin(rekeyer->deferred, rekeyer->tokens, n);
    rekeyer->busy = true;
}

static void restore_groups(MpwcRekeyer *rekeyer, MpwcRecord *records, size_t n)
{
    MpwcBuffer *keys = &rekeyer->keys;
    keys->size = 0;
    for (size_t i = 0; i < n; i++) {
        const MpwcRecord origin = rekeyer->origins[records[i].count - 1];
        const size_t start = keys->size;
        if (rekeyer->repairs_groups)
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

bool mpwc_rekeyer_next(MpwcRekeyer *rekeyer, MpwcRecord records[MPWC_RECORD_BATCH], size_t *n,
                       GError **error)
{
    bool done = false;
    if (!mpwc_deferred_next(rekeyer->deferred, records, n, &done, error))
        return false;
    rekeyer->busy = !done;
    if (rekeyer->grouped)
        restore_groups(rekeyer, records, *n);
    return true;
}
