/* Which of the named fields any record has had. A name that none has is likely a slip, and would
 * make the count short. Formats with a schema or a header need none of this. */
#pragma once

#include "base/buffer.h"
#include "base/fields.h"
#include "input/block.h"

/* A message that lists the fields of a record stops after about this many bytes. */
#define MPWC_LISTED_BYTES 1000

/* A bit for each field. */
typedef uint64_t MpwcFieldSet;

#define MPWC_GROUP_FIELD ((MpwcFieldSet)1 << 63)

/* Past 63 fields, some share a bit. */
static inline MpwcFieldSet mpwc_text_field(size_t index)
{
    return (MpwcFieldSet)1 << index % 63;
}

/* Zeroed is ready. */
typedef struct {
    MpwcFieldSet found;
    uint64_t first[3]; /* the place of the block with the earliest record so far */
    char *hint;        /* what that record has, for the user; NULL until there is one */
} MpwcCoverage;

void mpwc_coverage_clear(MpwcCoverage *coverage);

/* Whether the first record of this block would be the earliest. */
bool mpwc_coverage_wants_hint(const MpwcCoverage *coverage, const MpwcPosition *block);
/* Takes the hint. */
void mpwc_coverage_set_hint(MpwcCoverage *coverage, const MpwcPosition *block, char *hint);

/* Appends what mpwc_coverage_check() needs from each rank. */
void mpwc_coverage_pack(const MpwcCoverage *coverage, MpwcBuffer *packed);

/* If there were records, demands that each field was in one of them: see base/demand.h. */
MPWC_CHECKED bool mpwc_coverage_check(MpwcBytes packed, const MpwcFields *fields, GError **error);
