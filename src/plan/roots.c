#include "plan/roots.h"

#define MARK "/."

struct MpwcRoots {
    GHashTable *paths; /* without slashes at the end */
};

MpwcRoots *mpwc_roots_new(void)
{
    MpwcRoots *roots = g_new(MpwcRoots, 1);
    roots->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return roots;
}

void mpwc_roots_free(MpwcRoots *roots)
{
    g_hash_table_unref(roots->paths);
    g_free(roots);
}

void mpwc_roots_add(MpwcRoots *roots, const char *path, bool is_directory)
{
    if (roots == NULL)
        return;
    const char *mark = is_directory ? NULL : g_strrstr(path, MARK "/");
    size_t size = mark != NULL ? (size_t)(mark - path) + strlen(MARK) : strlen(path);
    while (size > 0 && path[size - 1] == '/')
        size--;
    g_hash_table_add(roots->paths, g_strndup(path, size));
}

uint32_t mpwc_roots_find(const MpwcRoots *roots, const char *path)
{
    if (roots == NULL)
        return 0;
    g_autofree char *above = g_strdup(path);
    for (char *slash; !g_hash_table_contains(roots->paths, above); *slash = '\0') {
        if ((slash = strrchr(above, '/')) == NULL)
            return (uint32_t)strlen(path);
    }
    return (uint32_t)strlen(above);
}

char *mpwc_roots_mark(const MpwcRoots *roots, const char *path)
{
    const uint32_t root = mpwc_roots_find(roots, path);
    if (roots == NULL || path[root] == '\0')
        return g_strdup(path);
    return g_strdup_printf("%.*s" MARK "%s", (int)root, path, path + root);
}

void mpwc_first_directory(const char *path, uint32_t root, MpwcBuffer *directory)
{
    if (path[root] == '\0') {
        g_autofree char *own = g_path_get_dirname(path);
        mpwc_buffer_append(directory, own, strlen(own));
        return;
    }
    const char *below = path + root, *end = strchr(below + 1, '/');
    while (root >= strlen(MARK) && memcmp(path + root - strlen(MARK), MARK, strlen(MARK)) == 0)
        root -= (uint32_t)strlen(MARK);
    mpwc_buffer_append(directory, path, root);
    if (end != NULL || root == 0)
        mpwc_buffer_append(directory, below, end != NULL ? (size_t)(end - below) : 1);
}
