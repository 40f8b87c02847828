/* Residuals of a model with rate equations. Its rows are in the order of time, which is their first
 * input.
 *
 * Slopes come from copies of the system, each with one parameter nudged, that are integrated as
 * one. Sharing every step makes their differences smooth, as those of separate integrations are
 * not. On the CPU the copies are SIMD lanes. */

#ifdef __CUDACC_RTC__
#define FIT_COPIES (FIT_PARAMETERS + 1)
#else
#define FIT_COPIES ((FIT_PARAMETERS + 4) / 4 * 4)
#endif
#define THRONG_ODE_STATES (FIT_STATES * FIT_COPIES)
#define THRONG_ODE_ORDER_ FIT_STATES
#include <throng/ode.h>

/* The copies lie side by side, in the states and in `known`: the parameters, and then one row's
 * inputs, which they share. */
THRONG_FUNCTION void fit_take_copy(int copies, int copy, int count, const double *all, double *own)
{
    FIT_EACH (i, count)
        own[i] = all[i * copies + copy];
}

THRONG_FUNCTION void fit_copy_rates(int copies, int copy, double t, const double *states,
                                    const double *known, double *rates)
{
    double p[FIT_PARAMETERS], y[FIT_STATES], dydt[FIT_STATES] = {0};
    fit_take_copy(copies, copy, FIT_PARAMETERS, known, p);
    fit_take_copy(copies, copy, FIT_STATES, states, y);
    fit_rates(p, known + FIT_PARAMETERS * copies, y, t, dydt);
    FIT_EACH (i, FIT_STATES)
        rates[i * copies + copy] = dydt[i];
}

THRONG_FUNCTION bool fit_have_values(int copies, const double *rates)
{
    double sum = 0;
    FIT_EACH (i, FIT_STATES * copies)
        sum += rates[i];
    return sum == sum; /* NOLINT(misc-redundant-expression): NaN */
}

/* A tank that runs dry overshoots 0 by the integrator's error, where its sqrt has no value. Such a
 * state counts as 0, unless the rates would drive it further down from there. A state that may be
 * negative is left so: each is put back in turn, and stays if the rates keep their values. */
FIT_ROUTINE void fit_rates_at_zero(int copies, double t, const double *states, const double *known,
                                   double *rates)
{
    double held[THRONG_ODE_STATES];
    for (int i = 0; i < FIT_STATES * copies; i++)
        held[i] = states[i] < 0 ? 0 : states[i];
    for (int state = 0; state <= FIT_STATES; state++) {
        const int first = state * copies, end = state < FIT_STATES ? first + copies : first;
        bool is_negative = false;
        for (int i = first; i < end; i++) {
            is_negative |= states[i] < 0;
            held[i] = states[i];
        }
        if (!is_negative && state < FIT_STATES)
            continue;
        for (int copy = 0; copy < copies; copy++)
            fit_copy_rates(copies, copy, t, held, known, rates);
        for (int i = first; i < end && !fit_have_values(copies, rates); i++)
            held[i] = states[i] < 0 ? 0 : states[i];
    }
    for (int i = 0; i < FIT_STATES * copies; i++)
        rates[i] = states[i] < held[i] && rates[i] < 0 ? NAN : rates[i];
}

static void fit_rates_of_one(double t, const double *states, const double *known, double *rates)
{
    fit_copy_rates(1, 0, t, states, known, rates);
    if (FIT_CALLS_FUNCTIONS && !fit_have_values(1, rates))
        fit_rates_at_zero(1, t, states, known, rates);
}

static void fit_rates_of_all(double t, const double *states, const double *known, double *rates)
{
    FIT_SIDE_BY_SIDE
    for (int copy = 0; copy < FIT_COPIES; copy++)
        fit_copy_rates(FIT_COPIES, copy, t, states, known, rates);
    if (FIT_CALLS_FUNCTIONS && !fit_have_values(FIT_COPIES, rates))
        fit_rates_at_zero(FIT_COPIES, t, states, known, rates);
}

