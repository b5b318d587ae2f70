#include "archive/libarchive.h"

#include <dlfcn.h>

/* That of every release since 3.1. */
#define SONAME "libarchive.so.13"

static MpwcLibarchive library;

/* Returns why it failed, or NULL. */
static gpointer load(G_GNUC_UNUSED gpointer unused)
{
    void *handle = dlopen(SONAME, RTLD_LAZY);
    bool found = handle != NULL;
#define FIND_CALL(name)                                                                            \
    found = found && (*(void **)&library.name = dlsym(handle, "archive_" #name)) != NULL;
    MPWC_LIBARCHIVE_CALLS(FIND_CALL)
#undef FIND_CALL
    library.utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return found ? NULL : g_strdup(dlerror());
}

const MpwcLibarchive *mpwc_libarchive(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    const char *why = g_once(&once, load, NULL);
    if (why == NULL)
        return &library;
    mpwc_fail(error, MPWC_ERROR_FAILED, "archives need libarchive (%s); install it on every node",
              why);
    return NULL;
}
