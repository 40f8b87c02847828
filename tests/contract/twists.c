#include "twists.h"

/* X(name, the change to trial t). None changes a size, which would cost a GPU kernel. */
#define TWISTS(X)                                                                                  \
    X(nan_on_the_left, t->shape = NAN_ON_THE_LEFT)                                                 \
    X(pit_on_the_left, t->shape = PIT_ON_THE_LEFT)                                                 \
    X(always_nan, t->shape = ALWAYS_NAN)                                                           \
    X(always_overflowing, t->shape = ALWAYS_OVERFLOWING)                                           \
    X(many_ties, t->shape = TERRACES)                                                              \
    X(nothing_but_ties, t->shape = FLAT)                                                           \
    X(one_variable_fixed, t->fixed = 1)                                                            \
    X(all_variables_fixed, t->fixed = t->dim)                                                      \
    X(slope_to_a_wall, t->shape = SLOPE, t->lower = -1.5, t->upper = 1.5)                          \
    X(wall_between_floats, t->shape = SLOPE, t->lower = 1e-4, t->upper = 0.1)                      \
    X(narrow_box, t->lower = 1, t->upper = 1 + (t->setup.f32 ? 0x1p-23 : 0x1p-52))                 \
    X(widest_box, t->shape = SLOPE, t->upper = t->setup.f32 ? 1e30 : 1e300, t->lower = -t->upper)  \
    X(budget_of_1, t->evals = 1)                                                                   \
    X(budget_of_5, t->evals = 5)                                                                   \
    X(budget_of_1003, t->evals = 1003)                                                             \
    X(raised, t->offset = 100)                                                                     \
    X(negative, t->offset = -1000)                                                                 \
    X(tiny_values, t->scale = 1e-9)                                                                \
    X(maximised, t->maximize = true)                                                               \
    X(start_at_the_optimum, t->start = START_NEAREST_ZERO)                                         \
    X(start_at_a_corner, t->start = START_AT_A_CORNER)                                             \
    X(stop_request, t->stop_after = 150, t->evals = INT64_C(1) << 50)                              \
    X(time_limit, t->time = 0.002, t->evals = 0)                                                   \
    X(target, t->target = 20)                                                                      \
    X(stagnation, t->stagnation = 70)                                                              \
    X(three_runs, t->runs = 3, t->first_run = 5)                                                   \
    X(seven_threads, t->threads = 7)                                                               \
    X(largest_seed, t->seed = INT64_MAX)                                                           \
    X(traced, t->trace = true)

#define DEFINE(name, ...)                                                                          \
    static void name(trial *t)                                                                     \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
    }
TWISTS(DEFINE)

#define LIST(name, ...) {#name, name},
static const struct {
    const char *name;
    void (*apply)(trial *t);
} twists[] = {TWISTS(LIST)};

int twist_count(void)
{
    return COUNT_OF(twists);
}

void apply_twist(int twist, trial *t)
{
    twists[twist].apply(t);
    t->name = text("%s[%s]", t->name, twists[twist].name);
}
