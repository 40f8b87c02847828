#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* timeout(1) signals the process and then its group. So quick a repeat is the same request. */
enum { ECHO_MILLISECONDS = 50, SIGNAL_STATUS_BASE = 128 };

static throng_solver *_Atomic running_solver;
static throng_fit *_Atomic running_fit;
static atomic_int first_signal;
static atomic_llong first_signal_time;

static void on_signal(int number)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const long long now = clock.tv_sec * 1000LL + clock.tv_nsec / 1000000;
    long long earlier = 0;
    if (atomic_compare_exchange_strong(&first_signal_time, &earlier, now)) {
        first_signal = number;
        throng_solver_request_stop(running_solver);
        throng_fit_request_stop(running_fit);
    } else if (now - earlier > ECHO_MILLISECONDS) {
        _exit(SIGNAL_STATUS_BASE + number);
    }
}

static void quit(int number)
{
    static const char message[] = "throng: interrupted\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(SIGNAL_STATUS_BASE + number);
}

static void handle_signals(void (*handler)(int number))
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void quit_on_signal(void)
{
    handle_signals(quit);
}

void stop_on_signal(throng_solver *solver)
{
    running_solver = solver;
    handle_signals(on_signal);
}

void stop_fit_on_signal(throng_fit *fit)
{
    running_fit = fit;
    stop_on_signal(NULL);
}

bool was_interrupted(void)
{
    return first_signal != 0;
}

exit_status unless_interrupted(exit_status status)
{
    return first_signal ? (exit_status)(SIGNAL_STATUS_BASE + first_signal) : status;
}
