/* Minima hopping (Goedecker, 2004), with the softening and the feedback of Schoenborn et al.
 * (2009).
 *
 * A walker sits in a minimum, its home. It picks a random direction and softens it, which turns it
 * towards the low barriers; escapes that way by molecular dynamics; and relaxes into a minimum. Its
 * kinetic energy grows while it finds only minima that it knows, and the rise that it will accept
 * adapts so that it accepts half of the others.
 *
 * Each candidate is a walker, and each generation one evaluation of each, in whichever phase it is.
 * So no walker ever waits for another.
 */
#ifndef HOPPING_KERNEL_H
#define HOPPING_KERNEL_H

#define THRONG_F64_ONLY

#include <string.h>

#include <throng/kernel/starts.h>

#ifndef HOPPING_DYNAMICS_H
#include "dynamics.h"
#endif

enum { HOP_SOFTENING, HOP_MINIMA, HOP_FEEDBACK, HOP_RESTART }; /* the options */
enum { HOP_ATOMS }; /* the constant: their number, or 0 */
enum { HOP_WALKERS, HOP_VECTORS, HOP_HISTORIES };

/* A walker's rows, which its descent's memory follows. */
enum { HOP_NEXT, HOP_HOME, HOP_HOME_SLOPES, HOP_VELOCITY, HOP_ROWS };

enum { HOP_REMEMBERED = 256, HOP_LONGEST_ESCAPE = 400 };

#define HOP_RISE_FEEDBACK 1.05

typedef enum hop_phase { HOP_BEGIN, HOP_RELAX, HOP_SOFTEN, HOP_ESCAPE } hop_phase;

typedef struct hop_walker {
    throng_descent descent;
    hop_phase phase;
    int32_t steps; /* of that phase so far */
    int32_t minima_passed, softening;
    int32_t remembered, idle_hops;
    double home_cost, best_cost; /* infinity until it has relaxed once */
    double kinetic, allowed_rise;
    double stiffness; /* a typical curvature */
    double time_step; /* in units of 1 / sqrt(stiffness) */
    double last_cost, last_change, worst_drift;
} hop_walker;

typedef struct hop_history {
    double costs[HOP_REMEMBERED]; /* a ring */
    int32_t visits[HOP_REMEMBERED];
} hop_history;

/* What a turn works with. */
typedef struct hop_turn {
    const throng_search *search;
    int candidate;
    throng_box box;
    double *home, *home_slopes, *velocity, *memory;
    throng_real *next;
    const throng_real *x;
    const double *gradient;
    double cost, sign;
} hop_turn;

THRONG_FUNCTION double *hop_row(const throng_search *search, int candidate, int row)
{
    const size_t dim = (size_t)search->dim;
    return (double *)throng_state(search, HOP_VECTORS) +
           (size_t)candidate * (HOP_ROWS * dim + THRONG_LBFGS_NUMBERS(dim)) + (size_t)row * dim;
}

/* Atoms begin in the middle of the box, near enough to attract each other. */
THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    const bool has_atoms = throng_constant(search, HOP_ATOMS) > 0;
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate) {
        const uint32_t word = throng_noise_word(&noise, d, 0);
        x[d] = throng_anywhere(search, d, has_atoms ? word / 2 + (1U << 30) : word);
    }
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    if (((const hop_walker *)throng_state(search, HOP_WALKERS))[candidate].phase == HOP_BEGIN) {
        throng_start(search, candidate, x);
        return;
    }
    const throng_real *next = (const throng_real *)hop_row(search, candidate, HOP_NEXT);
    THRONG_EACH_COORDINATE (d, search)
        x[d] = next[d];
}

/* ---- Softening: the velocity descends the curvature along itself ---- */

/* Short beside a basin, and long beside what is left of the home's relaxation. */
#define HOP_PROBE 1e-4

THRONG_FUNCTION void hop_probe(const hop_turn *turn)
{
    hop_set_length(turn->box.dim, turn->velocity, 1);
    THRONG_TEAM_FOR (d, turn->box.dim)
        turn->next[d] = (throng_real)throng_into_box(
            turn->box, d,
            turn->home[d] + HOP_PROBE * turn->velocity[d] * throng_width(turn->box, d));
}

/* In a few variables, softening to the end would leave only two ways out. */
THRONG_FUNCTION void hop_set_out(const hop_turn *turn, hop_walker *walker)
{
    const throng_search *search = turn->search;
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, turn->candidate)
        turn->velocity[d] =
            throng_width(turn->box, d) > 0
                ? throng_normal(throng_noise_word(&noise, d, 0), throng_noise_word(&noise, d, 1))
                : 0;
    if (throng_constant(search, HOP_ATOMS) > 0)
        hop_hold_still(throng_constant(search, HOP_ATOMS), turn->home, turn->velocity);
    hop_probe(turn);
    walker->softening = (int)fmin(throng_number(search, HOP_SOFTENING), search->dim / 4.0);
    walker->phase = HOP_SOFTEN;
    walker->steps = 0;
}

