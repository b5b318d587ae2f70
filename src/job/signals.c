#include "job/signals.h"

#include "base/fatal.h"
#include "base/message.h"
#include "output/staging.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define STACK_BYTES ((size_t)256 << 10)

/* These ask the job to end, whatever handler a library has put on them. */
static const int requests[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
/* These, and the real-time signals, end it unless a library has a use for them. */
static const int strays[] = {SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM,  SIGVTALRM,
                             SIGPROF, SIGIO,   SIGPWR,  SIGSTKFLT};
/* These go to the thread that caused them, so that only a handler can take them. */
static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};

static sigset_t fatal, requested;
static struct sigaction before_guard[NSIG];
static atomic_bool speaks;
static bool pipe_was_ignored;

static bool has_action(int number, void (*handler)(int))
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == handler;
}

static void deliver(int number)
{
    sigset_t one, before;
    sigemptyset(&one);
    sigaddset(&one, number);
    pthread_sigmask(SIG_UNBLOCK, &one, &before);
    (void)raise(number);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static _Noreturn void die_of(int number)
{
    (void)signal(number, SIG_DFL);
    deliver(number);
    _exit(128 + number); /* as process 1 of a container, which has no default actions */
}

/* A thread, not a handler: it may take locks and allocate, and it works while the job is inside
 * MPI. It does not wait for the other ranks, which may be dead already. */
static void *await_signal(G_GNUC_UNUSED void *data)
{
    for (int number; sigwait(&fatal, &number) == 0;) {
        if (!sigismember(&requested, number) && !has_action(number, SIG_DFL)) {
            deliver(number);
        } else if (mpwc_staging_abandon()) {
            if (speaks)
                mpwc_say("stopped by a signal (%s); no output was written", g_strsignal(number));
            die_of(number);
        }
    }
    return NULL;
}

/* GLib has no other hook for an allocation that fails. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (strstr(message, "failed to allocate") != NULL)
        mpwc_out_of_memory();
    g_log_default_handler(domain, level, message, data);
}

static void await_if_default(int number)
{
    if (has_action(number, SIG_DFL))
        sigaddset(&fatal, number);
}

void mpwc_signals_start(void)
{
    pipe_was_ignored = signal(SIGPIPE, SIG_IGN) == SIG_IGN;
    (void)signal(SIGXFSZ, SIG_IGN);
    mpwc_fatal_set_cleanup(mpwc_staging_abandon_now);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);

    sigemptyset(&requested);
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        if (!has_action(requests[i], SIG_IGN)) /* nohup */
            sigaddset(&requested, requests[i]);
    }
    fatal = requested;
    for (size_t i = 0; i < G_N_ELEMENTS(strays); i++)
        await_if_default(strays[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        await_if_default(number);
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

/* The handler from before then prints its backtrace, or the kernel dumps core. */
static void on_crash(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    mpwc_staging_abandon_now();
    sigaction(number, &before_guard[number], NULL);
    /* A faulting instruction runs again, and so gives that handler its address. */
    if (info->si_code <= 0 || number == SIGTRAP || number == SIGSYS)
        (void)raise(number);
}

void mpwc_signals_guard_crashes(void)
{
    static bool guarded;
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; !guarded && i < G_N_ELEMENTS(crashes); i++) {
        if (!has_action(crashes[i], SIG_IGN))
            sigaction(crashes[i], &action, &before_guard[crashes[i]]);
    }
    guarded = true;
}

/* For any other pipe, such as one of MPI's sockets, the write goes on to fail. */
static void on_closed_pipe(int number)
{
    int reason = errno;
    struct pollfd output = {STDOUT_FILENO, POLLOUT};
    if (poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP)) != 0)
        die_of(number);
    errno = reason;
}

void mpwc_signals_act_as_filter(void)
{
    struct sigaction action = {.sa_handler = on_closed_pipe, .sa_flags = SA_RESTART};
    if (!pipe_was_ignored)
        sigaction(SIGPIPE, &action, NULL);
}
