/* Several ranks in one process, for code that would otherwise need mpirun. Calls complete late, at
 * random, and move their data only then: so a buffer that is reused too early shows. */
#pragma once

#include "comm/mail.h"

typedef struct Cluster Cluster;

Cluster *cluster_new(uint32_t ranks, GRand *random);
/* Checks that no message or collective call is left unfinished. */
void cluster_free(Cluster *cluster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cluster, cluster_free)

MpwcTransport *cluster_transport(Cluster *cluster, uint32_t rank);
MpwcMail *cluster_mail(Cluster *cluster, uint32_t rank);