THRONG_FUNCTION double hop_time_step(const hop_walker *walker)
{
    const double crossing = 0.1 / sqrt(2 * walker->kinetic); /* a tenth of the box */
    return walker->time_step * fmin(1 / sqrt(walker->stiffness), crossing);
}

THRONG_FUNCTION void hop_launch(const hop_turn *turn, hop_walker *walker)
{
    if (walker->kinetic == 0) {
        walker->kinetic = 1e-3 * walker->stiffness;
        walker->allowed_rise = walker->kinetic / 10;
    }
    hop_set_length(turn->box.dim, turn->velocity, sqrt(2 * walker->kinetic));
    hop_drift(turn->box, (const throng_real *)turn->home, turn->velocity, hop_time_step(walker),
              turn->next);
    walker->phase = HOP_ESCAPE;
    walker->steps = walker->minima_passed = 0;
    walker->last_cost = walker->home_cost;
    walker->last_change = walker->worst_drift = 0;
}

THRONG_FUNCTION void hop_soften(const hop_turn *turn, hop_walker *walker)
{
    const int dim = turn->box.dim;
    double *bend = (double *)turn->memory; /* the Hessian times the velocity */
    THRONG_TEAM_FOR (d, dim) {
        const double width = throng_width(turn->box, d);
        bend[d] = width > 0
                      ? (turn->sign * turn->gradient[d] * width - turn->home_slopes[d]) / HOP_PROBE
                      : 0;
    }
    const double size = sqrt(throng_dot(dim, bend, bend));
    const bool is_sound = turn->cost < INFINITY && size > 0 && size < 1e150;
    if (is_sound && (walker->steps == 0 || size > walker->stiffness))
        walker->stiffness = size;
    if (!is_sound || walker->steps++ >= walker->softening) {
        hop_launch(turn, walker);
        return;
    }
    const double curvature = throng_dot(dim, bend, turn->velocity);
    const double rate = 0.7 / walker->stiffness; /* the stiffest modes are about twice that */
    THRONG_TEAM_FOR (d, dim)
        turn->velocity[d] -= rate * (bend[d] - curvature * turn->velocity[d]);
    hop_probe(turn);
}

/* ---- Escaping ---- */

/* Returns whether it is over. The time step follows how well the energy was kept. */
THRONG_FUNCTION bool hop_escape(const hop_turn *turn, hop_walker *walker)
{
    const double time_step = hop_time_step(walker);
    const double kinetic =
        hop_half_kick(turn->box, turn->velocity, turn->gradient, turn->sign, time_step);
    const double drift = fabs(turn->cost + kinetic - walker->home_cost - walker->kinetic);
    const double change = turn->cost - walker->last_cost;
    walker->worst_drift = fmax(walker->worst_drift, drift / walker->kinetic);
    walker->minima_passed += walker->last_change < 0 && change >= 0;
    walker->last_cost = turn->cost;
    walker->last_change = change;
    const bool has_blown_up = !(drift < 10 * walker->kinetic);
    if (has_blown_up || ++walker->steps >= HOP_LONGEST_ESCAPE ||
        walker->minima_passed >= throng_number(turn->search, HOP_MINIMA)) {
        const double factor = has_blown_up || walker->worst_drift > 0.3 ? 0.9 : 1.05;
        walker->time_step = fmin(fmax(factor * walker->time_step, 0.01), 1.2);
        return true;
    }
    hop_half_kick(turn->box, turn->velocity, turn->gradient, turn->sign, time_step);
    hop_drift(turn->box, turn->x, turn->velocity, time_step, turn->next);
    return false;
}

/* ---- Arriving in a minimum ---- */

/* Minima are told apart by their costs, in proportion to the barriers that are being crossed. */
THRONG_FUNCTION double hop_resolution(const hop_walker *walker)
{
    return 1e-5 * fmin(walker->kinetic, 10 * walker->allowed_rise) +
           1e-14 * fabs(walker->descent.cost);
}

/* Counts this visit too. */
THRONG_FUNCTION int hop_visits(const hop_turn *turn, hop_walker *walker, double cost)
{
    hop_history *history =
        (hop_history *)throng_state(turn->search, HOP_HISTORIES) + turn->candidate;
    const double resolution = hop_resolution(walker);
    int known = -1;
    THRONG_TEAM_MAX (known, i,
                     walker->remembered < HOP_REMEMBERED ? walker->remembered : HOP_REMEMBERED)
        known = fabs(history->costs[i] - cost) <= resolution && i > known ? i : known;
    const int visits = known < 0 ? 1 : history->visits[known] + 1;
    const int slot = known < 0 ? walker->remembered % HOP_REMEMBERED : known;
    walker->remembered += known < 0;
    walker->remembered -= walker->remembered == 2 * HOP_REMEMBERED ? HOP_REMEMBERED : 0;
    throng_meet();
    if (THRONG_TEAM_LEADER) {
        history->costs[slot] = cost;
        history->visits[slot] = visits < 1000000 ? visits : visits - 1;
    }
    return visits;
}

