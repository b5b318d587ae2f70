#include "plan/sharing.h"

#include "input/bundle.h"

void mpwc_sharing_clear(MpwcSharing *sharing)
{
    g_clear_pointer(&sharing->helpers, g_array_unref);
    mpwc_buffer_clear(&sharing->outgoing);
    mpwc_buffer_clear(&sharing->incoming);
}

static uint32_t helper_count(const MpwcSharing *sharing)
{
    return sharing->helpers != NULL ? sharing->helpers->len : 0;
}

static void dismiss_all(MpwcSharing *sharing)
{
    for (uint32_t i = 0; i < helper_count(sharing); i++)
        mpwc_mail_signal(sharing->mail, g_array_index(sharing->helpers, uint32_t, i),
                         MPWC_TAG_TEXT);
    g_clear_pointer(&sharing->helpers, g_array_unref);
}

void mpwc_sharing_serve(MpwcSharing *sharing)
{
    g_auto(MpwcBuffer) offer = {0};
    for (uint32_t from = MPWC_ANY_RANK;
         mpwc_mail_receive(sharing->mail, &from, MPWC_TAG_OFFER, &offer); from = MPWC_ANY_RANK) {
        if (sharing->helpers == NULL)
            sharing->helpers = g_array_new(FALSE, FALSE, sizeof from);
        g_array_append_val(sharing->helpers, from);
    }
    if (sharing->closed)
        dismiss_all(sharing);
}

void mpwc_sharing_close(MpwcSharing *sharing)
{
    sharing->closed = true;
    dismiss_all(sharing);
}

/* The first with room. Each helper's table gets the same common words, so the fewer the better. */
static uint32_t choose_helper(const MpwcSharing *sharing)
{
    const uint32_t n = helper_count(sharing);
    uint32_t chosen = MPWC_ANY_RANK;
    size_t total = 0;
    for (uint32_t i = n; i-- > 0;) {
        uint32_t helper = g_array_index(sharing->helpers, uint32_t, i);
        size_t unreceived = mpwc_mail_unreceived(sharing->mail, helper);
        total += unreceived;
        if (unreceived <= MIN(sharing->window, sharing->budget / n))
            chosen = helper;
    }
    return total <= sharing->budget ? chosen : MPWC_ANY_RANK;
}

bool mpwc_sharing_give(MpwcSharing *sharing, const MpwcBlock *block)
{
    uint32_t helper = choose_helper(sharing);
    if (helper == MPWC_ANY_RANK)
        return false;
    mpwc_bundle_add(&sharing->outgoing, block);
    mpwc_mail_send(sharing->mail, helper, MPWC_TAG_TEXT, &sharing->outgoing);
    return true;
}

void mpwc_sharing_offer(MpwcSharing *sharing, uint32_t reader)
{
    mpwc_mail_signal(sharing->mail, reader, MPWC_TAG_OFFER);
}

bool mpwc_sharing_receive(MpwcSharing *sharing, uint32_t reader, MpwcBlock *block)
{
    if (!mpwc_mail_receive(sharing->mail, &reader, MPWC_TAG_TEXT, &sharing->incoming))
        return false;
    MpwcBytes message = mpwc_buffer_bytes(&sharing->incoming);
    if (!mpwc_bundle_next(&message, block))
        *block = (MpwcBlock){0};
    return true;
}
