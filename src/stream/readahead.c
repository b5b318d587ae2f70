#include "stream/readahead.h"

#include <aio.h>
#include <errno.h>

struct MpwcReadahead {
    struct aiocb request;
    bool under_way;
    uint64_t position, end;
    size_t step;
    MpwcBuffer buffers[2];
    size_t filling;
};

MpwcReadahead *mpwc_readahead_new(int fd, uint64_t begin, uint64_t end, size_t step)
{
    MpwcReadahead *ahead = g_new(MpwcReadahead, 1);
    *ahead = (MpwcReadahead){{.aio_fildes = fd, .aio_sigevent.sigev_notify = SIGEV_NONE},
                             .position = begin,
                             .end = end,
                             .step = step};
    return ahead;
}

static bool start(MpwcReadahead *ahead)
{
    struct aiocb *request = &ahead->request;
    request->aio_offset = (off_t)ahead->position;
    request->aio_nbytes = MIN(ahead->step, ahead->end - ahead->position);
    request->aio_buf = mpwc_buffer_reserve(&ahead->buffers[ahead->filling], request->aio_nbytes);
    return ahead->under_way = aio_read(request) == 0;
}

/* Returns as read() does. */
static ssize_t finish(MpwcReadahead *ahead)
{
    int status;
    while ((status = aio_error(&ahead->request)) == EINPROGRESS)
        aio_suspend(&(const struct aiocb *){&ahead->request}, 1, NULL);
    ssize_t got = aio_return(&ahead->request);
    ahead->under_way = false;
    errno = status;
    return got;
}

void mpwc_readahead_free(MpwcReadahead *ahead)
{
    if (ahead->under_way)
        finish(ahead);
    mpwc_buffer_clear(&ahead->buffers[0]);
    mpwc_buffer_clear(&ahead->buffers[1]);
    g_free(ahead);
}

bool mpwc_readahead_next(MpwcReadahead *ahead, MpwcBytes *bytes)
{
    bytes->size = 0;
    if (ahead->position == ahead->end)
        return true;
    ssize_t got;
    do
        got = ahead->under_way || start(ahead) ? finish(ahead) : -1;
    while (got < 0 && errno == EINTR);
    if (got < 0)
        return false;
    *bytes = (MpwcBytes){ahead->buffers[ahead->filling].data, (size_t)got};
    ahead->position += (size_t)got;
    ahead->filling ^= 1;
    /* If it does not start, the next call tries again, and tells. */
    if (got > 0 && ahead->position < ahead->end)
        start(ahead);
    return true;
}
