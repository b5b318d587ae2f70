#include "comm/heartbeat.h"

bool mpwc_heartbeat_poll(MpwcHeartbeat *heartbeat, MpwcStatus status)
{
    MpwcTransport *transport = heartbeat->transport;
    /* MPI may not end while a message is on its way, so after a failure that is all the work left.
     */
    const bool winding_down = heartbeat->heard.failed > 0;
    if (winding_down) {
        mpwc_mail_discard(heartbeat->mail);
        status = (MpwcStatus){.busy = mpwc_mail_unreceived(heartbeat->mail, MPWC_ANY_RANK) > 0,
                              .failed = 1};
    }
    if (heartbeat->request == NULL) {
        heartbeat->posted = status;
        if (transport->size > 1)
            heartbeat->request = transport->sum(transport, &heartbeat->posted.busy,
                                                sizeof status / sizeof(uint64_t));
    }
    if (heartbeat->request != NULL && !transport->test(transport, heartbeat->request))
        return false;
    heartbeat->request = NULL;
    const MpwcStatus beat = heartbeat->heard = heartbeat->posted;
    heartbeat->over =
        beat.busy + beat.holding + beat.spilling == 0 && (beat.failed == 0 || winding_down);
    return true;
}
