/* L-BFGS within bounds (Nocedal, 1980), as a machine that asks for one point at a time. A team runs
 * it, and all its members hold the same throng_descent.
 *
 * It measures each variable in widths of its range. One that a bound holds back drops out of the
 * direction, and a trial is clamped to the box. The line search only backtracks.
 */
#ifndef THRONG_KERNEL_LBFGS_H
#define THRONG_KERNEL_LBFGS_H

#include <throng/detail/sizes.h>
#include <throng/method.h>

/* For a large function that a CPU's loops would otherwise hold several copies of. */
#ifdef __CUDACC_RTC__
#define THRONG_OUT_OF_LINE THRONG_FUNCTION
#else
#define THRONG_OUT_OF_LINE static __attribute__((noinline, unused))
#endif

/* The rows of a descent's memory. After them come the pairs' reciprocal products. */
enum {
    THRONG_ANCHOR, /* the lowest point so far */
    THRONG_ANCHOR_SLOPES,
    THRONG_DIRECTION,
    THRONG_PAIRS_FROM /* a step and its change of the slopes, for each pair */
};
_Static_assert(THRONG_PAIRS_FROM + 2 * THRONG_LBFGS_PAIRS == THRONG_LBFGS_ROWS, "see sizes.h");

typedef struct throng_descent {
    double cost;    /* at the anchor */
    double promise; /* what a whole step gains, to first order; 0 at the end */
    double step;    /* as a share of the direction */
    double scale;   /* of the inverse Hessian; 0 until it is known */
    int32_t pairs, newest, setbacks;
} throng_descent;
_Static_assert(sizeof(throng_descent) <= THRONG_DESCENT_BYTES, "the host allocates no more");

/* A search's bounds by value, so that handing them on exposes nothing else of it. */
typedef struct throng_box {
    int dim, stride;
    const throng_real *lower, *upper;
} throng_box;

THRONG_FUNCTION throng_box throng_box_of(const throng_search *search)
{
    const throng_box box = {search->dim, throng_bound_stride(), search->lower_, search->upper_};
    return box;
}

THRONG_FUNCTION double throng_width(throng_box box, int d)
{
    return box.upper[d * box.stride] - box.lower[d * box.stride];
}

THRONG_FUNCTION double throng_into_box(throng_box box, int d, double x)
{
    return throng_clamp((throng_real)x, box.lower[d * box.stride], box.upper[d * box.stride]);
}

/* Whether a bound stops a variable from going the way of that sign. */
THRONG_FUNCTION bool throng_is_held(throng_box box, int d, double x, double way)
{
    return ((x <= box.lower[d * box.stride]) & (way < 0)) |
           ((x >= box.upper[d * box.stride]) & (way > 0));
}

THRONG_FUNCTION double throng_dot(int dim, const double *a, const double *b)
{
    double sum = 0;
    THRONG_TEAM_SUM (sum, d, dim)
        sum += a[d] * b[d];
    return sum;
}

THRONG_FUNCTION double *throng_pair(int dim, double *memory, int slot)
{
    return memory + (size_t)(THRONG_PAIRS_FROM + 2 * slot) * (size_t)dim;
}

/* The two-loop recursion, in place. */
THRONG_FUNCTION void throng_apply_pairs(int dim, const throng_descent *descent, double *memory)
{
    double *direction = memory + (size_t)THRONG_DIRECTION * dim;
    const double *reciprocals = memory + (size_t)THRONG_LBFGS_ROWS * dim;
    double shares[THRONG_LBFGS_PAIRS];
    for (int age = 0; age < descent->pairs; age++) {
        const int slot = (descent->newest + THRONG_LBFGS_PAIRS - age) % THRONG_LBFGS_PAIRS;
        const double *step = throng_pair(dim, memory, slot);
        const double share = shares[age] = reciprocals[slot] * throng_dot(dim, step, direction);
        THRONG_TEAM_FOR (d, dim)
            direction[d] -= share * step[dim + d];
    }
    THRONG_TEAM_FOR (d, dim)
        direction[d] *= descent->scale;
    for (int age = descent->pairs - 1; age >= 0; age--) {
        const int slot = (descent->newest + THRONG_LBFGS_PAIRS - age) % THRONG_LBFGS_PAIRS;
        const double *step = throng_pair(dim, memory, slot);
        const double share =
            shares[age] - reciprocals[slot] * throng_dot(dim, step + dim, direction);
        THRONG_TEAM_FOR (d, dim)
            direction[d] += share * step[d];
    }
}

