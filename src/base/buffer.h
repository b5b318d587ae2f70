/* A growing run of padded bytes. A zeroed MpwcBuffer is empty and ready for use. */
#pragma once

#include "base/bytes.h"

typedef struct {
    uint8_t *data;
    size_t size;
    size_t capacity; /* padding included */
} MpwcBuffer;

/* The slow path of mpwc_buffer_reserve(). */
void mpwc_buffer_grow(MpwcBuffer *buffer, size_t extra);
/* Releases the memory and leaves the buffer empty. */
void mpwc_buffer_clear(MpwcBuffer *buffer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MpwcBuffer, mpwc_buffer_clear)

/* Returns the end of the bytes, with padded room for `extra` more. The data may move. */
MPWC_INLINE uint8_t *mpwc_buffer_reserve(MpwcBuffer *buffer, size_t extra)
{
    if (G_UNLIKELY(buffer->size + extra + MPWC_PADDING > buffer->capacity))
        mpwc_buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

/* Appends padded bytes, and returns their copy. */
MPWC_INLINE uint8_t *mpwc_buffer_append_padded(MpwcBuffer *buffer, MpwcBytes bytes)
{
    uint8_t *copy = mpwc_buffer_reserve(buffer, bytes.size);
    mpwc_copy_padded(copy, bytes.data, bytes.size);
    buffer->size += bytes.size;
    return copy;
}

MPWC_INLINE void mpwc_buffer_append_byte(MpwcBuffer *buffer, uint8_t byte)
{
    *mpwc_buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

/* For bytes that need not be padded. */
void mpwc_buffer_append(MpwcBuffer *buffer, const void *data, size_t size);
/* With its NUL: see mpwc_bytes_take_string(). */
void mpwc_buffer_append_string(MpwcBuffer *buffer, const char *text);
/* Moves the last `size` bytes to `to`. */
void mpwc_buffer_pop(MpwcBuffer *buffer, void *to, size_t size);
/* Removes the first n bytes. */
void mpwc_buffer_drop(MpwcBuffer *buffer, size_t n);

static inline MpwcBytes mpwc_buffer_bytes(const MpwcBuffer *buffer)
{
    return (MpwcBytes){buffer->data, buffer->size};
}
