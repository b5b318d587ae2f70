/* The parts of records that the command line names. */
#pragma once

#include "base/bytes.h"

/* All strings are as the user wrote them. */
typedef struct {
    GPtrArray *json_paths, *columns; /* those whose text is counted; either may be empty */
    const char *group;               /* the field, column or header that --by names, or NULL */
} MpwcFields;

static inline bool mpwc_fields_are_named(const MpwcFields *fields)
{
    return fields->json_paths->len + fields->columns->len > 0;
}
