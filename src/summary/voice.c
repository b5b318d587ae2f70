#include "summary/voice.h"

#include "base/message.h"
#include "output/side_file.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only a script that has put a pipe of its own between could take longer. */
#define LONGEST_WAIT_US (10 * G_USEC_PER_SEC)

bool mpwc_voice_may_mix(const MpwcContext *context)
{
    const MpwcOptions *options = context->options;
    return mpwc_comm_launch(context->comm)->mixes_streams &&
           (options->output == NULL || mpwc_side_name_is_stdout(options->stats) ||
            mpwc_side_name_is_stdout(options->report));
}

static bool stderr_is_unread(void)
{
    struct stat status;
    int unread = 0;
    return fstat(STDERR_FILENO, &status) == 0 && S_ISFIFO(status.st_mode) &&
           ioctl(STDERR_FILENO, FIONREAD, &unread) == 0 && unread > 0;
}

void mpwc_voice_yield(const MpwcContext *context)
{
    /* Lines that go to a terminal would run into a bar. */
    if (context->options->output == NULL)
        mpwc_progress_end_bar(context->progress);
    if (context->rank != 0 || !mpwc_voice_may_mix(context))
        return;
    context->progress->style = MPWC_PROGRESS_NONE;
    if (context->ranks == 1 && !context->options->quiet && !context->options->list)
        mpwc_say("note: the launcher passes standard output on, and would mix a summary into it; "
                 "to get one, run a single rank without the launcher");
    const int64_t since = g_get_monotonic_time();
    while (stderr_is_unread() && g_get_monotonic_time() - since < LONGEST_WAIT_US)
        mpwc_comm_pause(since);
}

void mpwc_voice_conclude(const MpwcContext *context, MpwcBuffer *messages)
{
    if (mpwc_voice_may_mix(context)) {
        mpwc_comm_broadcast(context->comm, messages);
        if (context->rank != 1)
            return;
    }
    for (MpwcBytes rest = mpwc_buffer_bytes(messages); rest.size > 0;)
        mpwc_say("%s", mpwc_bytes_take_string(&rest));
}
