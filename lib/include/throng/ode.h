/* Adaptive integrators for an objective's own system, on either back end or in any C program.
 *
 *     throng_ode ode = throng_ode_start(0, 1e-8, 1e-10, 10000);
 *     double y[2] = {1, 0};
 *     if (!throng_integrate(&ode, rates, k, 2, y, 0.5))
 *         return NAN;
 *
 * They work in double at either precision. For more than 16 states, define THRONG_ODE_STATES before
 * including this.
 */
#ifndef THRONG_ODE_H
#define THRONG_ODE_H

#include <math.h>
#include <stdbool.h>

#include <throng/team.h>

#ifndef THRONG_ODE_STATES
#define THRONG_ODE_STATES 16
#endif

typedef void throng_rates(double t, const double *y, const double *parameters, double *dydt);

/* One integration under way. The members that end in _ are its own. */
typedef struct throng_ode {
    double t;
    int steps_left;      /* 0 if a failure was the cap's doing */
    double longest_step; /* infinite at first; set it where the rates have short pulses in time */

    double relative_, absolute_;
    double step_; /* the next one to try, or 0 */
    double radius_, direction_[THRONG_ODE_STATES];
    int radius_expires_; /* in so many steps */
    int explicit_steps_;
    bool is_stiff_;
} throng_ode;

/* A step is accepted if the root mean square of error / (absolute + relative * |y|) is at most 1.
 * Both tolerances must be above 0. Rejected steps count towards `max_steps` too. */
THRONG_FUNCTION throng_ode throng_ode_start(double t, double relative, double absolute,
                                            int max_steps)
{
    const throng_ode ode = {t, max_steps, INFINITY, relative, absolute, 0, 0, {0}, 0, 0, false};
    return ode;
}

#include <throng/detail/ode_steps.h>

#include <throng/detail/ode_implicit.h>

/* The next step towards `until`, or 0 if there is none to be had. */
THRONG_FUNCTION double throng_ode_step_(throng_ode *ode, double until)
{
    const double left = until - ode->t;
    if (ode->step_ == 0)
        ode->step_ = left / 8;
    if (ode->step_ > ode->longest_step)
        ode->step_ = ode->longest_step;
    if (ode->steps_left <= 0)
        return 0;
    ode->steps_left--;
    if (left <= 1.05 * ode->step_ || ode->t + left / 8 == ode->t)
        return left;
    return ode->t + ode->step_ > ode->t ? ode->step_ : 0;
}

/* Takes the step if its error allows, and sizes the next for an error that grows as h^order. */
THRONG_FUNCTION bool throng_ode_conclude_(throng_ode *ode, throng_system system, double h,
                                          double until, int order, const double *next,
                                          const double *error, double *y)
{
    double sum = 0;
    THRONG_EACH_STATE_ (i) {
        const double size = fabs(y[i]) > fabs(next[i]) ? fabs(y[i]) : fabs(next[i]);
        const double share = error[i] / fma(ode->relative_, size, ode->absolute_);
        sum += fma(share, share, 0 * size); /* an infinite state must not excuse its own error */
    }
    const bool accepted = sum <= system.n;
    const float ideal = 0.85F * powf((float)sum / (float)system.n, -0.5F / (float)order);
    const double proposed = h * (ideal > 5 ? 5 : ideal > 0.1F ? ideal : 0.1F);
    /* A step that was cut short to reach `until` says little about longer ones. */
    if (!accepted || h >= ode->step_ || proposed > ode->step_)
        ode->step_ = proposed;
    if (!accepted)
        return false;
    ode->t = h == until - ode->t ? until : ode->t + h;
    THRONG_EACH_STATE_ (i)
        y[i] = next[i];
    return true;
}

/* Whether it is the fastest mode that keeps explicit steps short, and not their error. */
THRONG_ODE_ROUTINE_ bool throng_ode_is_stiff_(throng_system system, double t, double h,
                                              const double *y, const double *slope)
{
    double direction[THRONG_ODE_STATES] = {0};
    return h * throng_spectral_radius(system, t, y, slope, direction) > 0.7;
}

