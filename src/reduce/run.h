/* A sorted run of records, spilled to a file without a name: it cannot outlive the process. */
#pragma once

#include "base/record.h"

typedef struct MpwcRun MpwcRun;

/* Borrows the directory's name. */
MPWC_CHECKED MpwcRun *mpwc_run_new(const char *directory, GError **error);
void mpwc_run_free(MpwcRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcRun, mpwc_run_free)

/* Writing: append the records, then seal the run. */
MPWC_CHECKED bool mpwc_run_append(MpwcRun *run, const MpwcRecord *records, size_t n,
                                  GError **error);
MPWC_CHECKED bool mpwc_run_seal(MpwcRun *run, GError **error);

uint64_t mpwc_run_bytes(const MpwcRun *run);
uint64_t mpwc_run_records(const MpwcRun *run);

/* A reader or writer holds about this much, or the run's longest record if that is larger. */
#define MPWC_RUN_BUFFER (128 * MPWC_KIB)
size_t mpwc_run_reader_bytes(const MpwcRun *run);

/* Reading a sealed run, any number of times. */
typedef struct {
    MpwcBytes rest;   /* of the buffer */
    uint64_t records; /* taken */
    const MpwcRun *run;
    uint64_t offset;
    uint8_t *buffer;
} MpwcRunReader;

void mpwc_run_reader_init(MpwcRunReader *reader, const MpwcRun *run);
void mpwc_run_reader_clear(MpwcRunReader *reader);

/* Takes a record, which lasts until the next fill. False if the buffer has no whole one. */
MPWC_INLINE bool mpwc_run_reader_next(MpwcRunReader *reader, MpwcRecord *record)
{
    /* Bytes that were lost read as zeros, and so as a record without a word. */
    MpwcBytes rest = reader->rest;
    if (!mpwc_record_next(&rest, record) || record->word.size == 0)
        return false;
    reader->rest = rest;
    reader->records++;
    return true;
}

/* Reads on when the buffer has no whole record, or sets *ended. Fails if the file does not give
 * back as many bytes and records as were written. */
MPWC_CHECKED bool mpwc_run_reader_fill(MpwcRunReader *reader, bool *ended, GError **error);
