/* How long the calling thread waits for compilers. */
#ifndef THRONG_LIB_COMPILE_LIMIT_H
#define THRONG_LIB_COMPILE_LIMIT_H

#include <stdatomic.h>

#include <throng/backend.h>

typedef struct compile_limit {
    const atomic_bool *stop_requested; /* or NULL */
    double grace;                      /* that compilers get after such a request */
    double seconds, spent;             /* on a user's source: at most, and so far */
    double stop_noticed;
    struct compile_limit *outer;
} compile_limit;

/* By a request alone. A result needs a point, so one that is there already leaves a moment to reach
 * it. */
compile_limit limit_by(const atomic_bool *stop_requested);
enum { SECONDS_OF_GRACE = 2 };

/* It holds until it is lifted. Without one there is no limit. */
void impose_limit(compile_limit *limit);
void lift_limit(const compile_limit *limit);

/* As toolchain.await_compiler. */
throng_status await_compiler(bool (*is_done)(void *subject), void *subject, const char *name,
                             double free_seconds);

#endif
