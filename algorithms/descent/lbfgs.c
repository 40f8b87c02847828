/* Limited-memory BFGS (Nocedal, 1980), on the variables that no bound holds. Slopes cost n
 * evaluations, so it can afford to remember far more steps than is usual. */
#include <math.h>

#include "steps.h"
#include "vectors.h"

static int capacity(int n)
{
    const double most_numbers = 1 << 19;
    return (int)fmax(6, fmin(4.0 * n, most_numbers / fmax(n, 1)));
}

typedef struct history {
    double *last_slopes, *is_free;
    double *steps, *changes; /* a ring of pairs */
    double *curvatures, *inverses, *weights;
    bool are_all_free;
} history;

static size_t memory_size(int n, int m)
{
    (void)m;
    return 2 * (size_t)n + (size_t)capacity(n) * (2 * (size_t)n + 3);
}

static history history_of(const descent_view *view)
{
    const size_t n = (size_t)view->n;
    const size_t pairs = (size_t)capacity(view->n);
    double *next = view->memory;
    history own = {.are_all_free = true};
    own.last_slopes = take(&next, n);
    own.is_free = take(&next, n);
    own.steps = take(&next, pairs * n);
    own.changes = take(&next, pairs * n);
    own.curvatures = take(&next, pairs);
    own.inverses = take(&next, pairs);
    own.weights = take(&next, pairs);
    return own;
}

/* Over the free variables. Mostly they all are. */
static double free_dot(const history *own, const double *a, const double *b, int n)
{
    if (own->are_all_free)
        return dot(a, b, n);
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += own->is_free[i] * a[i] * b[i];
    return sum;
}

/* Returns whether the set has changed. */
static bool find_free(const descent_view *view, history *own)
{
    bool has_changed = false;
    for (int i = 0; i < view->n; i++) {
        const double is_free =
            descent_room(view, i, view->slopes[i] > 0 ? view->lower : view->upper) != 0;
        has_changed |= is_free != own->is_free[i];
        own->is_free[i] = is_free;
        own->are_all_free &= is_free != 0;
    }
    return has_changed;
}

/* The two loops. A pair that does not curve upward among the free variables is passed over. The
 * model starts from the flattest curvature seen, since BFGS corrects one that is too low sooner. */
static void apply_inverse(const descent_view *view, const history *own, bool has_new_set)
{
    const int n = view->n;
    const int ring = capacity(n);
    const int end = view->own->updates;
    const int first = end > ring ? end - ring : 0;
    double *direction = view->direction;
    double inverse = 0;
    for (int k = end - 1; k >= first; k--) {
        const int slot = k % ring;
        const double *step = own->steps + (size_t)slot * (size_t)n;
        const double *change = own->changes + (size_t)slot * (size_t)n;
        if (has_new_set || k == end - 1) {
            own->curvatures[slot] = free_dot(own, step, change, n);
            own->inverses[slot] =
                sqrt(free_dot(own, step, step, n)) / sqrt(free_dot(own, change, change, n));
        }
        if (!(own->curvatures[slot] > 0))
            continue;
        inverse = fmax(inverse, own->inverses[slot]);
        own->weights[slot] = free_dot(own, step, direction, n) / own->curvatures[slot];
        add_multiple(direction, -own->weights[slot], change, n);
    }
    const double first_step = 0.1;
    scale(direction,
          inverse > 0 ? inverse : first_step / sqrt(free_dot(own, direction, direction, n)), n);
    for (int k = first; k < end; k++) {
        const int slot = k % ring;
        if (!(own->curvatures[slot] > 0))
            continue;
        const double back = free_dot(own, own->changes + (size_t)slot * (size_t)n, direction, n) /
                            own->curvatures[slot];
        add_multiple(direction, own->weights[slot] - back, own->steps + (size_t)slot * (size_t)n,
                     n);
    }
}

static bool direct(const descent_view *view)
{
    const int n = view->n;
    history own = history_of(view);
    double largest = 0;
    for (int i = 0; i < n; i++)
        largest = fmax(largest, fabs(view->slopes[i]));
    if (view->own->has_moved) {
        const size_t at = (size_t)(view->own->updates++ % capacity(n)) * (size_t)n;
        for (int i = 0; i < n; i++) {
            own.steps[at + i] = view->step[i];
            own.changes[at + i] = view->slopes[i] - own.last_slopes[i];
        }
    }
    for (int i = 0; i < n; i++)
        view->direction[i] = -(own.last_slopes[i] = view->slopes[i]);
    const bool has_new_set = find_free(view, &own);
    apply_inverse(view, &own, has_new_set);
    for (int i = 0; i < n; i++)
        if (!own.is_free[i] ||
            descent_room(view, i, view->direction[i] < 0 ? view->lower : view->upper) == 0)
            view->direction[i] = 0;
    view->own->merit = view->numbers[0];
    view->own->slope = dot(view->slopes, view->direction, n);
    return largest > 0 && isfinite(view->own->slope);
}

static double merit(const descent_view *view, const double *numbers)
{
    (void)view;
    return numbers[0];
}

const descent_model lbfgs_model = {memory_size, direct, merit, .takes_any_length = true};
