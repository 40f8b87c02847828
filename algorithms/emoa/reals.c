/* Children of real variables. */
#include "population.h"

/* Where a variable has no bound, the core gives it one this far out. Its range then says nothing.
 */
static bool is_unbounded(const population *own, int d)
{
    return own->shape->start_count > 0 && own->upper[d] - own->lower[d] >= 1e12;
}

typedef struct interval {
    double lower, upper;
} interval;

/* The variable's range, or without a bound some times the point's size around it. */
static interval reach_of(const population *own, const double *x, int d)
{
    if (!is_unbounded(own, d))
        return (interval){own->lower[d], own->upper[d]};
    double size = fabs(x[d]);
    for (int other = 0; other < own->dim; other++)
        size = is_unbounded(own, other) ? fmax(size, 0.1 * fabs(x[other])) : size;
    size = size > 0 ? size : 1;
    return (interval){fmax(x[d] - 3 * size, own->lower[d]), fmin(x[d] + 3 * size, own->upper[d])};
}

static double width_of(interval reach)
{
    return reach.upper - reach.lower;
}

static void draw(population *own, double *x)
{
    for (int d = 0; d < own->dim; d++) {
        const interval reach = own->generation > 0 ? reach_of(own, parent_at(own, 0), d)
                                                   : (interval){own->lower[d], own->upper[d]};
        x[d] = reach.lower + random_share(own) * width_of(reach);
    }
}

bool has_unbounded_variable(const population *own)
{
    for (int d = 0; d < own->dim; d++)
        if (is_unbounded(own, d))
            return true;
    return false;
}

/* The next variable to mutate, each with this chance. Skipping ahead spares a draw for each. */
static int next_mutated(population *own, int last, double log_of_miss)
{
    return (int)fmin(last + 1 + log(1 - random_share(own)) / log_of_miss, own->dim);
}

static double log_of_miss(const population *own, double mutations)
{
    return mutations < own->dim ? log1p(-mutations / own->dim) : -INFINITY;
}

/* ---- As published ---- */

static void mutate_within_bounds(population *own, double *x)
{
    const double *options = own->shape->options;
    const double miss = log_of_miss(own, options[NSGA_MUTATION]);
    for (int d = -1; miss < 0 && (d = next_mutated(own, d, miss)) < own->dim;) {
        const interval reach = reach_of(own, x, d);
        x[d] = bounded_mutation(x[d], reach.lower, reach.upper, options[NSGA_MUTATION_INDEX],
                                random_share(own));
    }
}

static void cross(population *own, int first, int second, double *x, double *twin)
{
    const double *options = own->shape->options;
    memcpy(x, parent_at(own, first), (size_t)own->dim * sizeof *x);
    memcpy(twin, parent_at(own, second), (size_t)own->dim * sizeof *x);
    const bool crosses = random_share(own) < options[NSGA_CROSSOVER];
    for (int d = 0; crosses && d < own->dim; d++) {
        const uint64_t bits = random_bits(own);
        if (bits & 1)
            continue;
        const double u = (double)(bits >> 11) * 0x1p-53;
        const double a = bits & 2 ? twin[d] : x[d];
        const double b = bits & 2 ? x[d] : twin[d];
        const double index = options[NSGA_CROSSOVER_INDEX];
        x[d] = bounded_sbx_child(a, b, own->lower[d], own->upper[d], index, u);
        const double room = a < b ? fmin(a - own->lower[d], own->upper[d] - b)
                                  : fmin(b - own->lower[d], own->upper[d] - a);
        twin[d] = is_sbx_cut(fabs(a - b), room, index)
                      ? bounded_sbx_child(b, a, own->lower[d], own->upper[d], index, u)
                      : b + (a - x[d]);
    }
    mutate_within_bounds(own, x);
    mutate_within_bounds(own, twin);
}

/* ---- The default method's ---- */

/* Until then a difference is only a random jump. And a child that leaves the box must not be put on
 * its wall, where many optima lie, or all would gather there before they have seen the rest. */
static bool has_gathered(const population *own)
{
    return own->generation >= 2 * (int64_t)own->dim;
}

