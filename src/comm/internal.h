/* What the files of comm/ share. */
#pragma once

#include "comm/comm.h"

#include <mpi.h>

struct MpwcComm {
    uint32_t rank, size, node_size;
    bool launched, started;
    MPI_Comm world;
    MPI_Comm pulse; /* its collectives overlap those of `world` in no fixed order */
    int *scratch;   /* four for each rank */
};

/* Between two polls: yields at first, and sleeps ever longer once `since` is some time ago. */
void mpwc_comm_pause(int64_t since);
