#include "job/signals.h"

#include "base/message.h"
#include "output/staging.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define STACK_BYTES ((size_t)256 << 10)

static sigset_t fatal;
static atomic_bool speaks;

/* A thread, not a handler: it may take locks and allocate, and it works while the job is inside
 * MPI. It does not wait for the other ranks, which may be dead already. */
static void *await_signal(G_GNUC_UNUSED void *data)
{
    int number;
    if (sigwait(&fatal, &number) != 0 || !mpwc_staging_abandon())
        return NULL;
    if (speaks)
        mpwc_say("stopped by a signal (%s); no output was written", g_strsignal(number));
    (void)signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &fatal, NULL);
    (void)raise(number);
    _exit(128 + number); /* as process 1 of a container, which has no default actions */
}

void mpwc_signals_start(void)
{
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
    sigemptyset(&fatal);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) /* nohup */
            sigaddset(&fatal, numbers[i]);
    }
    pthread_sigmask(SIG_BLOCK, &fatal, NULL);

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (pthread_create(&thread, &attributes, await_signal, NULL) != 0)
        pthread_sigmask(SIG_UNBLOCK, &fatal, NULL);
    pthread_attr_destroy(&attributes);
}

void mpwc_signals_speak(bool speak)
{
    speaks = speak;
}
