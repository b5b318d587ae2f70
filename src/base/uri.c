#include "base/uri.h"

#include "base/error.h"

#include <string.h>

char *mpwc_local_path(const char *name, GError **error)
{
    g_autofree char *scheme = g_uri_parse_scheme(name);
    if (scheme == NULL || g_file_test(name, G_FILE_TEST_EXISTS))
        return g_strdup(name);
    const char *path = name + strlen(scheme) + 1;
    if (!g_str_equal(scheme, "file")) {
        if (*path != '/')
            return g_strdup(name);
        mpwc_fail(error, MPWC_ERROR_FAILED,
                  "%s: mpwc does not speak %s:; mount that storage, and give the mounted path",
                  name, scheme);
        return NULL;
    }
    if (g_str_has_prefix(path, "//"))
        path += strlen(g_str_has_prefix(path, "//localhost/") ? "//localhost" : "//");
    if (*path != '/') {
        mpwc_fail(error, MPWC_ERROR_FAILED, "%s: a file: URI needs the form file:///absolute/path",
                  name);
        return NULL;
    }
    g_autofree char *decoded = g_uri_unescape_string(path, NULL);
    if (decoded != NULL && !g_file_test(path, G_FILE_TEST_EXISTS) &&
        g_file_test(decoded, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&decoded);
    return g_strdup(path);
}
