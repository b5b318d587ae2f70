/* Divides an archive into runs of whole members, by one walk over its headers. */
#pragma once

#include "input/source.h"

typedef struct {
    uint64_t begin, end; /* these three as in MpwcPiece */
    MpwcMemberRun members;
    uint64_t cost; /* as in MpwcPlanned */
} MpwcArchiveRun;

/* Appends runs that tile the whole piece's file. Each costs at most `most`, or else has one member
 * to read. Where the walk fails, the rest is the last run, whose reader will report it. Appends
 * none if it fails at once, or if two members have one path, which only a single reader can see. */
void mpwc_archive_divide(const MpwcContainer *container, const MpwcPiece *whole,
                         MpwcMemberFilter filter, uint64_t most, GArray *runs);
