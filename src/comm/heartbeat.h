/* Keeps ranks in touch during a phase, without making them wait for each other.
 *
 * A beat is a small non-blocking sum of every rank's status. All ranks hear the same beats, and so
 * decide alike when to shuffle, that one of them has failed, and that the phase is over. */
#pragma once

#include "comm/mail.h"

/* A rank's own holds 0 or 1 in all but the last three; a beat holds the sums. */
typedef struct {
    uint64_t busy;     /* has work left in this phase; once 0, it stays 0 */
    uint64_t failed;   /* likewise, once 1 */
    uint64_t holding;  /* has records in its outboxes, */
    uint64_t crowded;  /* and so many that it wants a round now */
    uint64_t spilling; /* cannot take part in a round */
    uint64_t votes;    /* for a collective call in mid-phase, such as to choose splitters */
    uint64_t done, work;
} MpwcStatus;

/* Set the first two members, and zero the rest. */
typedef struct {
    MpwcTransport *transport;
    MpwcMail *mail;
    MpwcStatus heard; /* the last beat */
    bool over;        /* no rank has anything left to do, or to receive */

    MpwcStatus posted;
    void *request;
} MpwcHeartbeat;

/* Starts a beat with this status unless one is under way, and says whether a beat has arrived. Call
 * it until `over`. Once `heard.failed` is set, send no more mail: what is left is dropped here. */
bool mpwc_heartbeat_poll(MpwcHeartbeat *heartbeat, MpwcStatus status);
