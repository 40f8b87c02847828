/* Failing, in a plugin that reaches the thread's message only through the host's table. */
#ifndef THRONG_GPU_STATUS_H
#define THRONG_GPU_STATUS_H

#include <throng/backend.h>

/* In a form that lets static analysis see what it yields. */
#define fail(host, status, ...) ((host)->fail(status, __VA_ARGS__), status)
#define fail_memory(host) fail(host, THRONG_ERROR_MEMORY, "out of memory")

/* Returns from the enclosing function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const throng_status try_status = (call);                                                   \
        if (try_status != THRONG_OK)                                                               \
            return try_status;                                                                     \
    } while (0)

#endif
