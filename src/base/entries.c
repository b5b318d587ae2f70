#include "base/entries.h"

#include <errno.h>
#include <string.h>

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool mpwc_entries_read(MpwcEntries *entries, const char *path)
{
    entries->stream = opendir(path);
    if (entries->stream == NULL)
        return false;
    GString *text = entries->text = g_string_new(NULL);
    for (const struct dirent *entry; (errno = 0, entry = readdir(entries->stream)) != NULL;) {
        g_string_append_c(text, (char)entry->d_type);
        g_string_append_len(text, entry->d_name, (gssize)strlen(entry->d_name) + 1);
    }
    if (errno != 0)
        return false;
    entries->names = g_ptr_array_new();
    for (size_t at = 1; at < text->len; at += strlen(text->str + at) + 2) {
        char *name = text->str + at;
        if (!g_str_equal(name, ".") && !g_str_equal(name, ".."))
            g_ptr_array_add(entries->names, name);
    }
    g_ptr_array_sort(entries->names, by_name);
    return true;
}

void mpwc_entries_clear(MpwcEntries *entries)
{
    g_clear_pointer(&entries->names, g_ptr_array_unref);
    g_clear_pointer(&entries->stream, closedir);
    if (entries->text != NULL)
        g_string_free(g_steal_pointer(&entries->text), TRUE);
}