THRONG_FUNCTION void fit_take_inputs(const fit_subject *subject, int row, double *x)
{
    FIT_EACH (i, FIT_INPUTS)
        x[i] = fit_input(subject, i, row);
}

/* Each row ends a step, and a polish takes up to ten times the steps for its accuracy. */
THRONG_FUNCTION int fit_step_cap(const fit_subject *subject)
{
    const double span = fit_input(subject, 0, subject->rows - 1) - subject->work->start_time;
    return subject->work->max_steps * (subject->is_precise ? 20 : 1) + 2 * subject->rows +
           (int)throng_least(span / subject->longest_step, 1e7);
}

THRONG_FUNCTION throng_ode fit_begin(const fit_subject *subject, int copies, double *known,
                                     double *states)
{
    const fit_work *work = subject->work;
    double *x = known + FIT_PARAMETERS * copies;
    fit_take_inputs(subject, 0, x);
    double smallest = INFINITY;
    for (int copy = 0; copy < copies; copy++) {
        double p[FIT_PARAMETERS], y[FIT_STATES];
        fit_take_copy(copies, copy, FIT_PARAMETERS, known, p);
        fit_initial_values(p, x, work->start_time, y);
        FIT_EACH (i, FIT_STATES) {
            states[i * copies + copy] = y[i];
            if (copy == copies - 1 && y[i] != 0)
                smallest = throng_least(fabs(y[i]), smallest);
        }
    }
    const double negligible = work->negligible_state > 0
                                  ? work->negligible_state
                                  : 1e-3 * (smallest < INFINITY ? smallest : 1e-3);
    throng_ode ode = throng_ode_start(work->start_time, subject->noise, subject->noise * negligible,
                                      fit_step_cap(subject));
    ode.longest_step = subject->longest_step;
    return ode;
}

/* Those of the row whose inputs are known. */
THRONG_FUNCTION void fit_pass_events(int copies, const double *known, double *states)
{
    for (int copy = 0; copy < copies; copy++) {
        double p[FIT_PARAMETERS], y[FIT_STATES];
        fit_take_copy(copies, copy, FIT_PARAMETERS, known, p);
        fit_take_copy(copies, copy, FIT_STATES, states, y);
        fit_add_events(p, known + FIT_PARAMETERS * copies, y);
        FIT_EACH (i, FIT_STATES)
            states[i * copies + copy] = y[i];
    }
}

/* Until a row's time, the inputs are those of the row before, whose events follow its measurements.
 */
THRONG_FUNCTION bool fit_reach_row(fit_subject *subject, throng_ode *ode, int copies, int row,
                                   double *known, double *states)
{
    throng_rates *rates = copies == 1 ? fit_rates_of_one : fit_rates_of_all;
    const double time = fit_input(subject, 0, row);
    if (FIT_HAS_EVENTS && row > 0)
        fit_pass_events(copies, known, states);
    const throng_system system = {rates, known, FIT_STATES * copies};
    const fit_integrator integrator = (fit_integrator)FIT_INTEGRATOR;
    const bool reached = integrator == FIT_RKC
                             ? throng_rkc(ode, rates, known, system.n, states, time)
                             : throng_integrate_copies_(ode, system, copies,
                                                        integrator == FIT_SWITCHING, states, time);
    fit_take_inputs(subject, row, known + FIT_PARAMETERS * copies);
    subject->count.capped += !reached && ode->steps_left == 0;
    return reached;
}

THRONG_FUNCTION void fit_end(fit_subject *subject, const throng_ode *ode)
{
    subject->steps = fit_step_cap(subject) - ode->steps_left;
    subject->all_steps += subject->steps;
}

