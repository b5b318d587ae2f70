/* Takes a team's lines to its writer, which gets them in the order of their segments. Each rank of
 * the team, the writer too, sends its own in that order. Nothing here waits. */
#pragma once

#include "comm/mail.h"
#include "shuffle/division.h"

/* Whole lines of one segment. */
typedef struct {
    MpwcBytes text;
    uint32_t segment;
    uint64_t n;
} MpwcRelayed;

/* Takes the buffer's n lines, and leaves it empty. */
void mpwc_relay_send(MpwcMail *mail, MpwcTeam team, MpwcBuffer *text, uint32_t segment, uint64_t n);
/* After a rank's last lines. */
void mpwc_relay_end(MpwcMail *mail, MpwcTeam team);

/* The writer's side. It holds one message from each rank. */
typedef struct MpwcCollector MpwcCollector;

/* Borrows the mail. */
MpwcCollector *mpwc_collector_new(MpwcMail *mail, MpwcTeam team, uint32_t segments);
void mpwc_collector_free(MpwcCollector *collector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcCollector, mpwc_collector_free)

/* If the next lines have come, gives them, good until the next call. */
bool mpwc_collector_next(MpwcCollector *collector, MpwcRelayed *lines);
/* Whether every rank has ended, and all its lines have been given. */
bool mpwc_collector_is_done(const MpwcCollector *collector);
