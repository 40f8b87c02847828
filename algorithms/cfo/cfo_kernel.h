/* Central force optimisation (Formato, 2010). Probes fall toward better ones, those that leave the
 * box are fetched back, and the box closes in on the best point. Nothing is random.
 *
 * A sweep is many such systems, which differ in their first layout and their number of probes. They
 * all step together, and a generation's candidates are the probes of those that have not stopped.
 *
 * A system's probes lie in slots, 32 to a bundle. For the forces a bundle is also kept turned, as a
 * line of 32 numbers per axis, so that lanes take a probe each and no sum crosses lanes. There
 * positions are in units of the box and masses in units of the costs' spread: nothing overflows.
 */
#ifndef CFO_KERNEL_H
#define CFO_KERNEL_H

#include <throng/method.h>

#define THRONG_METHOD_HAS_WORK

enum { CFO_VARIANT, CFO_SWEEP, CFO_GAMMA, CFO_MASS, CFO_POWER, CFO_TOLERANCE };
enum { CFO_PARAMETER_FREE, CFO_PSEUDO_RANDOM };
enum { CFO_RELATIVE, CFO_ABSOLUTE };
enum { CFO_SQUARES, CFO_FIRST_POWERS };
enum {
    CFO_SYSTEMS,
    CFO_BOXES,     /* three rows per system: lower, upper, and its best point */
    CFO_POSITIONS, /* two rows per slot, which steps use in turn */
    CFO_COSTS,     /* per slot */
    CFO_EXTREMES,  /* per bundle */
    CFO_TURNED,
    CFO_PULLS, /* turned likewise */
    CFO_SLICE_PULLS,
    CFO_SEATS, /* per candidate */
    CFO_CANDIDATES
};
enum { CFO_SURVEY, CFO_REVIEW, CFO_ATTRACT, CFO_COUNT, CFO_STAGE_COUNT };

enum {
    CFO_GAMMAS = 11,
    CFO_BUNDLE = 32,
    CFO_SLICES =
        8, /* a pull is summed over each of these shares of the system, and then over them */
    CFO_AT_ONCE = 4,
    CFO_LONGEST_WINDOW = 50,
    CFO_MOST_STEPS = 1000
};

typedef struct cfo_system {
    int probes, first_bundle;
    bool active, shrunk;
    throng_real size;                /* the box's longest side */
    throng_real gain;                /* from a pull to an acceleration */
    double step_cost, mass_per_cost; /* the step's best cost, and the inverse of half the spread */
    double best_cost;                /* of all its steps */
    double recent[CFO_LONGEST_WINDOW]; /* the last steps' best costs */
} cfo_system;

typedef struct cfo_extremes {
    double best, worst; /* among valid costs, but the worst is feasible if the best is */
    int best_slot;
} cfo_extremes;

typedef struct cfo_seat {
    int system, slot;
} cfo_seat;

/* ---- The sweep ---- */

/* A full sweep has 2, 4, .. probes per axis: this many levels, each with every gamma. */
THRONG_FUNCTION int cfo_levels(int dim)
{
    return dim <= 6 ? 7 : dim <= 10 ? 6 : dim <= 15 ? 5 : dim <= 20 ? 4 : dim <= 30 ? 3 : 2;
}

THRONG_FUNCTION int cfo_system_count(int dim, bool sweeps)
{
    return sweeps ? CFO_GAMMAS * cfo_levels(dim) : 1;
}

/* A system's share of the population is its level, counted from 1. */
THRONG_FUNCTION int cfo_shares_before(int system)
{
    const int level = system / CFO_GAMMAS;
    return (level + 1) * (CFO_GAMMAS * level + 2 * (system % CFO_GAMMAS)) / 2;
}

/* With a spare for each system, whose last one may be partly empty. */
THRONG_FUNCTION int cfo_bundles_before(int probes, int system)
{
    return probes / CFO_BUNDLE + system;
}

THRONG_FUNCTION int cfo_count(const throng_search *search)
{
    return cfo_system_count(search->dim, throng_choice(search, CFO_SWEEP));
}

THRONG_FUNCTION int cfo_probes_before(const throng_search *search, int system)
{
    return (int)((int64_t)search->population * cfo_shares_before(system) /
                 cfo_shares_before(cfo_count(search)));
}

/* ---- The state ---- */

THRONG_FUNCTION cfo_system *cfo_system_at(const throng_search *search, int system)
{
    return (cfo_system *)throng_state(search, CFO_SYSTEMS) + system;
}

enum { CFO_LOWER, CFO_UPPER, CFO_BEST };

