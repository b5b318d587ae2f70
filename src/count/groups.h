/* --by, in the combiner. The groups that are met between two drains are numbered, and a word goes
 * into the table behind its group's label. So it stays in a narrow size class however long the
 * group's name is. On the way out, labels are spelt out into the keys of base/key.h. */
#pragma once

#include "base/record.h"
#include "base/text.h"

typedef struct MpwcGroups MpwcGroups;

/* If `repair`, the bytes of a name that are not UTF-8 become U+FFFD. */
MpwcGroups *mpwc_groups_new(bool repair);
void mpwc_groups_free(MpwcGroups *groups);

/* Names the group of the words to come, as it stands in the input. Fails past MPWC_GROUP_LIMIT. */
MPWC_CHECKED bool mpwc_groups_enter(MpwcGroups *groups, MpwcBytes name, GError **error);

/* Takes words off the front of the batch and labels them, until they make a batch that is worth
 * adding to a table, which it then says. Records are often too short for that. */
bool mpwc_groups_label(MpwcGroups *groups, MpwcBatch *words);
/* Gives the words that were labelled since the last call, good until more are. */
MpwcBatch mpwc_groups_take_labelled(MpwcGroups *groups);

/* Gives the first records of n their keys, and returns for how many: at least one, and all unless
 * the keys are long. They last until the next call. */
size_t mpwc_groups_spell(MpwcGroups *groups, const MpwcRecord *labelled, size_t n,
                         MpwcRecord *spelt);

/* The memory that the names take. */
size_t mpwc_groups_bytes(const MpwcGroups *groups);
/* Once no label is in use. A group must then be entered again. */
void mpwc_groups_forget(MpwcGroups *groups);
