/* The words of one document, as many as fit in a fixed size. */
#pragma once

#include "base/bytes.h"

typedef struct MpwcSeen MpwcSeen;

MpwcSeen *mpwc_seen_new(void);
void mpwc_seen_free(MpwcSeen *seen);

typedef enum {
    MPWC_SEEN_FIRST,
    MPWC_SEEN_AGAIN,
    MPWC_SEEN_NO_ROOM, /* then, and each time that the word comes in this document */
} MpwcSighting;

/* For a padded word. Documents are not 0, and do not mingle: each forgets the one before. */
MpwcSighting mpwc_seen_add(MpwcSeen *seen, MpwcBytes word, uint64_t document);
