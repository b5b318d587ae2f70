#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK(mpwc, mpwc_error)

bool mpwc_fail(GError **error, MpwcErrorCode code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(MPWC_ERROR, (int)code, format, args));
    va_end(args);
    return false;
}

bool mpwc_fail_errno(GError **error, MpwcErrorCode code, const char *format, ...)
{
    const char *reason = g_strerror(errno);
    va_list args;
    va_start(args, format);
    g_autofree char *subject = g_strdup_vprintf(format, args);
    va_end(args);
    return mpwc_fail(error, code, "%s: %s", subject, reason);
}