/* State i of copy c is y[i * copies + c]. The copies are all but equal, and share a Jacobian. */
THRONG_FUNCTION bool throng_integrate_copies_(throng_ode *ode, throng_system system, int copies,
                                              bool may_turn_implicit, double *y, double until)
{
    while (ode->t < until) {
        double slope[THRONG_ODE_STATES], next[THRONG_ODE_STATES], error[THRONG_ODE_STATES];
        const double h = throng_ode_step_(ode, until);
        if (h == 0 || system.n < 1 || system.n > THRONG_ODE_STATES)
            return false;
        system.rates(ode->t, y, system.parameters, slope);
        /* A step that ends at `until` would be no longer if it were implicit. */
        const bool is_free = h < until - ode->t;
        double own[4][THRONG_ODE_STATES]; /* copies, so that the usual path can use registers */
        if (may_turn_implicit &&
            (ode->is_stiff_ || (is_free && ++ode->explicit_steps_ % 32 == 0))) {
            THRONG_EACH_STATE_ (i)
                own[0][i] = y[i], own[1][i] = slope[i];
            ode->is_stiff_ =
                ode->is_stiff_ || throng_ode_is_stiff_(system, ode->t, h, own[0], own[1]);
        }
        if (may_turn_implicit && ode->is_stiff_) {
            throng_implicit_step(system, copies, ode->t, h, ode->absolute_ / ode->relative_, own[0],
                                 own[1], own[2], own[3]);
            THRONG_EACH_STATE_ (i)
                next[i] = own[2][i], error[i] = own[3][i];
        } else {
            throng_cash_karp_step(system, ode->t, h, y, slope, next, error);
        }
        throng_ode_conclude_(ode, system, h, until, 5, next, error, y);
    }
    return ode->t == until;
}

/* The integrators advance the `n` states y to the time `until`, and may then be called again. They
 * return false at the step cap, where the solution diverges or has no value, or if `until` has
 * passed. */

/* Fifth order, for any system. It begins as throng_cash_karp, and turns implicit if the system
 * proves stiff. */
THRONG_FUNCTION bool throng_integrate(throng_ode *ode, throng_rates *rates,
                                      const double *parameters, int n, double *y, double until)
{
    const throng_system system = {rates, parameters, n};
    return throng_integrate_copies_(ode, system, 1, true, y, until);
}

/* Fifth order, for systems that are not stiff. */
THRONG_FUNCTION bool throng_cash_karp(throng_ode *ode, throng_rates *rates,
                                      const double *parameters, int n, double *y, double until)
{
    const throng_system system = {rates, parameters, n};
    return throng_integrate_copies_(ode, system, 1, false, y, until);
}

/* Runge-Kutta-Chebyshev, of second order, for moderately stiff systems whose fast modes decay
 * without oscillating. A step has up to 500 stages, and counts once more for each 25. */
THRONG_FUNCTION bool throng_rkc(throng_ode *ode, throng_rates *rates, const double *parameters,
                                int n, double *y, double until)
{
    const double most_stages = 500;
    const throng_system system = {rates, parameters, n};
    double slope[THRONG_ODE_STATES];
    if (n < 1 || n > THRONG_ODE_STATES)
        return false;
    rates(ode->t, y, parameters, slope);
    while (ode->t < until) {
        if (ode->radius_expires_-- <= 0) {
            ode->radius_ = 1.2 * throng_spectral_radius(system, ode->t, y, slope, ode->direction_);
            ode->radius_expires_ = 24;
        }
        const double stable = (most_stages * most_stages - 2) / (1.54 * ode->radius_);
        const double wanted = throng_ode_step_(ode, until);
        const double h = wanted < stable ? wanted : stable;
        if (h == 0)
            return false;
        const int stages = 1 + (int)sqrt(1 + 1.54 * h * ode->radius_);
        ode->steps_left = ode->steps_left > stages / 25 ? ode->steps_left - stages / 25 : 0;

        double next[THRONG_ODE_STATES], next_slope[THRONG_ODE_STATES], error[THRONG_ODE_STATES];
        throng_rkc_step(system, ode->t, h, stages, y, slope, next);
        rates(ode->t + h, next, parameters, next_slope);
        THRONG_EACH_STATE_ (i)
            error[i] = fma(0.4 * h, slope[i] + next_slope[i], 0.8 * (y[i] - next[i]));
        if (throng_ode_conclude_(ode, system, h, until, 3, next, error, y)) {
            THRONG_EACH_STATE_ (i)
                slope[i] = next_slope[i];
        } else {
            ode->radius_expires_ = 0;
        }
    }
    return ode->t == until;
}

#endif
