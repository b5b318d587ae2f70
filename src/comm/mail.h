/* Messages between ranks, or from a rank to itself. Nothing here waits. A message stays in its
 * sender's memory until it is received, so a sender can tell when it is getting ahead. */
#pragma once

#include "comm/transport.h"

typedef struct MpwcMail MpwcMail;

/* Borrows the transport. */
MpwcMail *mpwc_mail_new(MpwcTransport *transport);
/* Only once nothing is unreceived. */
void mpwc_mail_free(MpwcMail *mail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcMail, mpwc_mail_free)

/* Takes the buffer's bytes, under 2 GiB, without a copy, and leaves it empty. */
void mpwc_mail_send(MpwcMail *mail, uint32_t to, MpwcTag tag, MpwcBuffer *message);
/* Sends an empty message. */
void mpwc_mail_signal(MpwcMail *mail, uint32_t to, MpwcTag tag);

/* As MpwcTransport.receive. The message is padded. */
bool mpwc_mail_receive(MpwcMail *mail, uint32_t *from, MpwcTag tag, MpwcBuffer *message);

/* The memory that messages to this rank, or to any for MPWC_ANY_RANK, still hold. It is 0 only when
 * all of them have been received. */
size_t mpwc_mail_unreceived(MpwcMail *mail, uint32_t to);

/* After a failure: receives what is waiting, and drops it. */
void mpwc_mail_discard(MpwcMail *mail);
