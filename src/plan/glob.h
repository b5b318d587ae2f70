/* Globs as Hadoop has them: `*`, `?`, `[...]`, `{a,b}` and backslash escapes. */
#pragma once

#include "base/error.h"

bool mpwc_glob_has_magic(const char *text);

/* The patterns that the braces in `pattern` stand for. Fails if there are absurdly many. */
MPWC_CHECKED GPtrArray *mpwc_glob_alternatives(const char *pattern, GError **error);

/* Matches a name, as UTF-8 where it is that, against a pattern without braces. */
bool mpwc_glob_matches(const char *pattern, const char *name);

/* Finds the paths that patterns match, and reads each directory once for all of them. */
typedef struct MpwcGlobber MpwcGlobber;

/* `wanted` is asked about each name that a wildcard matches. */
MpwcGlobber *mpwc_globber_new(bool (*wanted)(void *self, const char *name), void *self);
void mpwc_globber_free(MpwcGlobber *globber);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcGlobber, mpwc_globber_free)

/* Appends the existing paths that a pattern without braces matches. Fails if a directory on the way
 * cannot be read. */
MPWC_CHECKED bool mpwc_globber_expand(MpwcGlobber *globber, const char *pattern, GPtrArray *paths,
                                      GError **error);
