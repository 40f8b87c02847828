/* Failing as the library does. Unlike the other headers, this one defines five short names. */
#ifndef THRONG_SUPPORT_ERROR_H
#define THRONG_SUPPORT_ERROR_H

#include <throng/throng.h>

/* Sets the thread's message, which may quote the previous one, and returns `status`. */
THRONG_API throng_status throng_set_error(throng_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The same, in a form that lets static analysis see what it yields. */
#define fail(status, ...) (throng_set_error(status, __VA_ARGS__), status)
#define fail_input(...) fail(THRONG_ERROR_INPUT, __VA_ARGS__)
#define fail_memory() fail(THRONG_ERROR_MEMORY, "out of memory")
#define fail_null() fail(THRONG_ERROR_INPUT, "%s: a required argument is NULL", __func__)

/* Returns from the enclosing function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const throng_status try_status = (call);                                                   \
        if (try_status != THRONG_OK)                                                               \
            return try_status;                                                                     \
    } while (0)

#endif
