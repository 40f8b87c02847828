/* The suites of `throng bench`: their problems, dimensions and targets. */
#ifndef THRONG_SUITES_H
#define THRONG_SUITES_H

#include <throng/throng.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Only the library makes one, so it may gain members. */
typedef struct throng_suite {
    const char *name, *help;
    const char *const *problems; /* for throng_problem_create_named, up to a NULL */
    int instances;               /* each problem comes as NAME:i1 and so on; 0 if they have none */
    int runs;                    /* on each instance */
} throng_suite;

/* NULL past the last one. */
THRONG_API const throng_suite *throng_suite_at(int index);

/* The default dimension of a named problem, or 0 if there is no such problem. `*is_fixed` says
 * whether a suite keeps to that one when it is asked for others. */
THRONG_API int throng_suite_dim(throng_context *context, const char *problem, int *is_fixed);

enum { THRONG_MAX_TARGETS = 52, THRONG_TARGETS_PER_DECADE = 5 };

/* Writes the falling errors that runs are measured by, and returns their number. They are COCO's,
 * from 1e2 to 1e-8, or as shares of a best known value from 1 to 1e-4. `last` ends them, in place
 * of those that are no larger. */
THRONG_API int throng_suite_targets(int are_shares, double last,
                                    double targets[THRONG_MAX_TARGETS]);

#ifdef __cplusplus
}
#endif

#endif
