/* A directory's entries, with what spares the lister system calls and allocations: their types,
 * and a descriptor to look them up by. GDir has neither, and takes a read error for the end. */
#pragma once

#include <dirent.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
    GPtrArray *names; /* sorted, without "." and ".." */
    GString *text;    /* holds them, each after its type */
    DIR *stream;
} MpwcEntries;

/* `entries` starts zeroed, and must be cleared even if this fails, which leaves errno set. */
bool mpwc_entries_read(MpwcEntries *entries, const char *path);
void mpwc_entries_clear(MpwcEntries *entries);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MpwcEntries, mpwc_entries_clear)

/* The d_type of one of `names`. Some file systems give only DT_UNKNOWN. */
static inline int mpwc_entry_type(const char *name)
{
    return name[-1];
}
