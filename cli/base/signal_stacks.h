/* A thread that has overflowed its stack can only run a signal handler on another. */
#ifndef CLI_SIGNAL_STACKS_H
#define CLI_SIGNAL_STACKS_H

/* Gives one to the calling thread, and to every thread that is made from now on. */
void give_threads_signal_stacks(void);

#endif
