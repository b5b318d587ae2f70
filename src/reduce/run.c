#include "reduce/run.h"

#include "base/error.h"
#include "base/io.h"

#include <errno.h>
#include <unistd.h>

struct MpwcRun {
    const char *directory;
    int fd;
    uint64_t bytes, records;
    MpwcBuffer unwritten;
};

static bool fail(const char *directory, GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: cannot spill counts here: %s; give another --temp-dir or more --memory",
                     directory, g_strerror(errno));
}

MpwcRun *mpwc_run_new(const char *directory, GError **error)
{
    int fd = mpwc_open_unnamed(directory);
    if (fd < 0) {
        fail(directory, error);
        return NULL;
    }
    MpwcRun *run = g_new(MpwcRun, 1);
    *run = (MpwcRun){.directory = directory, .fd = fd};
    return run;
}

void mpwc_run_free(MpwcRun *run)
{
    close(run->fd);
    mpwc_buffer_clear(&run->unwritten);
    g_free(run);
}

static bool flush(MpwcRun *run, GError **error)
{
    if (!mpwc_write_all(run->fd, mpwc_buffer_bytes(&run->unwritten)))
        return fail(run->directory, error);
    run->bytes += run->unwritten.size;
    run->unwritten.size = 0;
    return true;
}

static bool write_records(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    MpwcRun *run = self;
    mpwc_records_encode(&run->unwritten, records, n);
    run->records += n;
    return run->unwritten.size < MPWC_RUN_BUFFER || flush(run, error);
}

MpwcRecordSink mpwc_run_sink(MpwcRun *run)
{
    return (MpwcRecordSink){write_records, run};
}

bool mpwc_run_seal(MpwcRun *run, GError **error)
{
    bool flushed = flush(run, error);
    mpwc_buffer_clear(&run->unwritten);
    return flushed;
}

uint64_t mpwc_run_bytes(const MpwcRun *run)
{
    return run->bytes;
}

uint64_t mpwc_run_records(const MpwcRun *run)
{
    return run->records;
}

void mpwc_run_reader_clear(MpwcRunReader *reader)
{
    mpwc_buffer_clear(&reader->buffer);
}

static bool refill(MpwcRunReader *reader, GError **error)
{
    MpwcBuffer *buffer = &reader->buffer;
    mpwc_buffer_drop(buffer, buffer->size - reader->rest.size);
    size_t wanted = buffer->size < MPWC_RUN_BUFFER ? MPWC_RUN_BUFFER - buffer->size : buffer->size;
    errno = EIO; /* for a file that has lost its end */
    ssize_t got =
        pread(reader->run->fd, mpwc_buffer_reserve(buffer, wanted), wanted, (off_t)reader->offset);
    if (got <= 0)
        return fail(reader->run->directory, error);
    reader->offset += (uint64_t)got;
    buffer->size += (size_t)got;
    reader->rest = mpwc_buffer_bytes(buffer);
    return true;
}

bool mpwc_run_read(MpwcRunReader *reader, MpwcRecord *records, size_t *n, GError **error)
{
    size_t found = 0;
    for (;;) {
        while (found < *n && mpwc_record_next(&reader->rest, &records[found]))
            found++;
        if (found > 0 || reader->offset == reader->run->bytes)
            break;
        if (!refill(reader, error))
            return false;
    }
    *n = found;
    return true;
}
