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

bool mpwc_glob_matches(const char *pattern, const char *name)
{
    if (g_str_is_ascii(pattern) && g_str_is_ascii(name))
        return fnmatch(pattern, name, 0) == 0;
    /* So that `?` is one character, whatever the user's locale. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    bool matches = fnmatch(pattern, name, 0) == 0;
    uselocale(before);
    if (utf8 != NULL)
        freelocale(utf8);
    return matches;
}

typedef struct {
    bool (*wanted)(void *self, const char *name);
    void *self;
    GPtrArray *paths;
} Expansion;

/* `prefix` is the path so far; `rest` is what is left of the pattern. */
static bool expand(const Expansion *expansion, const char *prefix, const char *rest, GError **error)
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
            g_ptr_array_add(expansion->paths, g_strdup(path->str));
        return true;
    }

    g_string_truncate(path, directory_size);
    g_autoptr(GPtrArray) names = mpwc_directory_names(directory_size > 0 ? path->str : ".");
    if (names == NULL)
        return errno == ENOENT || errno == ENOTDIR ||
               mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", path->str);
    rest += strcspn(rest, "/");
    g_autofree char *pattern = g_strndup(component, (size_t)(rest - component));
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!mpwc_glob_matches(pattern, name) || !expansion->wanted(expansion->self, name))
            continue;
        g_autofree char *matched = g_strconcat(path->str, name, NULL);
        if (!expand(expansion, matched, rest, error))
            return false;
    }
    return true;
}

bool mpwc_glob_expand(const char *pattern, bool (*wanted)(void *self, const char *name), void *self,
                      GPtrArray *paths, GError **error)
{
    return expand(&(Expansion){wanted, self, paths}, "", pattern, error);
}
