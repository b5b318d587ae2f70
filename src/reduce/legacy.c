#include "reduce/legacy.h"

static bool spill(void *self, GError **error)
{
    for (bool done = false; !done;) {
        if (!mpwc_sorter_spill(self, &done, error))
            return false;
    }
    return true;
}

static double fullness(const void *self)
{
    return mpwc_sorter_fullness(self);
}

static bool add(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    mpwc_sorter_add(self, records, n);
    return fullness(self) < 1 || spill(self, error);
}

MpwcInbox mpwc_sorter_inbox(MpwcSorter *sorter)
{
    return (MpwcInbox){{add, sorter}, fullness, spill};
}

bool mpwc_sorter_read(MpwcSorter *sorter, MpwcRecordSink sink, GError **error)
{
    mpwc_sorter_rewind(sorter, false);
    for (bool done = false; !done;) {
        MpwcRecord records[MPWC_RECORD_BATCH];
        size_t n;
        if (!mpwc_sorter_next(sorter, records, &n, &done, error) ||
            (n > 0 && !sink.take(sink.self, records, n, error)))
            return false;
    }
    return true;
}
