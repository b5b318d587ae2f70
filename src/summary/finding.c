#include "summary/finding.h"

void mpwc_finding_offer(MpwcFinding *finding, uint64_t file, const char *path)
{
    if (!mpwc_finding_yields_to(finding, file))
        return;
    g_free(finding->path);
    *finding = (MpwcFinding){file, g_strdup(path)};
}

void mpwc_finding_gather(MpwcFinding *finding, MpwcComm *comm)
{
    g_auto(MpwcBuffer) mine = {0};
    g_auto(MpwcBuffer) all = {0};
    if (finding->path != NULL) {
        mpwc_buffer_append(&mine, &finding->file, sizeof finding->file);
        mpwc_buffer_append_string(&mine, finding->path);
    }
    mpwc_comm_gather(comm, mpwc_buffer_bytes(&mine), &all);
    for (MpwcBytes rest = mpwc_buffer_bytes(&all); rest.size > 0;) {
        uint64_t file;
        mpwc_bytes_take_copy(&rest, &file, sizeof file);
        mpwc_finding_offer(finding, file, mpwc_bytes_take_string(&rest));
    }
}
