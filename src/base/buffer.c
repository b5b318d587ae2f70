#include "base/buffer.h"

void mpwc_buffer_grow(MpwcBuffer *buffer, size_t extra)
{
    buffer->capacity = MAX(2 * buffer->capacity, buffer->size + extra + MPWC_PADDING);
    buffer->data = g_realloc(buffer->data, buffer->capacity);
}

void mpwc_buffer_clear(MpwcBuffer *buffer)
{
    g_free(buffer->data);
    *buffer = (MpwcBuffer){0};
}

void mpwc_buffer_append(MpwcBuffer *buffer, const void *data, size_t size)
{
    uint8_t *end = mpwc_buffer_reserve(buffer, size);
    if (size > 0)
        memcpy(end, data, size);
    buffer->size += size;
}

void mpwc_buffer_append_string(MpwcBuffer *buffer, const char *text)
{
    mpwc_buffer_append(buffer, text, strlen(text) + 1);
}

void mpwc_buffer_pop(MpwcBuffer *buffer, void *to, size_t size)
{
    g_assert(size <= buffer->size);
    buffer->size -= size;
    memcpy(to, buffer->data + buffer->size, size);
}

void mpwc_buffer_drop(MpwcBuffer *buffer, size_t n)
{
    buffer->size -= n;
    if (n > 0)
        memmove(buffer->data, buffer->data + n, buffer->size);
}
