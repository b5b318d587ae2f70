#include "job/by.h"

#include "plan/roots.h"

bool mpwc_enter_group(const MpwcContext *context, const MpwcYield *yield, MpwcCombiner *combiner,
                      GError **error)
{
    const char *path = yield->block->start.path;
    g_auto(MpwcBuffer) directory = {0};
    MpwcBytes group = yield->chunk->group;
    switch (context->options->by) {
    case MPWC_GROUP_BY_NOTHING:
        return true;
    case MPWC_GROUP_BY_FILE:
        group = mpwc_bytes_of(path);
        break;
    case MPWC_GROUP_BY_DIRECTORY:
        mpwc_first_directory(path, yield->block->root, &directory);
        group = mpwc_buffer_bytes(&directory);
        break;
    case MPWC_GROUP_BY_FIELD:
        context->figures->tally.words_in_named_groups += group.size > 0 ? yield->words.n : 0;
        break;
    }
    return mpwc_combiner_enter(combiner, group, error) || mpwc_name_file(path, error);
}
