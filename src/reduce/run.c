#include "reduce/run.h"

#include "base/error.h"
#include "base/io.h"

#include <errno.h>
#include <unistd.h>

struct MpwcRun {
    const char *directory;
    int fd;
    uint64_t bytes, records;
    size_t longest; /* word */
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

static MPWC_CHECKED bool flush(MpwcRun *run, GError **error)
{
    if (!mpwc_write_all(run->fd, mpwc_buffer_bytes(&run->unwritten)))
        return fail(run->directory, error);
    run->bytes += run->unwritten.size;
    run->unwritten.size = 0;
    return true;
}

bool mpwc_run_append(MpwcRun *run, const MpwcRecord *records, size_t n, GError **error)
{
    for (size_t i = 0; i < n; i++)
        run->longest = MAX(run->longest, records[i].word.size);
    mpwc_records_encode(&run->unwritten, records, n);
    run->records += n;
    return run->unwritten.size < MPWC_RUN_BUFFER || flush(run, error);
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

size_t mpwc_run_reader_bytes(const MpwcRun *run)
{
    return MAX(MPWC_RUN_BUFFER, MPWC_HEADER_LONG + run->longest);
}

void mpwc_run_reader_init(MpwcRunReader *reader, const MpwcRun *run)
{
    uint8_t *buffer = g_malloc(mpwc_run_reader_bytes(run) + MPWC_PADDING);
    *reader = (MpwcRunReader){.rest.data = buffer, .run = run, .buffer = buffer};
}

void mpwc_run_reader_clear(MpwcRunReader *reader)
{
    g_clear_pointer(&reader->buffer, g_free);
}

static bool fail_damaged(const MpwcRun *run, GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: counts that were spilled here came back damaged; give another --temp-dir",
                     run->directory);
}

bool mpwc_run_reader_fill(MpwcRunReader *reader, bool *ended, GError **error)
{
    const MpwcRun *run = reader->run;
    const size_t kept = reader->rest.size;
    *ended = reader->offset == run->bytes;
    if (*ended)
        return (kept == 0 && reader->records == run->records) || fail_damaged(run, error);
    memmove(reader->buffer, reader->rest.data, kept);
    size_t wanted = MIN(mpwc_run_reader_bytes(run) - kept, run->bytes - reader->offset);
    ssize_t got =
        TEMP_FAILURE_RETRY(pread(run->fd, reader->buffer + kept, wanted, (off_t)reader->offset));
    if (got <= 0)
        return got < 0 ? fail(run->directory, error) : fail_damaged(run, error);
    reader->offset += (uint64_t)got;
    reader->rest = (MpwcBytes){reader->buffer, kept + (size_t)got};
    return true;
}
