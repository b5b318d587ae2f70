#include "cli/progress.h"

#include "base/message.h"

#include <stdio.h>
#include <unistd.h>

#define SECOND              ((int64_t)G_USEC_PER_SEC)
#define BAR_EVERY           (SECOND / 5)
#define BAR_COLUMNS         16
#define LINES_AT_MOST_EVERY (5 * 60 * SECOND)

static bool is_due(const MpwcProgress *progress, int64_t now)
{
    int64_t age = now - progress->started;
    /* A log gets a line each time the job has run half as long again. */
    int64_t every = progress->style == MPWC_PROGRESS_BAR
                        ? BAR_EVERY
                        : CLAMP(age / 3, SECOND, LINES_AT_MOST_EVERY);
    return age >= SECOND && now - progress->shown >= every;
}

static void describe(GString *line, const MpwcProgress *progress, const char *unit, double done,
                     double work)
{
    double seconds = (double)(progress->shown - progress->activity_started + 1) / SECOND;
    g_autofree char *amount = mpwc_format_amount(work > 0 ? work : done, unit);
    g_autofree char *rate = mpwc_format_amount(done / seconds, unit);
    if (work == 0) {
        g_string_append_printf(line, " %s, %s/s", amount, rate);
        return;
    }
    if (progress->style == MPWC_PROGRESS_BAR) {
        g_string_append(line, " [");
        for (int column = 1; column <= BAR_COLUMNS; column++)
            g_string_append_c(line, column * work <= done * BAR_COLUMNS ? '#' : '-');
        g_string_append_c(line, ']');
    }
    g_string_append_printf(line, " %d%% of %s, %s/s", (int)(100 * done / work), amount, rate);
    if (done > 0) {
        long left = (long)(seconds * (work - done) / done + 0.5);
        g_string_append_printf(line, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60,
                               left % 60);
    }
}

void mpwc_progress_update(MpwcProgress *progress, MpwcActivity activity, uint64_t done,
                          uint64_t work)
{
    int64_t now = g_get_monotonic_time();
    if (activity.name != progress->activity.name || activity.unit != progress->activity.unit) {
        progress->activity = activity;
        progress->activity_started = now;
    }
    if (progress->style == MPWC_PROGRESS_AUTO)
        progress->style = isatty(STDERR_FILENO) ? MPWC_PROGRESS_BAR : MPWC_PROGRESS_LINES;
    if (progress->style == MPWC_PROGRESS_NONE || !is_due(progress, now))
        return;
    progress->shown = now;

    g_autoptr(GString) line = g_string_append_c(g_string_new(activity.name), ':');
    /* A pipe has no size, and so overruns the total. */
    describe(line, progress, activity.unit, (double)done, done <= work ? (double)work : 0);
    progress->bar_showing = progress->style == MPWC_PROGRESS_BAR;
    if (progress->bar_showing)
        (void)fprintf(stderr, "\r%s\033[K", line->str);
    else
        mpwc_say("%s", line->str);
}

void mpwc_progress_clear(MpwcProgress *progress)
{
    if (progress->bar_showing)
        (void)fputs("\r\033[K", stderr);
    progress->bar_showing = false;
}

void mpwc_progress_end_bar(MpwcProgress *progress)
{
    mpwc_progress_clear(progress);
    if (progress->style == MPWC_PROGRESS_BAR ||
        (progress->style == MPWC_PROGRESS_AUTO && isatty(STDERR_FILENO)))
        progress->style = MPWC_PROGRESS_NONE;
}