THRONG_FUNCTION throng_real *cfo_box(const throng_search *search, int system, int which)
{
    return throng_row(search, CFO_BOXES, 3 * system + which);
}

THRONG_FUNCTION throng_real *cfo_position(const throng_search *search, int slot, int64_t step)
{
    return throng_row(search, CFO_POSITIONS, 2 * slot + (int)(step & 1));
}

/* A bundle's line for axis d. */
THRONG_FUNCTION throng_real *cfo_line(const throng_search *search, int array, int bundle, int d)
{
    return (throng_real *)throng_state(search, array) +
           ((size_t)bundle * (size_t)search->dim + (size_t)d) * CFO_BUNDLE;
}

typedef struct cfo_bundle {
    int system;
    int probes; /* 0 in a spare bundle, or if the system has stopped */
    int first_candidate;
} cfo_bundle;

THRONG_FUNCTION cfo_bundle cfo_find_bundle(const throng_search *search, int bundle)
{
    const cfo_system *system = cfo_system_at(search, 0);
    cfo_bundle found = {0, 0, 0};
    for (; found.system + 1 < cfo_count(search) && system[1].first_bundle <= bundle; system++) {
        found.first_candidate += system->active ? system->probes : 0;
        found.system++;
    }
    const int earlier = (bundle - system->first_bundle) * CFO_BUNDLE;
    const int left = system->active ? system->probes - earlier : 0;
    found.probes = left < 0 ? 0 : left < CFO_BUNDLE ? left : CFO_BUNDLE;
    found.first_candidate += earlier;
    return found;
}

/* ---- After a step: each bundle's extremes, then each system's verdict ---- */

/* Ties go to the later probe. */
THRONG_FUNCTION cfo_extremes cfo_widen(const throng_search *search, cfo_extremes held,
                                       cfo_extremes later)
{
    if (throng_is_infeasible(search, held.best) != throng_is_infeasible(search, later.best))
        return later.best < held.best ? later : held;
    held.best_slot = later.best <= held.best ? later.best_slot : held.best_slot;
    held.best = later.best <= held.best ? later.best : held.best;
    held.worst = later.worst > held.worst ? later.worst : held.worst;
    return held;
}

THRONG_FUNCTION void cfo_survey(const throng_search *search, int bundle)
{
    const double *costs = (const double *)throng_state(search, CFO_COSTS);
    const int first = bundle * CFO_BUNDLE;
    const int end = first + cfo_find_bundle(search, bundle).probes;
    cfo_extremes extremes = {INFINITY, -INFINITY, first};
    for (int slot = first; slot < end; slot++) {
        const cfo_extremes own = {costs[slot], costs[slot] < INFINITY ? costs[slot] : -INFINITY,
                                  slot};
        extremes = cfo_widen(search, extremes, own);
    }
    ((cfo_extremes *)throng_state(search, CFO_EXTREMES))[bundle] = extremes;
}

THRONG_FUNCTION void cfo_measure_box(const throng_search *search, int index)
{
    const throng_real *lower = cfo_box(search, index, CFO_LOWER);
    const throng_real *upper = cfo_box(search, index, CFO_UPPER);
    throng_real size = THRONG_REAL(sizeof size == sizeof(float) ? 1e-37 : 1e-307); /* invertible */
    THRONG_TEAM_MAX (size, d, search->dim)
        size = upper[d] - lower[d] > size ? upper[d] - lower[d] : size;
    if (THRONG_TEAM_LEADER)
        cfo_system_at(search, index)->size = size;
}

THRONG_FUNCTION void cfo_open_system(const throng_search *search, int index)
{
    throng_real *lower = cfo_box(search, index, CFO_LOWER);
    throng_real *upper = cfo_box(search, index, CFO_UPPER);
    THRONG_EACH_COORDINATE (d, search) {
        lower[d] = throng_lower(search, d);
        upper[d] = throng_upper(search, d);
    }
    cfo_measure_box(search, index);
    if (THRONG_TEAM_LEADER) {
        cfo_system *system = cfo_system_at(search, index);
        const int earlier = cfo_probes_before(search, index);
        system->probes = cfo_probes_before(search, index + 1) - earlier;
        system->first_bundle = cfo_bundles_before(earlier, index);
        system->active = system->probes > 0;
        system->best_cost = INFINITY;
    }
}

