#include "plan/glob.h"

#include "base/error.h"
#include "base/io.h"

#include <errno.h>
#include <fnmatch.h>
#include <locale.h>
#include <sys/stat.h>

#define ALTERNATIVES_LIMIT 100000

bool mpwc_glob_has_magic(const char *text)
{
    return strpbrk(text, "*?[{\\") != NULL;
}

/* The first of `stops` that is neither escaped nor inside braces, or the end. */
static const char *find_outside(const char *text, const char *stops)
{
    for (size_t depth = 0; *text != '\0'; text++) {
        if (depth == 0 && strchr(stops, *text) != NULL)
            break;
        if (*text == '\\' && text[1] != '\0')
            text++;
        else if (*text == '{')
            depth++;
        else if (*text == '}' && depth > 0)
            depth--;
    }
    return text;
}

static bool expand_braces(const char *pattern, GPtrArray *patterns)
{
    const char *open = find_outside(pattern, "{");
    const char *close = *open == '\0' ? open : find_outside(open + 1, "}");
    if (*close == '\0') {
        g_ptr_array_add(patterns, g_strdup(pattern));
        return patterns->len <= ALTERNATIVES_LIMIT;
    }
    for (const char *start = open + 1, *end = open; end < close; start = end + 1) {
        end = find_outside(start, ",}");
        g_autofree char *one = g_strdup_printf("%.*s%.*s%s", (int)(open - pattern), pattern,
                                               (int)(end - start), start, close + 1);
        if (!expand_braces(one, patterns))
            return false;
    }
    return true;
}

GPtrArray *mpwc_glob_alternatives(const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);
    if (strlen(pattern) < PATH_MAX && expand_braces(pattern, patterns))
        return g_steal_pointer(&patterns);
    mpwc_fail(error, MPWC_ERROR_FAILED,
              "%.200s: the glob is too long, or has too many alternatives; use --files-from",
              pattern);
    return NULL;
}

static void *load_utf8_locale(G_GNUC_UNUSED void *unused)
{
    return newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

/* Compares the pattern's literal ends, which turns most names away for far less than fnmatch(). */
static bool ends_agree(const char *pattern, const char *name)
{
    if (strncmp(pattern, name, strcspn(pattern, "*?[\\")) != 0)
        return false;
    const char *tail = pattern + strlen(pattern);
    while (tail > pattern && strchr("*?[]\\", tail[-1]) == NULL)
        tail--;
    return g_str_has_suffix(name, tail);
}

bool mpwc_glob_matches(const char *pattern, const char *name)
{
    if (!ends_agree(pattern, name))
        return false;
    /* Only `?` and `[` need to know where a character ends. */
    if (strpbrk(pattern, "?[") == NULL || (g_str_is_ascii(pattern) && g_str_is_ascii(name)))
        return fnmatch(pattern, name, 0) == 0;
    static GOnce utf8 = G_ONCE_INIT;
    locale_t before = uselocale(g_once(&utf8, load_utf8_locale, NULL));
    bool matches = fnmatch(pattern, name, 0) == 0;
    uselocale(before);
    return matches;
}

struct MpwcGlobber {
    bool (*wanted)(void *self, const char *name);
    void *self;
    GHashTable *directories; /* from a path to its names */
};

MpwcGlobber *mpwc_globber_new(bool (*wanted)(void *self, const char *name), void *self)
{
    MpwcGlobber *globber = g_new(MpwcGlobber, 1);
    *globber = (MpwcGlobber){
        wanted, self,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    return globber;
}

void mpwc_globber_free(MpwcGlobber *globber)
{
    g_hash_table_unref(globber->directories);
    g_free(globber);
}

/* NULL, with errno set, on failure. */
static const GPtrArray *names_in(MpwcGlobber *globber, const char *directory)
{
    GPtrArray *names = g_hash_table_lookup(globber->directories, directory);
    if (names == NULL && (names = mpwc_directory_names(directory)) != NULL)
        g_hash_table_insert(globber->directories, g_strdup(directory), names);
    return names;
}

/* `prefix` is the path so far; `rest` is what is left of the pattern. */
static MPWC_CHECKED bool expand(MpwcGlobber *globber, const char *prefix, const char *rest,
                                GPtrArray *paths, GError **error)
{
    g_autoptr(GString) path = g_string_new(prefix);
    size_t directory_size = path->len;
    const char *component = rest;
    for (; *rest != '\0' && strchr("*?[", *rest) == NULL; rest++) {
        rest += *rest == '\\' && rest[1] != '\0';
        g_string_append_c(path, *rest);
        if (*rest == '/') {
            directory_size = path->len;
            component = rest + 1;
        }
    }
    struct stat status;
    if (*rest == '\0') {
        /* A path that cannot be examined is kept, for the lister to report. */
        if (lstat(path->str, &status) == 0 || (errno != ENOENT && errno != ENOTDIR))
            g_ptr_array_add(paths, g_strdup(path->str));
        return true;
    }

    g_string_truncate(path, directory_size);
    const GPtrArray *names = names_in(globber, directory_size > 0 ? path->str : ".");
    if (names == NULL)
        return errno == ENOENT || errno == ENOTDIR ||
               mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", path->str);
    rest += strcspn(rest, "/");
    g_autofree char *pattern = g_strndup(component, (size_t)(rest - component));
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!mpwc_glob_matches(pattern, name) || !globber->wanted(globber->self, name))
            continue;
        g_autofree char *matched = g_strconcat(path->str, name, NULL);
        if (!expand(globber, matched, rest, paths, error))
            return false;
    }
    return true;
}

bool mpwc_globber_expand(MpwcGlobber *globber, const char *pattern, GPtrArray *paths,
                         GError **error)
{
    return expand(globber, "", pattern, paths, error);
}
