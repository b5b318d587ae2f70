#include "base/proc.h"

#include <inttypes.h>
#include <string.h>

static char *path_of(int64_t pid, const char *name)
{
    return pid == MPWC_PROC_SELF ? g_strconcat("/proc/self/", name, NULL)
                                 : g_strdup_printf("/proc/%" PRId64 "/%s", pid, name);
}

char *mpwc_proc_read(int64_t pid, const char *name, size_t *size)
{
    g_autofree char *path = path_of(pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, size, NULL) ? text : NULL;
}

int64_t mpwc_proc_number(int64_t pid, const char *name, const char *key)
{
    g_autofree char *text = mpwc_proc_read(pid, name, NULL);
    g_autofree char *start = g_strconcat("\n", key, NULL);
    const char *line = text != NULL ? strstr(text, start) : NULL;
    return line != NULL ? g_ascii_strtoll(line + strlen(start), NULL, 10) : -1;
}

int64_t mpwc_proc_parent(int64_t pid)
{
    return mpwc_proc_number(pid, "status", "PPid:");
}

bool mpwc_proc_fstat(int64_t pid, int fd, struct stat *status)
{
    g_autofree char *name = g_strdup_printf("fd/%d", fd);
    g_autofree char *path = path_of(pid, name);
    return stat(path, status) == 0;
}
