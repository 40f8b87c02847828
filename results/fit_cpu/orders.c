/* The errors of both integrators with fixed steps, on a system with an exact solution. */
#include <stdio.h>
#include <string.h>

#include <throng/ode.h>

static void fehlberg(double t, const double *y, const double *parameters, double *dydt)
{
    (void)parameters;
    dydt[0] = 2 * t * y[0] * log(y[1]);
    dydt[1] = -2 * t * y[1] * log(y[0]);
}

/* 0 stages stand for Cash-Karp. */
static double error_at_two(int stages, int steps)
{
    const throng_system system = {fehlberg, NULL, 2};
    const double h = 2.0 / steps;
    double y[2] = {1, exp(1)};
    for (int step = 0; step < steps; step++) {
        double slope[2], next[2], estimate[2];
        fehlberg(step * h, y, NULL, slope);
        if (stages == 0)
            throng_cash_karp_step(system, step * h, h, y, slope, next, estimate);
        else
            throng_rkc_step(system, step * h, h, stages, y, slope, next);
        memcpy(y, next, sizeof y);
    }
    return hypot(y[0] - exp(sin(4)), y[1] - exp(cos(4)));
}

static long calls;

/* Prothero and Robinson's system, whose solution is cos t at any stiffness. */
static void stiff(double t, const double *y, const double *stiffness, double *dydt)
{
    calls++;
    dydt[0] = -*stiffness * (y[0] - cos(t)) - sin(t);
}

static void print_stiff_run(bool is_rkc, double stiffness)
{
    throng_ode ode = throng_ode_start(0, 1e-5, 1e-5, 100000000);
    double y = 1;
    calls = 0;
    const bool is_done = is_rkc ? throng_rkc(&ode, stiff, &stiffness, 1, &y, 2)
                                : throng_cash_karp(&ode, stiff, &stiffness, 1, &y, 2);
    printf("[%ld, %g]", calls, is_done ? fabs(y - cos(2)) : 1e300);
}

int main(void)
{
    fputs("{\"orders\": [", stdout);
    for (int steps = 50; steps <= 400; steps *= 2)
        printf("[%d, %g, %g, %g]%s", steps, error_at_two(0, steps), error_at_two(2, steps),
               error_at_two(40, steps), steps < 400 ? ", " : "], \"stiff\": [");
    for (int stiffness = 100; stiffness <= 1000000; stiffness *= 100) {
        printf("[%d, ", stiffness);
        print_stiff_run(false, stiffness);
        fputs(", ", stdout);
        print_stiff_run(true, stiffness);
        fputs(stiffness < 1000000 ? "], " : "]]}\n", stdout);
    }
    return 0;
}
