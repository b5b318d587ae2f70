/* Claiming tasks from rank 0's queue, by mail. Nothing here waits. Remote atomics would do no
 * better: over TCP they too are served only when their target calls MPI. */
#pragma once

#include "comm/mail.h"
#include "plan/queue.h"

/* Set `mail`, and on rank 0 `queue`; zero the rest. */
typedef struct {
    MpwcMail *mail;
    MpwcQueue *queue;
    bool asked;
} MpwcClaims;

/* On every rank, first. Each is granted its first work unasked, before any gets its second. */
void mpwc_claims_open(MpwcClaims *claims, uint32_t ranks);

/* Answers the claims that have come. Rank 0 must keep calling it until every rank has finished. */
void mpwc_claims_serve(MpwcClaims *claims);

/* Makes a claim, unless one is unanswered. Do so a little before the work at hand runs out. */
void mpwc_claims_ask(MpwcClaims *claims);

/* If the answer has come, gives it, and replaces the buffer's bytes with its task. */
bool mpwc_claims_receive(MpwcClaims *claims, MpwcGrant *grant, MpwcBuffer *task);
