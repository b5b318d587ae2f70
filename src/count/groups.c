#include "count/groups.h"

#include "base/key.h"
#include "count/label.h"
#include "kernel/kernel.h"
#include "words/utf8.h"

/* What a name takes beside its bytes: the allocator's share, and the arrays at their emptiest. */
#define NAME_OVERHEAD ((size_t)80)

/* Nearly every word is copied in one step of this size. */
#define SHORT_WORD ((size_t)32)

/* Keys are spelt out this many bytes at a time. */
#define SPELT_BYTES (64 * MPWC_KIB)

/* Its bytes follow it, escaped, with the tab, and with a lane of padding. */
typedef struct {
    MpwcBytes group;
    guint hash, number;
} Name;

struct MpwcGroups {
    bool repair;
    uint64_t seed;
    GHashTable *index; /* a set of Name */
    GPtrArray *names;  /* by number */
    size_t bytes;

    MpwcBuffer entered, repaired, escaped; /* the group of the words to come */
    uint8_t label[sizeof(MpwcLane)];
    size_t label_size; /* 0 if there is none */

    MpwcWordList labelled;
    MpwcBuffer text, keys;
};

static guint name_hash(gconstpointer name)
{
    return ((const Name *)name)->hash;
}

MpwcGroups *mpwc_groups_new(bool repair)
{
    MpwcGroups *groups = g_new0(MpwcGroups, 1);
    groups->repair = repair;
    groups->seed = g_random_int();
    groups->index = g_hash_table_new(name_hash, mpwc_bytes_key_equal);
    groups->names = g_ptr_array_new_with_free_func(g_free);
    return groups;
}

void mpwc_groups_free(MpwcGroups *groups)
{
    g_hash_table_unref(groups->index);
    g_ptr_array_unref(groups->names);
    mpwc_buffer_clear(&groups->entered);
    mpwc_buffer_clear(&groups->repaired);
    mpwc_buffer_clear(&groups->escaped);
    mpwc_buffer_clear(&groups->text);
    mpwc_buffer_clear(&groups->keys);
    g_free(groups);
}

static MpwcBytes escape(MpwcBytes name, MpwcBuffer *room)
{
    static const uint8_t letters[UINT8_MAX + 1] = {
        ['\t'] = 't', ['\r'] = 'r', ['\n'] = 'n', ['\\'] = '\\'};
    uint8_t *const start = mpwc_buffer_reserve(room, 2 * name.size + 1), *to = start;
    for (size_t i = 0; i < name.size; i++) {
        const uint8_t letter = letters[name.data[i]];
        if (letter != 0)
            *to++ = '\\';
        *to++ = letter != 0 ? letter : name.data[i];
    }
    *to++ = '\t';
    return (MpwcBytes){start, (size_t)(to - start)};
}

static guint number_of(MpwcGroups *groups, MpwcBytes group)
{
    const Name probe = {group, (guint)mpwc_word_hash(group, groups->seed), groups->names->len};
    Name *name = g_hash_table_lookup(groups->index, &probe);
    if (name == NULL) {
        const size_t size = sizeof *name + group.size + sizeof(MpwcLane);
        name = g_malloc0(size);
        *name = probe;
        name->group.data = memcpy(name + 1, group.data, group.size);
        g_hash_table_add(groups->index, name);
        g_ptr_array_add(groups->names, name);
        groups->bytes += size + NAME_OVERHEAD;
    }
    return name->number;
}

bool mpwc_groups_enter(MpwcGroups *groups, MpwcBytes name, GError **error)
{
    if (groups->label_size > 0 && name.size == groups->entered.size &&
        (name.size == 0 || memcmp(name.data, groups->entered.data, name.size) == 0))
        return true;
    MpwcBytes group = name;
    if (groups->repair && name.size <= MPWC_GROUP_LIMIT) {
        groups->repaired.size = 0;
        mpwc_utf8_repair(name, &groups->repaired);
        group = mpwc_buffer_bytes(&groups->repaired);
    }
    if (group.size > MPWC_GROUP_LIMIT)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "a group is longer than 16 KiB; give --by a field with short values");
    groups->entered.size = 0;
    mpwc_buffer_append(&groups->entered, name.data, name.size);
    groups->label_size =
        mpwc_label_write(number_of(groups, escape(group, &groups->escaped)), groups->label);
    return true;
}

