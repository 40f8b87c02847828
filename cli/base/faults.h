/* Catches a crash, an abort or a call of exit on any thread, and parks that thread, so that another
 * can find out whether an objective is to blame. */
#ifndef CLI_FAULTS_H
#define CLI_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct fault {
    uintptr_t thread; /* as pthread_self gives it */
    int signal;       /* 0 for a call of exit */
    int exit_code;
} fault;

void catch_faults(void);
/* From now on each takes its usual course, as do those whose threads are parked. */
void let_faults_pass(void);

/* Whether one has come, after a wait of at most so many seconds. Only the first is given. A fault
 * of the thread that waits ends the process. */
bool await_fault(double seconds, fault *first);

/* Such as "crashed with signal 11 (Segmentation fault)". */
char *describe_fault(const fault *of);

/* signal_stacks.c. A thread that has overflowed its stack can only run a signal handler on another.
 * Gives one to the calling thread, and to every thread that is made from now on. */
void give_threads_signal_stacks(void);

#endif