THRONG_FUNCTION void hop_arrive(const hop_turn *turn, hop_walker *walker)
{
    const double cost = walker->descent.cost;
    const double feedback = throng_number(turn->search, HOP_FEEDBACK);
    const bool is_home = fabs(cost - walker->home_cost) <= hop_resolution(walker);
    const int visits = cost < INFINITY ? hop_visits(turn, walker, cost) : 1;
    const double heating = is_home      ? feedback
                           : visits > 1 ? feedback * (1 + 0.1 * log((double)visits))
                                        : 1 / feedback;
    /* At its most, that throws it across the whole box. */
    walker->kinetic = fmin(heating * walker->kinetic, walker->stiffness * turn->box.dim);

    const bool moves = !is_home && cost < walker->home_cost + walker->allowed_rise;
    if (!is_home && cost < INFINITY)
        walker->allowed_rise *= moves ? 1 / HOP_RISE_FEEDBACK : HOP_RISE_FEEDBACK;
    if (moves) {
        walker->home_cost = cost;
        THRONG_TEAM_FOR (d, turn->box.dim) {
            turn->home[d] = turn->memory[d];
            turn->home_slopes[d] = turn->memory[turn->box.dim + d];
        }
    }
    const bool is_record = cost < walker->best_cost - hop_resolution(walker);
    walker->idle_hops = is_record ? 0 : walker->idle_hops + 1;
    walker->best_cost = fmin(walker->best_cost, cost);
}

/* Returns whether it is over. Only what may become the run's best is relaxed to the last digit. */
THRONG_FUNCTION bool hop_relax(const hop_turn *turn, hop_walker *walker, bool is_first)
{
    throng_descent *descent = &walker->descent;
    throng_descend(turn->box, descent, turn->memory, turn->x, turn->cost, turn->gradient,
                   turn->sign, 0.05, is_first);
    walker->steps = is_first ? 0 : walker->steps + 1;
    walker->phase = HOP_RELAX;
    const bool leads = descent->cost <= throng_best_cost(turn->search);
    const double enough =
        leads ? 0 : fmax(0.1 * hop_resolution(walker), 1e-10 * fabs(descent->cost));
    if ((descent->promise <= enough && (descent->pairs > 0 || descent->promise == 0)) ||
        walker->steps > (leads ? 100000 : 500 + 2 * turn->box.dim))
        return true;
    throng_next_trial(turn->box, descent, turn->memory, turn->next);
    return false;
}

THRONG_FUNCTION hop_walker hop_new_walker(void)
{
    hop_walker walker;
    memset(&walker, 0, sizeof walker);
    walker.home_cost = walker.best_cost = INFINITY;
    walker.stiffness = 1;
    walker.time_step = 0.5;
    return walker;
}

THRONG_OUT_OF_LINE void hop_take_turn(const throng_search *search, int candidate,
                                      const throng_real *x, double cost)
{
    const hop_turn turn = {search,
                           candidate,
                           throng_box_of(search),
                           hop_row(search, candidate, HOP_HOME),
                           hop_row(search, candidate, HOP_HOME_SLOPES),
                           hop_row(search, candidate, HOP_VELOCITY),
                           hop_row(search, candidate, HOP_ROWS),
                           (throng_real *)hop_row(search, candidate, HOP_NEXT),
                           x,
                           throng_gradient_of(search, candidate),
                           cost,
                           throng_sign(search)};
    hop_walker *stored = (hop_walker *)throng_state(search, HOP_WALKERS) + candidate;
    hop_walker walker =
        search->age == 0 || throng_is_migrant(search, candidate) ? hop_new_walker() : *stored;
    if (walker.phase == HOP_SOFTEN) {
        hop_soften(&turn, &walker);
    } else if ((walker.phase != HOP_ESCAPE || hop_escape(&turn, &walker)) &&
               hop_relax(&turn, &walker, walker.phase != HOP_RELAX)) {
        hop_arrive(&turn, &walker);
        const double patience = throng_number(search, HOP_RESTART);
        if (walker.home_cost == INFINITY || (patience > 0 && walker.idle_hops >= patience))
            walker = hop_new_walker();
        else
            hop_set_out(&turn, &walker);
    }
    throng_meet();
    if (THRONG_TEAM_LEADER)
        *stored = walker;
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    if (sizeof *x == sizeof(double)) /* as it always is */
        hop_take_turn(search, candidate, x, cost);
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false;
}

#endif
