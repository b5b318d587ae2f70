#include "base/demand.h"

#include "base/io.h"
#include "base/message.h"

#include <fcntl.h>
#include <sys/stat.h>

bool mpwc_demand(bool met, const char *lack, const char *remedy, GError **error)
{
    const char *path = g_getenv("MPWC_PIECE_FINDINGS");
    if (path == NULL)
        return met || mpwc_fail(error, MPWC_ERROR_FAILED, "%s; %s", lack, remedy);
    g_autofree char *safe_lack = mpwc_escape(lack, strlen(lack));
    g_autofree char *safe_remedy = mpwc_escape(remedy, strlen(remedy));
    g_autofree char *line =
        g_strdup_printf("%s\t%s\t%s\n", met ? "met" : "unmet", safe_lack, safe_remedy);
    const int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE);
    return mpwc_write_and_close(fd, mpwc_bytes_of(line)) ||
           mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", path);
}
