#include "plan/claims.h"

static void answer(const MpwcClaims *claims, uint32_t rank)
{
    g_auto(MpwcBuffer) message = {0};
    MpwcGrant grant = mpwc_queue_claim(claims->queue, rank, &message);
    mpwc_buffer_append(&message, &grant, sizeof grant);
    mpwc_mail_send(claims->mail, rank, MPWC_TAG_TASK, &message);
}

void mpwc_claims_open(MpwcClaims *claims, uint32_t ranks)
{
    claims->asked = true;
    for (uint32_t rank = 0; claims->queue != NULL && rank < ranks; rank++)
        answer(claims, rank);
}

void mpwc_claims_serve(MpwcClaims *claims)
{
    g_auto(MpwcBuffer) claim = {0};
    for (uint32_t from = MPWC_ANY_RANK;
         claims->queue != NULL && mpwc_mail_receive(claims->mail, &from, MPWC_TAG_CLAIM, &claim);
         from = MPWC_ANY_RANK)
        answer(claims, from);
}

void mpwc_claims_ask(MpwcClaims *claims)
{
    if (!claims->asked)
        mpwc_mail_signal(claims->mail, 0, MPWC_TAG_CLAIM);
    claims->asked = true;
}

bool mpwc_claims_receive(MpwcClaims *claims, MpwcGrant *grant, MpwcBuffer *task)
{
    if (!mpwc_mail_receive(claims->mail, &(uint32_t){0}, MPWC_TAG_TASK, task))
        return false;
    mpwc_buffer_pop(task, grant, sizeof *grant);
    claims->asked = false;
    return true;
}
