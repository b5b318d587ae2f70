/* Progress on standard error, once the job has run for a second. Only rank 0 shows it. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *name, *unit; /* static; such as "counting" and "B" */
} MpwcActivity;

/* Set `style` and `started`, and zero the rest. Times are g_get_monotonic_time()'s. */
typedef struct {
    MpwcProgressStyle style;
    int64_t started;
    MpwcActivity activity;
    int64_t activity_started, shown;
    bool bar_showing;
} MpwcProgress;

/* `work` is 0 if it is unknown. Cheap to call often. */
void mpwc_progress_update(MpwcProgress *progress, MpwcActivity activity, uint64_t done,
                          uint64_t work);

/* Makes way for a message. */
void mpwc_progress_clear(MpwcProgress *progress);

/* Likewise, and shows no bar from now on. */
void mpwc_progress_end_bar(MpwcProgress *progress);
