/* Which file holds the bytes that are not UTF-8. Checking all text while counting would slow every
 * job, so only a job that turns out to have such words looks again. */
#pragma once

#include "context/context.h"
#include "summary/finding.h"

/* The files whose start this rank has read. Zeroed is ready. */
typedef struct {
    uint64_t count, last;
    MpwcBuffer entries; /* only the first few MiB of them */
} MpwcSuspects;

/* `file` is as in a finding. */
void mpwc_suspects_add(MpwcSuspects *suspects, uint64_t file, const char *path);
void mpwc_suspects_clear(MpwcSuspects *suspects);

/* Collective, once it is known that some rank's suspect is not UTF-8. Unless a rank has a finding
 * already, all read their suspects again until one is found or is the only one left. Pipes cannot
 * be read again. Gives up after two seconds, or a twentieth of the job's time if that is more. */
void mpwc_suspects_search(const MpwcSuspects *suspects, const MpwcContext *context,
                          MpwcFinding *finding);
