#include "faults.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <throng/support/clock.h>

#include "status.h"
#include "text.h"

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
static struct sigaction earlier_actions[COUNT_OF(signals)];

static atomic_int catching_process; /* 0 while faults pass; a child of ours is not it */
static atomic_flag has_fault = ATOMIC_FLAG_INIT;
static fault first_fault;
static sem_t news;
static _Atomic uintptr_t waiting_thread;

static _Noreturn void give_up(void)
{
    static const char message[] = "throng: the objective has crashed, and has left the process "
                                  "unable to say more\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(FAILED);
}

/* Returns if the fault is to pass. The parked thread may hold a lock that the report needs, such as
 * the allocator's, so it does not wait for ever. */
static void park(fault own)
{
    enum { NAPS = 3000, NAP_NANOSECONDS = 20000000 };
    if (catching_process != getpid())
        return;
    own.thread = (uintptr_t)pthread_self();
    if (own.thread == waiting_thread) {
        if (own.signal)
            give_up();
        return;
    }
    if (!atomic_flag_test_and_set(&has_fault)) {
        first_fault = own;
        sem_post(&news);
    }
    for (int nap = 0; catching_process; nap++) {
        if (nap == NAPS)
            give_up();
        nanosleep(&(struct timespec){0, NAP_NANOSECONDS}, NULL);
    }
}

static void on_fault(int number, siginfo_t *about, void *context)
{
    (void)context;
    const bool was_sent = about->si_code <= 0;
    if (!was_sent || about->si_pid == getpid())
        park((fault){.signal = number});
    for (int i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &earlier_actions[i], NULL);
    if (was_sent || number == SIGTRAP) /* any other comes again, from the same instruction */
        raise(number);
}

/* Each call of exit uses a handler up, and threads may call it all at once. */
static void on_exit_call(int code, void *unused)
{
    if (catching_process != getpid() || (uintptr_t)pthread_self() == waiting_thread)
        return;
    on_exit(on_exit_call, unused);
    park((fault){.exit_code = code});
}

void catch_faults(void)
{
    enum { EXIT_HANDLERS = 64 };
    sem_init(&news, 0, 0);
    give_threads_signal_stacks();
    catching_process = getpid();
    const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, &earlier_actions[i]);
    for (int i = 0; i < EXIT_HANDLERS; i++)
        on_exit(on_exit_call, NULL);
}

void let_faults_pass(void)
{
    catching_process = 0;
}

bool await_fault(double seconds, fault *first)
{
    waiting_thread = (uintptr_t)pthread_self();
    const struct timespec until = throng_clock_time(throng_seconds() + seconds);
    if (sem_clockwait(&news, CLOCK_MONOTONIC, &until) != 0)
        return false;
    *first = first_fault;
    return true;
}

char *describe_fault(const fault *of)
{
    return of->signal
               ? format_text("crashed with signal %d (%s)", of->signal, strsignal(of->signal))
               : format_text("called exit(%d)", of->exit_code);
}