FIT_ROUTINE double fit_rss(fit_subject *subject, const double *point, double enough, bool stores)
{
    double known[FIT_PARAMETERS + FIT_INPUTS], y[FIT_STATES], rss = 0;
    FIT_EACH (j, FIT_PARAMETERS)
        known[j] = point[j];
    throng_ode ode = fit_begin(subject, 1, known, y);
    bool reached = true;
    for (int row = 0; row < subject->rows && (stores || rss <= enough); row++) {
        double values[FIT_RESPONSES];
        reached = reached && fit_reach_row(subject, &ode, 1, row, known, y);
        fit_values(known, known + FIT_PARAMETERS, y, values);
        FIT_EACH (r, FIT_RESPONSES) {
            const double residual = fit_row_term(subject, r, row, values[r]).residual;
            rss = reached ? fma(residual, residual, rss) : NAN;
            if (stores)
                fit_store(subject, r, row, reached ? values[r] : NAN);
        }
    }
    fit_end(subject, &ode);
    return rss;
}

/* Copy j has parameter j nudged, and the copies after those have none. */
THRONG_FUNCTION void fit_add_row(const fit_subject *subject, int row, const double *known,
                                 const double *states, const double *by_distance, double *sums)
{
    double values[FIT_PARAMETERS + 1][FIT_RESPONSES];
    FIT_EACH_TERM (copy, FIT_PARAMETERS + 1) {
        double p[FIT_PARAMETERS], y[FIT_STATES];
        fit_take_copy(FIT_COPIES, copy, FIT_PARAMETERS, known, p);
        fit_take_copy(FIT_COPIES, copy, FIT_STATES, states, y);
        fit_values(p, known + FIT_PARAMETERS * FIT_COPIES, y, values[copy]);
    }
    for (int r = 0; r < FIT_RESPONSES; r++) {
        const double value = values[FIT_PARAMETERS][r];
        const fit_term term = fit_row_term(subject, r, row, value);
        double terms[FIT_PARAMETERS + 1];
        FIT_EACH_TERM (i, FIT_PARAMETERS + 1) {
            const double slope = fit_chain(values[i][r] - value, by_distance[i]);
            terms[i] = i < FIT_PARAMETERS ? term.steepness * fit_weighted(subject, r, row, slope)
                                          : term.residual;
            FIT_EACH_TERM (j, i + 1)
                sums[i * (i + 1) / 2 + j] = fma(terms[i], terms[j], sums[i * (i + 1) / 2 + j]);
        }
    }
}

FIT_ROUTINE void fit_linearise(fit_subject *subject, const double *point, const double *reach,
                               double *totals)
{
    const double nudge = FIT_INTEGRATOR == FIT_RKC ? 1e-6 : 1e-7; /* many stages round more */
    double known[FIT_PARAMETERS * FIT_COPIES + FIT_INPUTS], states[THRONG_ODE_STATES];
    double by_distance[FIT_PARAMETERS + 1] = {0};
    double sums[FIT_SUMS(FIT_PARAMETERS + 1)] = {0};
    FIT_EACH_PARAMETER (j) {
        const double nudged = fit_nudged_inwards(subject->work, j, point[j], nudge * reach[j]);
        for (int copy = 0; copy < FIT_COPIES; copy++)
            known[j * FIT_COPIES + copy] = copy == j ? nudged : point[j];
        by_distance[j] = 1 / (nudged - point[j]);
    }
    throng_ode ode = fit_begin(subject, FIT_COPIES, known, states);
    int row = 0;
    for (; row < subject->rows && fit_reach_row(subject, &ode, FIT_COPIES, row, known, states);
         row++)
        fit_add_row(subject, row, known, states, by_distance, sums);
    fit_end(subject, &ode);
    FIT_EACH_TERM (k, FIT_SUMS(FIT_PARAMETERS + 1))
        totals[k] = row == subject->rows ? sums[k] : NAN;
}

#ifndef __CUDACC_RTC__
__attribute__((visibility("default")))
const fit_residuals throng_unit = {fit_rss, fit_linearise, fit_derive};
#endif