bool mpwc_groups_label(MpwcGroups *groups, MpwcBatch *words)
{
    MpwcWordList *labelled = &groups->labelled;
    const MpwcBatch batch = *words;
    const MpwcLane label = mpwc_lane_load(groups->label);
    const size_t label_size = groups->label_size;
    const size_t most = MIN(batch.n, MPWC_BATCH_WORDS - labelled->n);
    MpwcExtent *extents = labelled->extents + labelled->n;
    size_t n = 0, size = groups->text.size;
    uint8_t *text = mpwc_buffer_reserve(&groups->text, MPWC_SCAN_BYTES) - size;
    for (; n < most && size < MPWC_SCAN_BYTES; n++) {
        const MpwcBytes word = mpwc_batch_word(&batch, n);
        const size_t start = size + label_size;
        mpwc_lane_store(text + size, label);
        memcpy(text + start, word.data, SHORT_WORD);
        if (G_UNLIKELY(word.size > SHORT_WORD)) {
            groups->text.size = start;
            text = mpwc_buffer_reserve(&groups->text, word.size + MPWC_SCAN_BYTES) - start;
            memcpy(text + start, word.data, word.size);
        }
        extents[n] = (MpwcExtent){(uint32_t)size, (uint32_t)(start + word.size)};
        size = start + word.size;
    }
    groups->text.size = size;
    if (batch.values != NULL) {
        memcpy(labelled->values + labelled->n, batch.values, n * sizeof *batch.values);
        words->values += n;
    }
    labelled->n += n;
    words->extents += n;
    words->n -= n;
    return labelled->n == MPWC_BATCH_WORDS || size >= MPWC_SCAN_BYTES;
}

MpwcBatch mpwc_groups_take_labelled(MpwcGroups *groups)
{
    MpwcWordList *labelled = &groups->labelled;
    const MpwcBatch batch = {groups->text.data, labelled->extents, labelled->values, labelled->n};
    labelled->n = groups->text.size = 0;
    return batch;
}

size_t mpwc_groups_spell(MpwcGroups *groups, const MpwcRecord *labelled, size_t n,
                         MpwcRecord *spelt)
{
    MpwcBytes names[MPWC_RECORD_BATCH];
    size_t some = 0, bytes = 0;
    for (; some < n && bytes < SPELT_BYTES; some++) {
        MpwcRecord record = labelled[some];
        names[some] = ((const Name *)groups->names->pdata[mpwc_label_take(&record.word)])->group;
        bytes += names[some].size + record.word.size;
        spelt[some] = record;
    }
    uint8_t *to = mpwc_buffer_reserve(&groups->keys, bytes);
    for (size_t i = 0; i < some; i++) {
        const MpwcBytes name = names[i], word = spelt[i].word;
        for (size_t at = 0; at < name.size; at += sizeof(MpwcLane))
            mpwc_lane_store(to + at, mpwc_lane_load(name.data + at));
        mpwc_copy_padded(to + name.size, word.data, word.size);
        spelt[i].word = (MpwcBytes){to, name.size + word.size};
        to += name.size + word.size;
    }
    return some;
}

size_t mpwc_groups_bytes(const MpwcGroups *groups)
{
    return groups->bytes;
}

void mpwc_groups_forget(MpwcGroups *groups)
{
    g_hash_table_remove_all(groups->index);
    g_ptr_array_set_size(groups->names, 0);
    groups->bytes = groups->label_size = 0;
}