/* Whether the system has had its steps, or its best cost has stood still through the window. */
THRONG_FUNCTION bool cfo_stops(const throng_search *search, cfo_system *system, int step,
                               double unit)
{
    const bool parameter_free = throng_choice(search, CFO_VARIANT) == CFO_PARAMETER_FREE;
    const int window = parameter_free ? 25 : CFO_LONGEST_WINDOW;
    system->recent[step % window] = system->step_cost;
    if (step < window + 10)
        return false;
    double drift = 0;
    for (int i = 0; i < window; i++)
        drift += system->recent[i] - system->step_cost;
    return fabs(drift) < window * throng_number(search, CFO_TOLERANCE) * unit ||
           (drift == 0 && throng_number(search, CFO_TOLERANCE) > 0) ||
           step == (parameter_free ? CFO_MOST_STEPS : 500);
}

/* On one thread. Costs are halved first, so that their difference is finite. */
THRONG_FUNCTION void cfo_judge_step(const throng_search *search, cfo_system *system, int step,
                                    cfo_extremes extremes)
{
    const double half_spread = extremes.worst / 2 - extremes.best / 2;
    const double spread = half_spread > 1e-300 ? 2 * half_spread : 0;
    system->step_cost = extremes.best;
    system->mass_per_cost = spread > 0 ? 1 / half_spread : 0;
    system->best_cost = extremes.best < system->best_cost ? extremes.best : system->best_cost;

    const bool relative = throng_choice(search, CFO_MASS) == CFO_RELATIVE;
    const bool squares = throng_choice(search, CFO_POWER) == CFO_SQUARES;
    const double gain = relative ? system->size : squares ? spread / system->size * spread : spread;
    const double largest = sizeof(throng_real) == sizeof(float) ? 1e38 : 1e308;
    system->gain = (throng_real)(gain < largest ? gain : largest);
    system->active = !cfo_stops(search, system, step, relative ? spread : 1);
}

THRONG_FUNCTION void cfo_review(const throng_search *search, int index)
{
    cfo_system *system = cfo_system_at(search, index);
    if (!system->active)
        return;
    const cfo_extremes *surveyed =
        (const cfo_extremes *)throng_state(search, CFO_EXTREMES) + system->first_bundle;
    cfo_extremes extremes = surveyed[0];
    for (int i = 1; i * CFO_BUNDLE < system->probes; i++)
        extremes = cfo_widen(search, extremes, surveyed[i]);

    const int step = (int)search->age - 1;
    const int interval = throng_choice(search, CFO_VARIANT) == CFO_PARAMETER_FREE ? 10 : 20;
    const bool shrinks = step >= 20 && step % interval == 0;
    const bool improved = extremes.best <= system->best_cost;
    const throng_real *leader = cfo_position(search, extremes.best_slot, step);
    throng_real *lower = cfo_box(search, index, CFO_LOWER);
    throng_real *upper = cfo_box(search, index, CFO_UPPER);
    throng_real *best = cfo_box(search, index, CFO_BEST);
    THRONG_EACH_COORDINATE (d, search) {
        best[d] = improved ? leader[d] : best[d];
        lower[d] += shrinks ? (best[d] - lower[d]) / 2 : 0;
        upper[d] -= shrinks ? (upper[d] - best[d]) / 2 : 0;
    }
    throng_meet();
    if (THRONG_TEAM_LEADER) {
        cfo_judge_step(search, system, step, extremes);
        system->shrunk = shrinks;
    }
    cfo_measure_box(search, index);
}

/* ---- The forces ---- */

/* From 0 for the step's best probe down to -1 for its worst. An invalid one is lighter still, as
 * is an infeasible one beside feasible ones, and one past the system's last attracts nothing. */
THRONG_FUNCTION throng_real cfo_mass(const throng_search *search, const cfo_system *system,
                                     int probe)
{
    const double cost = ((const double *)throng_state(
        search, CFO_COSTS))[system->first_bundle * CFO_BUNDLE + probe];
    const double valid = (system->step_cost / 2 - cost / 2) * system->mass_per_cost;
    const bool is_like_the_best =
        throng_is_infeasible(search, cost) == throng_is_infeasible(search, system->step_cost);
    return (throng_real)(probe < system->probes && cost < INFINITY && is_like_the_best ? valid
                                                                                       : -2);
}

/* What to multiply the way to a probe by. Coincident ones get a finite weight, and so no pull. */
THRONG_FUNCTION throng_real cfo_weight(const throng_search *search, throng_real mass_gap,
                                       throng_real squared_distance)
{
    const throng_real least = THRONG_REAL(sizeof least == sizeof(float) ? 1e-30 : 1e-200);
    const throng_real squared = squared_distance > least ? squared_distance : least;
    const throng_real gap = mass_gap > 0 ? mass_gap : 0;
    return throng_choice(search, CFO_POWER) == CFO_SQUARES ? gap * gap * (1 / squared)
                                                           : gap * (1 / sqrt(squared));
}

