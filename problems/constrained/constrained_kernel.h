/* Constrained problems: seven from the CEC 2006 set, and three of engineering design. Each sets its
 * inequalities, and then its equalities. */
#ifndef CONSTRAINED_KERNEL_H
#define CONSTRAINED_KERNEL_H

#include <math.h>

#include <throng/team.h>

#define THRONG_CONSTRAINED 1

static const double constrained_pi = 3.14159265358979323846;

THRONG_FUNCTION double squared(double x)
{
    return x * x;
}

THRONG_FUNCTION double cubed(double x)
{
    return x * x * x;
}

THRONG_FUNCTION double g01(const double *x, int n, double *g)
{
    g[0] = 2 * x[0] + 2 * x[1] + x[9] + x[10] - 10;
    g[1] = 2 * x[0] + 2 * x[2] + x[9] + x[11] - 10;
    g[2] = 2 * x[1] + 2 * x[2] + x[10] + x[11] - 10;
    for (int i = 0; i < 3; i++) {
        g[3 + i] = x[9 + i] - 8 * x[i];
        g[6 + i] = x[9 + i] - 2 * x[3 + 2 * i] - x[4 + 2 * i];
    }
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += i < 4 ? 5 * (x[i] - squared(x[i])) : -x[i];
    return sum;
}

THRONG_FUNCTION double g04(const double *x, int n, double *g)
{
    (void)n;
    const double u =
        85.334407 + 0.0056858 * x[1] * x[4] + 0.0006262 * x[0] * x[3] - 0.0022053 * x[2] * x[4];
    const double v =
        80.51249 + 0.0071317 * x[1] * x[4] + 0.0029955 * x[0] * x[1] + 0.0021813 * squared(x[2]);
    const double w =
        9.300961 + 0.0047026 * x[2] * x[4] + 0.0012547 * x[0] * x[2] + 0.0019085 * x[2] * x[3];
    g[0] = u - 92;
    g[1] = -u;
    g[2] = v - 110;
    g[3] = 90 - v;
    g[4] = w - 25;
    g[5] = 20 - w;
    return 5.3578547 * squared(x[2]) + 0.8356891 * x[0] * x[4] + 37.293239 * x[0] - 40792.141;
}

THRONG_FUNCTION double g06(const double *x, int n, double *g)
{
    (void)n;
    g[0] = 100 - squared(x[0] - 5) - squared(x[1] - 5);
    g[1] = squared(x[0] - 6) + squared(x[1] - 5) - 82.81;
    return cubed(x[0] - 10) + cubed(x[1] - 20);
}

THRONG_FUNCTION double g07(const double *x, int n, double *g)
{
    (void)n;
    g[0] = 4 * x[0] + 5 * x[1] - 3 * x[6] + 9 * x[7] - 105;
    g[1] = 10 * x[0] - 8 * x[1] - 17 * x[6] + 2 * x[7];
    g[2] = -8 * x[0] + 2 * x[1] + 5 * x[8] - 2 * x[9] - 12;
    g[3] = 3 * squared(x[0] - 2) + 4 * squared(x[1] - 3) + 2 * squared(x[2]) - 7 * x[3] - 120;
    g[4] = 5 * squared(x[0]) + 8 * x[1] + squared(x[2] - 6) - 2 * x[3] - 40;
    g[5] = squared(x[0]) + 2 * squared(x[1] - 2) - 2 * x[0] * x[1] + 14 * x[4] - 6 * x[5];
    g[6] = 0.5 * squared(x[0] - 8) + 2 * squared(x[1] - 4) + 3 * squared(x[4]) - x[5] - 30;
    g[7] = -3 * x[0] + 6 * x[1] + 12 * squared(x[8] - 8) - 7 * x[9];
    return squared(x[0]) + squared(x[1]) + x[0] * x[1] - 14 * x[0] - 16 * x[1] +
           squared(x[2] - 10) + 4 * squared(x[3] - 5) + squared(x[4] - 3) + 2 * squared(x[5] - 1) +
           5 * squared(x[6]) + 7 * squared(x[7] - 11) + 2 * squared(x[8] - 10) + squared(x[9] - 7) +
           45;
}

/* Where x1 is 0, which is never feasible, this takes the limit; at the origin, that along x1. */
THRONG_FUNCTION double g08(const double *x, int n, double *g)
{
    (void)n;
    g[0] = squared(x[0]) - x[1] + 1;
    g[1] = 1 - x[0] + squared(x[1] - 4);
    const double ratio = x[0] != 0 ? sin(2 * constrained_pi * x[0]) / x[0] : 2 * constrained_pi;
    return x[0] + x[1] != 0 ? -cubed(ratio) * sin(2 * constrained_pi * x[1]) / (x[0] + x[1]) : 0;
}

