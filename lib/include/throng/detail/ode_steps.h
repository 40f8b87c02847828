/* Single steps of the integrators of <throng/ode.h>, which includes this. */
#ifndef THRONG_DETAIL_ODE_STEPS_H
#define THRONG_DETAIL_ODE_STEPS_H

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name being declared */
#define THRONG_EACH_STATE_(i) for (int i = 0; i < system.n; i++)

typedef struct throng_system {
    throng_rates *rates;
    const double *parameters;
    int n;
} throng_system;

/* Cash and Karp (1990): the fifth-order solution at t + h, and its distance from the embedded one
 * of fourth order. `k1` holds the rates at y. */
THRONG_FUNCTION void throng_cash_karp_step(throng_system system, double t, double h,
                                           const double *y, const double *k1, double *next,
                                           double *error)
{
    double k2[THRONG_ODE_STATES], k3[THRONG_ODE_STATES], k4[THRONG_ODE_STATES];
    double k5[THRONG_ODE_STATES], k6[THRONG_ODE_STATES];
    THRONG_EACH_STATE_ (i)
        next[i] = fma(h * 0.2, k1[i], y[i]);
    system.rates(t + 0.2 * h, next, system.parameters, k2);
    THRONG_EACH_STATE_ (i)
        next[i] = fma(h, fma(9.0 / 40, k2[i], 3.0 / 40 * k1[i]), y[i]);
    system.rates(t + 0.3 * h, next, system.parameters, k3);
    THRONG_EACH_STATE_ (i)
        next[i] = fma(h, fma(1.2, k3[i], fma(-0.9, k2[i], 0.3 * k1[i])), y[i]);
    system.rates(t + 0.6 * h, next, system.parameters, k4);
    THRONG_EACH_STATE_ (i) {
        const double early = fma(2.5, k2[i], -11.0 / 54 * k1[i]);
        next[i] = fma(h, fma(35.0 / 27, k4[i], fma(-70.0 / 27, k3[i], early)), y[i]);
    }
    system.rates(t + h, next, system.parameters, k5);
    THRONG_EACH_STATE_ (i) {
        const double early =
            fma(575.0 / 13824, k3[i], fma(175.0 / 512, k2[i], 1631.0 / 55296 * k1[i]));
        next[i] = fma(h, fma(253.0 / 4096, k5[i], fma(44275.0 / 110592, k4[i], early)), y[i]);
    }
    system.rates(t + 0.875 * h, next, system.parameters, k6);
    THRONG_EACH_STATE_ (i) {
        const double fifth =
            fma(512.0 / 1771, k6[i],
                fma(125.0 / 594, k4[i], fma(250.0 / 621, k3[i], 37.0 / 378 * k1[i])));
        const double early =
            fma(13525.0 / 55296, k4[i], fma(18575.0 / 48384, k3[i], 2825.0 / 27648 * k1[i]));
        const double fourth = fma(0.25, k6[i], fma(277.0 / 14336, k5[i], early));
        next[i] = fma(h, fifth, y[i]);
        error[i] = h * (fifth - fourth);
    }
}

/* A Chebyshev polynomial at one point, with its first two derivatives. */
typedef struct throng_chebyshev {
    double value, slope, bend;
} throng_chebyshev;

THRONG_FUNCTION throng_chebyshev throng_next_chebyshev(double x, throng_chebyshev last,
                                                       throng_chebyshev before)
{
    const throng_chebyshev next = {2 * x * last.value - before.value,
                                   2 * x * last.slope - before.slope + 2 * last.value,
                                   2 * x * last.bend - before.bend + 4 * last.slope};
    return next;
}

/* Sommeijer, Shampine and Verwer (1998), in their notation: a second-order step of two or more
 * stages, stable while h times the spectral radius is below 0.65 stages^2. `f0` holds the rates at
 * y. */
THRONG_FUNCTION void throng_rkc_step(throng_system system, double t, double h, int stages,
                                     const double *y, const double *f0, double *next)
{
    const double w0 = 1 + 2 / (13.0 * stages * stages);
    const throng_chebyshev t0 = {1, 0, 0}, t1 = {w0, 1, 0};
    throng_chebyshev before = t0, last = t1;
    for (int j = 2; j <= stages; j++) {
        const throng_chebyshev tj = throng_next_chebyshev(w0, last, before);
        before = last;
        last = tj;
    }
    const double w1 = last.slope / last.bend;

    /* A stage is kept as its distance from y, which rounds less than the stage itself. */
    double away[THRONG_ODE_STATES], away_before[THRONG_ODE_STATES], f[THRONG_ODE_STATES];
    double b_last = 0.25 / (w0 * w0), b_before = b_last;
    double c_last = w1 * b_last, c_before = 0;
    THRONG_EACH_STATE_ (i) {
        away_before[i] = 0;
        away[i] = h * c_last * f0[i];
        next[i] = y[i] + away[i];
    }
    before = t0;
    last = t1;
    for (int j = 2; j <= stages; j++) {
        const throng_chebyshev tj = throng_next_chebyshev(w0, last, before);
        const double b = tj.bend / (tj.slope * tj.slope), growth = 2 * b / b_last;
        const double mu = growth * w0, nu = -b / b_before, mu_tilde = growth * w1;
        const double a = 1 - b_last * last.value;
        system.rates(t + c_last * h, next, system.parameters, f);
        THRONG_EACH_STATE_ (i) {
            const double further =
                fma(h * mu_tilde, fma(-a, f0[i], f[i]), fma(mu, away[i], nu * away_before[i]));
            away_before[i] = away[i];
            away[i] = further;
            next[i] = y[i] + further;
        }
        const double c = mu * c_last + nu * c_before + mu_tilde * (1 - a);
        before = last, b_before = b_last, c_before = c_last;
        last = tj, b_last = b, c_last = c;
    }
}

THRONG_FUNCTION double throng_state_norm(throng_system system, const double *vector)
{
    double sum = 0;
    THRONG_EACH_STATE_ (i)
        sum = fma(vector[i], vector[i], sum);
    return sqrt(sum);
}

/* Estimates the spectral radius of the Jacobian by power iteration on differences of the rates.
 * `direction` carries the dominant eigenvector from call to call, and may start as zero. */
THRONG_FUNCTION double throng_spectral_radius(throng_system system, double t, const double *y,
                                              const double *f0, double *direction)
{
    /* An irregular admixture, or a mode that has become the fastest might never be seen. */
    double length = throng_state_norm(system, direction);
    THRONG_EACH_STATE_ (i)
        direction[i] = (length > 0 ? direction[i] / length : 0) + 0.1 / (1.5 + i * 7 % 11);
    length = throng_state_norm(system, direction);

    const double size = throng_state_norm(system, y);
    const double reach = 1.5e-8 * (size > 0 ? size : 1.5e-8);
    double radius = 0;
    for (int iteration = 0; iteration < 50; iteration++) {
        double probe[THRONG_ODE_STATES], change[THRONG_ODE_STATES];
        THRONG_EACH_STATE_ (i)
            probe[i] = fma(reach / length, direction[i], y[i]);
        system.rates(t, probe, system.parameters, change);
        THRONG_EACH_STATE_ (i)
            change[i] -= f0[i];
        length = throng_state_norm(system, change);
        if (!(length > 0 && length < INFINITY)) /* the probe may have left the rates' domain */
            break;
        THRONG_EACH_STATE_ (i)
            direction[i] = change[i];
        const double earlier = radius;
        radius = length / reach;
        if (fabs(radius - earlier) <= 0.01 * radius)
            break;
    }
    return radius;
}

#endif