/* No variable moves by more than `reach`. */
THRONG_FUNCTION void throng_aim(throng_box box, throng_descent *descent, double *memory,
                                double reach)
{
    const double *anchor = memory;
    const double *slopes = memory + box.dim;
    double *direction = memory + (size_t)THRONG_DIRECTION * box.dim;
    THRONG_TEAM_FOR (d, box.dim)
        direction[d] = throng_is_held(box, d, anchor[d], -slopes[d]) ? 0 : -slopes[d];
    if (descent->scale > 0)
        throng_apply_pairs(box.dim, descent, memory);
    double longest = 0;
    THRONG_TEAM_MAX (longest, d, box.dim) {
        const bool is_held = throng_is_held(box, d, anchor[d], -slopes[d]) |
                             throng_is_held(box, d, anchor[d], direction[d]);
        direction[d] = is_held ? 0 : direction[d];
        longest = fabs(direction[d]) > longest ? fabs(direction[d]) : longest;
    }
    const double wanted = descent->scale == 0 ? reach / 4 : longest < reach ? longest : reach;
    const double factor = longest > 0 ? wanted / longest : 0;
    double promise = 0;
    THRONG_TEAM_SUM (promise, d, box.dim) {
        direction[d] *= factor;
        promise -= direction[d] * slopes[d];
    }
    descent->promise = promise > 0 && promise < INFINITY ? promise : 0;
    descent->step = 1;
    descent->setbacks = 0;
}

/* Moves the anchor to x, and keeps the step as a pair if the cost curves upward along it. */
THRONG_FUNCTION void throng_advance(throng_box box, throng_descent *descent, double *memory,
                                    const throng_real *x, const double *gradient, double sign,
                                    bool is_first)
{
    const int dim = box.dim;
    const int slot = (descent->newest + 1) % THRONG_LBFGS_PAIRS;
    double *step = throng_pair(dim, memory, slot);
    const double *direction = memory + (size_t)THRONG_DIRECTION * dim;
    double curvature = 0;
    THRONG_TEAM_SUM (curvature, d, dim) {
        const double width = throng_width(box, d);
        const double slope = width > 0 ? sign * gradient[d] * width : 0;
        step[d] = width > 0 ? (x[d] - memory[d]) / width : 0;
        step[dim + d] = direction[d] != 0 ? slope - memory[dim + d] : 0;
        curvature += step[d] * step[dim + d];
        memory[d] = x[d];
        memory[dim + d] = slope;
    }
    const double scale = curvature / throng_dot(dim, step + dim, step + dim);
    if (!is_first && scale > 0 && scale < INFINITY && 1 / curvature < INFINITY) {
        if (THRONG_TEAM_LEADER)
            memory[(size_t)THRONG_LBFGS_ROWS * dim + slot] = 1 / curvature;
        descent->scale = scale;
        descent->newest = slot;
        descent->pairs += descent->pairs < THRONG_LBFGS_PAIRS;
    } else { /* the old pairs would only repeat a step that was too short */
        descent->scale = is_first ? 0 : 3 * descent->scale;
        descent->pairs = 0;
    }
}

/* Learns of x: the point to begin at, or the last trial. */
THRONG_FUNCTION void throng_descend(throng_box box, throng_descent *descent, double *memory,
                                    const throng_real *x, double cost, const double *gradient,
                                    double sign, double reach, bool is_first)
{
    enum { MOST_SETBACKS = 12 };
    const bool gains = is_first || cost < descent->cost;
    if (gains) {
        throng_advance(box, descent, memory, x, gradient, sign, is_first);
        descent->cost = cost;
    } else { /* towards the low point of a parabola */
        const double expected = descent->step * descent->promise;
        descent->step *= fmax(0.1, 0.5 * expected / (expected + (cost - descent->cost)));
        descent->setbacks++;
        const bool is_lost_in_rounding = expected <= 1e-15 * fabs(descent->cost);
        if (descent->setbacks < MOST_SETBACKS && !is_lost_in_rounding)
            return;
        if (descent->pairs == 0 || is_lost_in_rounding) {
            descent->promise = 0;
            return;
        }
        descent->pairs = 0;
    }
    /* At a bound the pairs may point uphill, though the slope itself does not. */
    for (bool again = true; again; descent->pairs = again ? 0 : descent->pairs) {
        throng_aim(box, descent, memory, reach);
        again = descent->promise == 0 && descent->pairs > 0;
    }
    descent->promise = descent->cost < INFINITY ? descent->promise : 0;
}

THRONG_FUNCTION void throng_next_trial(throng_box box, const throng_descent *descent,
                                       const double *memory, throng_real *x)
{
    const double *direction = memory + (size_t)THRONG_DIRECTION * box.dim;
    THRONG_TEAM_FOR (d, box.dim)
        x[d] = (throng_real)throng_into_box(
            box, d, memory[d] + descent->step * direction[d] * throng_width(box, d));
}

/* Where the objective left it, for a job that needs gradients. It is that of the value. */
THRONG_FUNCTION double *throng_gradient_of(const throng_search *search, int candidate)
{
    return (double *)throng_state(search, THRONG_GRADIENTS) + (size_t)candidate * search->dim;
}

#endif
