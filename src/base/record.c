#include "base/record.h"

#include "base/error.h"

#include <inttypes.h>

void mpwc_records_encode(MpwcBuffer *to, const MpwcRecord *records, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        uint8_t *end = mpwc_buffer_reserve(to, MPWC_HEADER_LONG + records[i].word.size);
        to->size = (size_t)(mpwc_record_encode(end, &records[i]) - to->data);
    }
}

bool mpwc_fail_overflow(MpwcBytes word, GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "the count of '%.*s' overflows: the most is %" PRIu64, (int)MIN(word.size, 60),
                     word.data, UINT64_MAX);
}