static void mutate(population *own, double mutations, double *x)
{
    const double miss = log_of_miss(own, mutations);
    for (int d = -1; (d = next_mutated(own, d, miss)) < own->dim;) {
        const double step = width_of(reach_of(own, x, d)) *
                            polynomial_step(1, 1, EMOA_USUAL_INDEX, random_share(own));
        const bool is_whole = own->shape->flags && own->shape->flags[d] == THRONG_INTEGER;
        const double unit = copysign(1, step);
        const bool fits = x[d] + unit >= own->lower[d] && x[d] + unit <= own->upper[d];
        x[d] += is_whole && fabs(step) < 1 ? (fits ? unit : -unit) : step;
    }
}

static const double *any_parent(population *own)
{
    return parent_at(own, random_below(own, own->size));
}

static void blend(population *own, double *x)
{
    const double *mate = any_parent(own);
    for (int d = 0; d < own->dim; d++) {
        const uint64_t bits = random_bits(own);
        if (bits & 1)
            x[d] = sbx_child(bits & 2 ? mate[d] : x[d], bits & 2 ? x[d] : mate[d], INFINITY,
                             EMOA_USUAL_INDEX, (double)(bits >> 11) * 0x1p-53);
    }
    mutate(own, 1, x);
}

/* Uniform crossover, and a step in one variable of any size from a hundredth of its range. At first
 * a few children are their parents' mean instead, which offsets the others' drift outwards. */
static void mix_and_jump(population *own, double *x)
{
    const double *mate = any_parent(own);
    const bool averages = !has_gathered(own) && random_share(own) < 0.125;
    for (int d = 0; d < own->dim; d++)
        x[d] = averages ? x[d] / 2 + mate[d] / 2 : random_bits(own) & 1 ? mate[d] : x[d];
    const int d = random_below(own, own->dim);
    const double reach = 3 * exp(-6 * random_share(own));
    x[d] += width_of(reach_of(own, x, d)) * reach * (2 * random_share(own) - 1);
}

/* A whole difference leads from one local optimum of a variable to another, and a half between. */
static void add_few_differences(population *own, double *x)
{
    const double *a = any_parent(own);
    const double *b = any_parent(own);
    const double *base = random_bits(own) & 1 ? any_parent(own) : x;
    const double weight = random_bits(own) & 1 ? 1 : 0.5;
    const int surely = random_below(own, own->dim);
    for (int d = 0; d < own->dim; d++)
        if (d == surely || random_share(own) < 0.2)
            x[d] = base[d] + weight * (a[d] - b[d]);
    mutate(own, 0.2, x);
}

/* It follows a valley or a constraint, whichever way that lies among the variables. */
static void add_local_difference(population *own, int parent, double *x)
{
    const double *a = parent_at(own, pick_neighbour(own, parent));
    const double *b = parent_at(own, pick_neighbour(own, parent));
    for (int d = 0; d < own->dim; d++)
        x[d] += 0.5 * (a[d] - b[d]);
    mutate(own, 0.2, x);
}

enum { BLEND, MIX_AND_JUMP, FEW_DIFFERENCES, LOCAL_DIFFERENCE };

/* Survival underrates the local difference, whose rare successes are the large ones. */
static void suggest_shares(const population *own, double *least)
{
    const double age = (double)own->generation / own->dim;
    least[BLEND] = least[MIX_AND_JUMP] = has_gathered(own) ? 0.1 : 0.5;
    least[FEW_DIFFERENCES] = has_gathered(own) ? 0.1 : 0;
    least[LOCAL_DIFFERENCE] = has_gathered(own) ? fmin(0.1 + age / 200, 0.3) : 0;
}

static void vary(population *own, int kind, int parent, double *x)
{
    const double *start = parent_at(own, parent);
    memcpy(x, start, (size_t)own->dim * sizeof *x);
    if (kind == BLEND)
        blend(own, x);
    else if (kind == MIX_AND_JUMP)
        mix_and_jump(own, x);
    else if (kind == FEW_DIFFERENCES)
        add_few_differences(own, x);
    else
        add_local_difference(own, parent, x);
    for (int d = 0; !has_gathered(own) && d < own->dim; d++) {
        const double wall = x[d] < own->lower[d] ? own->lower[d] : own->upper[d];
        if (x[d] < own->lower[d] || x[d] > own->upper[d])
            x[d] = wall + random_share(own) * (start[d] - wall);
    }
}

const variation real_variation = {draw, cross, suggest_shares, vary};
