/* A record's key: the bytes of its line before the count, by which parts and order go.
 *
 * Without --by, the key is the word. With it, the key is the group, a tab and the word. The group
 * has its tabs, CRs, LFs and backslashes as C escapes, so the first tab ends it. With that tab, no
 * group is the start of another, and so each group's keys are together in the order of bytes. */
#pragma once

#include "base/buffer.h"

/* The longest group, before it is escaped. Each of its words carries a copy. */
#define MPWC_GROUP_LIMIT (16 * MPWC_KIB)

/* What holds for all the keys of a job. */
typedef struct {
    bool grouped;
    bool lines; /* words are whole lines, and may hold tabs */
    bool utf8;  /* stored keys must be UTF-8 already, as their counts could not be added up */
} MpwcKeyShape;

/* The group of a padded key, with its tab. Of a key that was cut off before its tab, all. */
MPWC_INLINE MpwcBytes mpwc_key_group(MpwcBytes key)
{
    for (size_t at = 0; at < key.size; at += sizeof(MpwcLane)) {
        const MpwcLane tabs = (MpwcLane)(mpwc_lane_load(key.data + at) == '\t');
        if (mpwc_lane_any(tabs))
            return (MpwcBytes){key.data, MIN(at + mpwc_lane_first(tabs) + 1, key.size)};
    }
    return key;
}

MPWC_INLINE MpwcBytes mpwc_key_word(MpwcBytes key)
{
    return mpwc_bytes_after(key, mpwc_key_group(key).size);
}

/* Whether a key has this group, which ends in its tab. No key has one that is empty. */
MPWC_INLINE bool mpwc_key_is_in(MpwcBytes key, MpwcBytes group)
{
    return group.size > 0 && mpwc_bytes_have_prefix(key, (const char *)group.data, group.size);
}

/* Appends the name of a group that ends in its tab, as UTF-8: its escapes are undone, and a byte
 * that is not UTF-8 becomes \xNN, which keeps such groups apart. */
void mpwc_key_name_group(MpwcBytes group, MpwcBuffer *to);

/* Makes a key of padded halves, in padded room. */
MPWC_INLINE MpwcBytes mpwc_key_join(MpwcBytes group, MpwcBytes word, uint8_t *to)
{
    mpwc_copy_padded(to, group.data, group.size);
    mpwc_copy_padded(to + group.size, word.data, word.size);
    return (MpwcBytes){to, group.size + word.size};
}