THRONG_FUNCTION double g09(const double *x, int n, double *g)
{
    (void)n;
    g[0] =
        2 * squared(x[0]) + 3 * squared(squared(x[1])) + x[2] + 4 * squared(x[3]) + 5 * x[4] - 127;
    g[1] = 7 * x[0] + 3 * x[1] + 10 * squared(x[2]) + x[3] - x[4] - 282;
    g[2] = 23 * x[0] + squared(x[1]) + 6 * squared(x[5]) - 8 * x[6] - 196;
    g[3] = 4 * squared(x[0]) + squared(x[1]) - 3 * x[0] * x[1] + 2 * squared(x[2]) + 5 * x[5] -
           11 * x[6];
    return squared(x[0] - 10) + 5 * squared(x[1] - 12) + squared(squared(x[2])) +
           3 * squared(x[3] - 11) + 10 * squared(cubed(x[4])) + 7 * squared(x[5]) +
           squared(squared(x[6])) - 4 * x[5] * x[6] - 10 * x[5] - 8 * x[6];
}

THRONG_FUNCTION double g11(const double *x, int n, double *g)
{
    (void)n;
    g[0] = x[1] - squared(x[0]);
    return squared(x[0]) + squared(x[1] - 1);
}

/* A weld of height h and length l holds a bar of depth t and width b. Inches and pounds. */
THRONG_FUNCTION double welded_beam(const double *x, int n, double *g)
{
    (void)n;
    const double h = x[0];
    const double l = x[1];
    const double t = x[2];
    const double b = x[3];
    const double load = 6000;
    const double overhang = 14;
    const double young = 30e6;
    const double shear_modulus = 12e6;
    const double radius = sqrt(squared(l) / 4 + squared(h + t) / 4);
    const double polar_moment = 2 * sqrt(2.0) * h * l * (squared(l) / 12 + squared(h + t) / 4);
    const double direct = load / (sqrt(2.0) * h * l);
    const double twisting = load * (overhang + l / 2) * radius / polar_moment;
    const double buckling_load = 4.013 * young * t * cubed(b) / 6 / squared(overhang) *
                                 (1 - t / (2 * overhang) * sqrt(young / (4 * shear_modulus)));
    const double bar_cost = 0.04811 * t * b * (overhang + l);
    g[0] = sqrt(squared(direct) + direct * twisting * l / radius + squared(twisting)) - 13600;
    g[1] = 6 * load * overhang / (b * squared(t)) - 30000;
    g[2] = h - b;
    g[3] = 0.10471 * squared(h) + bar_cost - 5;
    g[4] = 0.125 - h;
    g[5] = 4 * load * cubed(overhang) / (young * cubed(t) * b) - 0.25;
    g[6] = load - buckling_load;
    return 1.10471 * squared(h) * l + bar_cost;
}

THRONG_FUNCTION double spring(const double *x, int n, double *g)
{
    (void)n;
    const double wire = x[0];
    const double coil = x[1];
    const double turns = x[2];
    g[0] = 1 - cubed(coil) * turns / (71785 * squared(squared(wire)));
    g[1] = (4 * squared(coil) - wire * coil) / (12566 * cubed(wire) * (coil - wire)) +
           1 / (5108 * squared(wire)) - 1;
    g[2] = 1 - 140.45 * wire / (squared(coil) * turns);
    g[3] = (coil + wire) / 1.5 - 1;
    return (turns + 2) * coil * squared(wire);
}

/* The plates come in sixteenths of an inch, which the first two variables count. */
THRONG_FUNCTION double pressure_vessel(const double *x, int n, double *g)
{
    (void)n;
    const double shell = x[0] / 16;
    const double head = x[1] / 16;
    const double radius = x[2];
    const double length = x[3];
    g[0] = 0.0193 * radius - shell;
    g[1] = 0.00954 * radius - head;
    g[2] = 1296000 - constrained_pi * squared(radius) * (length + 4 * radius / 3);
    g[3] = length - 240;
    return 0.6224 * shell * radius * length + 1.7781 * head * squared(radius) +
           3.1661 * squared(shell) * length + 19.84 * squared(shell) * radius;
}

#define THRONG_ENTRIES(X)                                                                          \
    X(g01) X(g04) X(g06) X(g07) X(g08) X(g09) X(g11) X(welded_beam) X(spring) X(pressure_vessel)

#endif
