#include "input/bundle.h"

void mpwc_bundle_add(MpwcBuffer *bundle, const MpwcBlock *block)
{
    mpwc_buffer_append(bundle, block, sizeof *block);
    mpwc_buffer_append(bundle, block->text.data, block->text.size);
    mpwc_buffer_append(bundle, block->context.data, block->context.size);
    mpwc_buffer_append(bundle, block->start.path, strlen(block->start.path) + 1);
}

bool mpwc_bundle_next(MpwcBytes *bundle, MpwcBlock *block)
{
    if (bundle->size == 0)
        return false;
    memcpy(block, bundle->data, sizeof *block);
    block->text.data = bundle->data + sizeof *block;
    block->context.data = block->text.data + block->text.size;
    block->start.path = (const char *)block->context.data + block->context.size;
    *bundle = mpwc_bytes_after(*bundle, sizeof *block + block->text.size + block->context.size +
                                            strlen(block->start.path) + 1);
    return true;
}
