#include "input/bundle.h"

void mpwc_bundle_add(MpwcBuffer *bundle, const MpwcBlock *block)
{
    mpwc_buffer_append(bundle, block, sizeof *block);
    mpwc_buffer_append(bundle, block->text.data, block->text.size);
    mpwc_buffer_append(bundle, block->context.data, block->context.size);
    mpwc_buffer_append_string(bundle, block->start.path);
}

bool mpwc_bundle_next(MpwcBytes *bundle, MpwcBlock *block)
{
    if (bundle->size == 0)
        return false;
    mpwc_bytes_take_copy(bundle, block, sizeof *block);
    block->text = mpwc_bytes_take(bundle, block->text.size);
    block->context = mpwc_bytes_take(bundle, block->context.size);
    block->start.path = mpwc_bytes_take_string(bundle);
    return true;
}
