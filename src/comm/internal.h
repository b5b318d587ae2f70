/* What the files of comm/ share. */
#pragma once

#include "comm/comm.h"

#include <mpi.h>

struct MpwcComm {
    MpwcTransport transport; /* first, so that its functions can find the rest */
    GError *failure;
    MpwcLaunch launch;
    uint32_t rank, size, node_size;
    bool started;
    MPI_Comm world;
    MPI_Comm background; /* the transport's */
    int *offsets;        /* of the round in flight, for each rank */
};

/* Sleeps, and does not spin, if it takes long. */
void mpwc_mpi_wait(MPI_Request *request);

/* The one place where sizes become MPI's int. */
int mpwc_mpi_int(size_t size);
