/* A sorted run of records, spilled to a file without a name: it cannot outlive the process. */
#pragma once

#include "base/record.h"

typedef struct MpwcRun MpwcRun;

/* Borrows the directory's name. */
MpwcRun *mpwc_run_new(const char *directory, GError **error);
void mpwc_run_free(MpwcRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcRun, mpwc_run_free)

/* Writing: give the sink its records, then seal the run. */
MpwcRecordSink mpwc_run_sink(MpwcRun *run);
bool mpwc_run_seal(MpwcRun *run, GError **error);

uint64_t mpwc_run_bytes(const MpwcRun *run);
uint64_t mpwc_run_records(const MpwcRun *run);

/* Each reader or writer holds this much, or one record if that is larger. */
#define MPWC_RUN_BUFFER (128 * MPWC_KIB)

/* Reading, any number of times. Set `run`, and zero the rest. */
typedef struct {
    const MpwcRun *run;
    uint64_t offset;
    MpwcBuffer buffer;
    MpwcBytes rest;
} MpwcRunReader;

void mpwc_run_reader_clear(MpwcRunReader *reader);

/* Gives up to *n more records, which last until the next call. Sets *n to 0 at the end. */
bool mpwc_run_read(MpwcRunReader *reader, MpwcRecord *records, size_t *n, GError **error);
