/* The contract's one objective, with parameters, so that all trials share a few compiled kernels.
 * It is compiled into the test program and pasted into both forms of source. */
#ifndef THRONG_TESTS_LANDSCAPE_H
#define THRONG_TESTS_LANDSCAPE_H

#include <math.h>

#ifndef LANDSCAPE_REAL
#define LANDSCAPE_REAL double
#endif
typedef LANDSCAPE_REAL real;

enum { SHAPE, SCALE, OFFSET, LOWER, UPPER, FREE_COUNT, PARAMETER_COUNT };

typedef enum landscape_shape {
    SPHERE,
    ROSENBROCK, /* of the first two variables */
    SLOPE,      /* the second variable, if there is one */
    TERRACES,   /* small whole numbers: many ties, and no rounding in any precision or order */
    FLAT,
    NAN_ON_THE_LEFT, /* a sphere, but for where the first variable is negative */
    PIT_ON_THE_LEFT, /* likewise, with minus infinity */
    ALWAYS_NAN,
    ALWAYS_OVERFLOWING
} landscape_shape;

#define FIXED_VALUE 0.25 /* of the variables past the free ones */

static inline real landscape_term(const real *parameters, const real *x, int n, int i)
{
    switch ((int)parameters[SHAPE]) {
    case ROSENBROCK:
        return i == 0   ? (1 - x[0]) * (1 - x[0])
               : i == 1 ? 100 * (x[1] - x[0] * x[0]) * (x[1] - x[0] * x[0])
                        : 0;
    case SLOPE:
        return i == (n > 1) ? x[i] : 0;
    case TERRACES:
        return floor(fabs(x[i]));
    case FLAT:
        return 0;
    case NAN_ON_THE_LEFT:
        return x[0] < 0 ? NAN : x[i] * x[i];
    case PIT_ON_THE_LEFT:
        return x[0] < 0 ? -INFINITY : x[i] * x[i];
    case ALWAYS_NAN:
        return NAN;
    case ALWAYS_OVERFLOWING:
        return exp(1000 + fabs(x[i]));
    default:
        return x[i] * x[i];
    }
}

static inline int landscape_strays(const real *parameters, const real *x, int i)
{
    if (i >= (int)parameters[FREE_COUNT])
        return x[i] != FIXED_VALUE;
    return !(x[i] >= parameters[LOWER] && x[i] <= parameters[UPPER]);
}

/* A point outside the box gets an unbeatable value, which then shows in the result. */
static inline real landscape_value(const real *parameters, real sum, int strays)
{
    const real extreme = sizeof(real) == sizeof(float) ? 3e38 : 1e308;
    if (strays)
        return parameters[SCALE] > 0 ? -extreme : extreme;
    return parameters[SCALE] * sum + parameters[OFFSET];
}

static inline real landscape(const real *parameters, const real *x, int n)
{
    real sum = 0;
    int strays = 0;
    for (int i = 0; i < n; i++) {
        sum += landscape_term(parameters, x, n, i);
        strays += landscape_strays(parameters, x, i);
    }
    return landscape_value(parameters, sum, strays);
}

#endif
