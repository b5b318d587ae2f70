/* The directory in which the result is written before it gets its name.
 *
 * A process has at most one, so that whatever handles a signal can find it. Any rank may discard it
 * at any time: that starts with a rename, so either it or the commit wins outright. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Makes a new one in `parent`, and returns its path. */
MPWC_CHECKED char *mpwc_staging_create(const char *parent, mode_t mode, GError **error);

/* Takes on one that another rank has made. Fails if this node cannot see it. */
MPWC_CHECKED bool mpwc_staging_adopt(const char *path, GError **error);
/* Leaves it to that rank again. */
void mpwc_staging_disown(void);

/* Renames it there and back. Sets errno if that fails. */
bool mpwc_staging_can_move(void);

/* Removes it, with the files in it, if there is one. Safe from any thread. */
void mpwc_staging_discard(void);

/* Gives the name `target` to it or, if that is not NULL, to the `file` in it: atomically and
 * durably. With `replace`, what had that name is removed afterwards; without, it is an error. A
 * failure leaves `target` as it was. */
MPWC_CHECKED bool mpwc_staging_commit(const char *file, const char *target, bool replace,
                                      GError **error);

/* Discards it for good, unless it has been committed: then returns false, as the job has succeeded.
 * For a process that is about to die. */
bool mpwc_staging_abandon(void);

/* Likewise, but async-signal-safe: it does nothing if another of these calls is under way. */
void mpwc_staging_abandon_now(void);

/* Until the locker is freed, mpwc_staging_abandon() waits, and so does an end by a signal. */
GMutexLocker *mpwc_staging_hold(void);
