#include "stream/stream.h"

void mpwc_stream_free(MpwcStream *stream)
{
    while (stream != NULL) {
        MpwcStream *below = stream->below;
        stream->close(stream);
        mpwc_buffer_clear(&stream->head);
        g_clear_error(&stream->deferred);
        g_free(stream);
        stream = below;
    }
}

static MpwcBytes read_block(MpwcStream *stream)
{
    /* Even an empty block points somewhere: arithmetic on NULL is undefined. */
    static const uint8_t nothing[MPWC_PADDING];
    MpwcBytes block = {nothing, 0};
    if (!stream->ended)
        stream->ended = !stream->read(stream, &block, &stream->deferred) || block.size == 0;
    return block;
}

bool mpwc_stream_next(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    *block = stream->peeked.size > 0 ? stream->peeked : read_block(stream);
    stream->peeked.size = 0;
    return block->size > 0 || mpwc_stream_is_sound(stream, error);
}

bool mpwc_stream_is_sound(MpwcStream *stream, GError **error)
{
    if (stream->deferred == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&stream->deferred));
    return false;
}

MpwcBytes mpwc_stream_peek(MpwcStream *stream, size_t size)
{
    if (stream->peeked.size == 0)
        stream->peeked = read_block(stream);
    if (stream->peeked.size >= size || stream->ended)
        return stream->peeked;
    if (stream->head.size == 0)
        mpwc_buffer_append(&stream->head, stream->peeked.data, stream->peeked.size);
    for (MpwcBytes block; stream->head.size < size && (block = read_block(stream)).size > 0;)
        mpwc_buffer_append(&stream->head, block.data, block.size);
    return stream->peeked = mpwc_buffer_bytes(&stream->head);
}

bool mpwc_fail_damaged(const char *format, const char *why, GError **error)
{
    static const char remedy[] = "get a whole copy, or count what is left with --keep-going";
    if (why == NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "the %s data is truncated; %s", format, remedy);
    return mpwc_fail(error, MPWC_ERROR_INPUT, "the %s data is damaged (%s); %s", format, why,
                     remedy);
}

bool mpwc_fail_no_memory(const char *format, GError **error)
{
    return mpwc_fail(
        error, MPWC_ERROR_FAILED,
        "memory ran out in unpacking the %s data; give the job more, or give a smaller --memory",
        format);
}