/* In whole bundles. */
THRONG_FUNCTION int cfo_slice_length(const cfo_system *system)
{
    return ((system->probes - 1) / (CFO_SLICES * CFO_BUNDLE) + 1) * CFO_BUNDLE;
}

/* Adds the pulls of CFO_AT_ONCE probes, from `first` on, to the bundle's sums for the slice. */
THRONG_FUNCTION void cfo_add_pulls(const throng_search *search, const cfo_system *system,
                                   int bundle, const throng_real *masses, int first)
{
    const int source = system->first_bundle + first / CFO_BUNDLE;
    throng_real weights[CFO_AT_ONCE][CFO_BUNDLE] = {{0}}; /* squared distances at first */
    for (int d = 0; d < search->dim; d++) {
        const throng_real *here = cfo_line(search, CFO_TURNED, bundle, d);
        const throng_real *there = cfo_line(search, CFO_TURNED, source, d) + first % CFO_BUNDLE;
        THRONG_TEAM_FOR (lane, CFO_BUNDLE)
            for (int k = 0; k < CFO_AT_ONCE; k++) {
                const throng_real way = throng_gather(search, there, k) - here[lane];
                weights[k][lane] = throng_fma(way, way, weights[k][lane]);
            }
    }
    for (int k = 0; k < CFO_AT_ONCE; k++) {
        const throng_real mass = cfo_mass(search, system, first + k);
        THRONG_TEAM_FOR (lane, CFO_BUNDLE)
            weights[k][lane] = cfo_weight(search, mass - masses[lane], weights[k][lane]);
    }
    for (int d = 0; d < search->dim; d++) {
        const throng_real *here = cfo_line(search, CFO_TURNED, bundle, d);
        const throng_real *there = cfo_line(search, CFO_TURNED, source, d) + first % CFO_BUNDLE;
        throng_real *sums = cfo_line(search, CFO_SLICE_PULLS, bundle, d);
        THRONG_TEAM_FOR (lane, CFO_BUNDLE) {
            throng_real sum = sums[lane];
            for (int k = 0; k < CFO_AT_ONCE; k++)
                sum =
                    throng_fma(weights[k][lane], throng_gather(search, there, k) - here[lane], sum);
            sums[lane] = sum;
        }
    }
}

THRONG_FUNCTION void cfo_sum_pulls(const throng_search *search, const cfo_system *system,
                                   int bundle)
{
    throng_real masses[CFO_BUNDLE];
    THRONG_TEAM_FOR (lane, CFO_BUNDLE)
        masses[lane] =
            cfo_mass(search, system, (bundle - system->first_bundle) * CFO_BUNDLE + lane);
    throng_real *pulls = cfo_line(search, CFO_PULLS, bundle, 0);
    throng_real *slice_pulls = cfo_line(search, CFO_SLICE_PULLS, bundle, 0);
    const int length = cfo_slice_length(system);
    for (int start = 0; start < system->probes; start += length) {
        for (int first = start; first < start + length && first < system->probes;
             first += CFO_AT_ONCE)
            cfo_add_pulls(search, system, bundle, masses, first);
        THRONG_TEAM_FOR (i, search->dim * CFO_BUNDLE) {
            const throng_real so_far = pulls[i];
            pulls[i] = (start > 0 ? so_far : 0) + slice_pulls[i];
            slice_pulls[i] = 0;
        }
    }
}

/* On one thread: gives the bundle's probes their places in the generation. */
THRONG_FUNCTION void cfo_seat_probes(const throng_search *search, int bundle, cfo_bundle found)
{
    cfo_seat *seats = (cfo_seat *)throng_state(search, CFO_SEATS) + found.first_candidate;
    for (int i = 0; i < found.probes; i++) {
        seats[i].system = found.system;
        seats[i].slot = bundle * CFO_BUNDLE + i;
    }
    if (bundle > 0)
        return;
    int32_t candidates = 0;
    for (int i = 0; i < cfo_count(search); i++)
        candidates += cfo_system_at(search, i)->active ? cfo_system_at(search, i)->probes : 0;
    *(int32_t *)throng_state(search, CFO_CANDIDATES) = candidates;
}

THRONG_FUNCTION void cfo_attract(const throng_search *search, int bundle)
{
    const cfo_bundle found = cfo_find_bundle(search, bundle);
    if (THRONG_TEAM_LEADER)
        cfo_seat_probes(search, bundle, found);
    if (found.probes > 0 && search->age > 1) /* the first step has no acceleration */
        cfo_sum_pulls(search, cfo_system_at(search, found.system), bundle);
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int item)
{
    if (stage == CFO_ATTRACT)
        cfo_attract(search, item);
    else if (stage == CFO_REVIEW && search->age == 0)
        cfo_open_system(search, item);
    else if (stage == CFO_REVIEW)
        cfo_review(search, item);
    else if (search->age > 0 && THRONG_TEAM_LEADER)
        cfo_survey(search, item);
}

