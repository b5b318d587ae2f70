/* Globs as Hadoop has them: `*`, `?`, `[...]`, `{a,b}` and backslash escapes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool mpwc_glob_has_magic(const char *text);

/* The patterns that the braces in `pattern` stand for. Fails if there are absurdly many. */
GPtrArray *mpwc_glob_alternatives(const char *pattern, GError **error);

/* Matches a name, as UTF-8 where it is that, against a pattern without braces. */
bool mpwc_glob_matches(const char *pattern, const char *name);

/* Appends the existing paths that a pattern without braces matches. `wanted` is asked about each
 * name that a wildcard matches. Fails if a directory on the way cannot be read. */
bool mpwc_glob_expand(const char *pattern, bool (*wanted)(void *self, const char *name), void *self,
                      GPtrArray *paths, GError **error);
