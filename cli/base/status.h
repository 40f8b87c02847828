/* How the command fails: whoever finds the cause prints it, and the exit status travels up. */
#ifndef CLI_STATUS_H
#define CLI_STATUS_H

#include <throng/throng.h>

#include "pool.h"

/* Values from 128 up stand for signals. */
typedef enum exit_status { DONE = 0, FAILED = 1, BAD_INPUT = 2 } exit_status;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const exit_status tried = (call);                                                          \
        if (tried != DONE)                                                                         \
            return tried;                                                                          \
    } while (0)

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Prints a line on standard error. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define fail(...) (complain(__VA_ARGS__), FAILED)
#define refuse(...) (complain(__VA_ARGS__), BAD_INPUT)

/* From now on the latest one is kept instead, until it is taken: a new string, or NULL. */
void hold_complaints(void);
char *take_complaint(void);

/* Passes a library call's outcome on, printing its message if it failed. */
exit_status from_library(throng_status status);

/* Ends the process for NULL, as memory has run out. */
void *allocated(void *pointer) __attribute__((returns_nonnull));

#endif