/* ---- The probes ---- */

THRONG_FUNCTION cfo_seat cfo_seat_of(const throng_search *search, int candidate)
{
    return ((const cfo_seat *)throng_state(search, CFO_SEATS))[candidate];
}

/* Probes lie evenly along lines, one per axis, that cross on the box's diagonal. */
THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    const cfo_seat seat = cfo_seat_of(search, candidate);
    const cfo_system *system = cfo_system_at(search, seat.system);
    const int64_t probe = seat.slot - system->first_bundle * CFO_BUNDLE;
    const int64_t axis = ((probe + 1) * search->dim - 1) / system->probes;
    const int64_t first = axis * system->probes / search->dim;
    const int64_t last = (axis + 1) * system->probes / search->dim - 1;
    const throng_real along = last > first
                                  ? (throng_real)(probe - first) / (throng_real)(last - first)
                                  : THRONG_REAL(0.5);
    const throng_real gamma = throng_choice(search, CFO_SWEEP)
                                  ? (throng_real)(seat.system % CFO_GAMMAS) / (CFO_GAMMAS - 1)
                                  : (throng_real)throng_number(search, CFO_GAMMA);
    THRONG_EACH_COORDINATE (d, search) {
        const throng_real lower = throng_lower(search, d);
        x[d] = lower + (d == axis ? along : gamma) * (throng_upper(search, d) - lower);
    }
}

/* A coordinate that has left the box comes back to a share of the way from that wall to where it
 * was before. */
THRONG_FUNCTION throng_real cfo_retrieve(throng_real x, throng_real before, throng_real lower,
                                         throng_real upper, throng_real share)
{
    const throng_real back =
        x < lower ? lower + share * (before - lower) : upper - share * (upper - before);
    return ((x >= lower) & (x <= upper)) ? x : throng_clamp(back, lower, upper);
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    const cfo_seat seat = cfo_seat_of(search, candidate);
    const cfo_system *system = cfo_system_at(search, seat.system);
    const throng_real *lower = cfo_box(search, seat.system, CFO_LOWER);
    const throng_real *upper = cfo_box(search, seat.system, CFO_UPPER);
    const throng_real *position = cfo_position(search, seat.slot, search->age - 1);
    const throng_real *earlier = cfo_position(search, seat.slot, search->age);
    const throng_real *pull =
        cfo_line(search, CFO_PULLS, seat.slot / CFO_BUNDLE, 0) + seat.slot % CFO_BUNDLE;
    const throng_real share = (throng_real) * (const int *)throng_variables(search) / 20;
    const throng_real gain = system->gain;
    const bool shrunk = system->shrunk;
    THRONG_EACH_COORDINATE (d, search) {
        const throng_real inside = cfo_retrieve(position[d], earlier[d], lower[d], upper[d], share);
        const throng_real here = shrunk ? inside : position[d];
        x[d] = cfo_retrieve(here + gain * pull[d * CFO_BUNDLE], here, lower[d], upper[d], share);
    }
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    const cfo_seat seat = cfo_seat_of(search, candidate);
    const throng_real scale = 1 / cfo_system_at(search, seat.system)->size;
    const throng_real *lower = cfo_box(search, seat.system, CFO_LOWER);
    throng_real *position = cfo_position(search, seat.slot, search->age);
    throng_real *turned =
        cfo_line(search, CFO_TURNED, seat.slot / CFO_BUNDLE, 0) + seat.slot % CFO_BUNDLE;
    THRONG_EACH_COORDINATE (d, search) {
        position[d] = x[d];
        /* A local step can take a probe far outside a small box. */
        turned[d * CFO_BUNDLE] =
            throng_clamp((x[d] - lower[d]) * scale, THRONG_REAL(-1e15), THRONG_REAL(1e15));
    }
    if (THRONG_TEAM_LEADER)
        ((double *)throng_state(search, CFO_COSTS))[seat.slot] = cost;
}

/* Steps the retrieval's share, in twentieths: a sum of reals would wrap a step early. */
THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)candidate, (void)cost;
    int *share = (int *)throng_variables(search);
    const int next = *share + (throng_choice(search, CFO_VARIANT) == CFO_PARAMETER_FREE ? 2 : 1);
    *share = search->age == 0 ? 10 : next > 20 ? 1 : next;
    return false;
}

#endif
