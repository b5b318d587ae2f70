/* A file that a note can name: of all that qualify, on any rank, the first in the listing. */
#pragma once

#include "comm/comm.h"

/* Zeroed is ready. */
typedef struct {
    uint64_t file; /* as from mpwc_file_order() */
    char *path;    /* owned; NULL if there is no such file */
} MpwcFinding;

/* Whether `file` would take the finding's place. */
static inline bool mpwc_finding_yields_to(const MpwcFinding *finding, uint64_t file)
{
    return finding->path == NULL || file < finding->file;
}

/* Keeps this file, unless the finding has an earlier one. */
void mpwc_finding_offer(MpwcFinding *finding, uint64_t file, const char *path);

/* Collective. Leaves the earliest of all ranks' findings on rank 0. */
void mpwc_finding_gather(MpwcFinding *finding, MpwcComm *comm);
