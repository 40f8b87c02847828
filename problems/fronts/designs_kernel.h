/* Two objectives under constraints: Tanaka's problem, Osyczka and Kundu's, and Deb's welded beam.
 */
#ifndef DESIGNS_KERNEL_H
#define DESIGNS_KERNEL_H

#include <math.h>

#include <throng/team.h>

#define THRONG_F64_ONLY 1
#define THRONG_SEVERAL_OBJECTIVES 1
#define THRONG_CONSTRAINED 1

THRONG_FUNCTION double squared(double x)
{
    return x * x;
}

THRONG_FUNCTION void tnk(const double *x, int n, double *f, double *g)
{
    (void)n;
    f[0] = x[0];
    f[1] = x[1];
    g[0] = 1 + 0.1 * cos(16 * atan(x[0] / x[1])) - squared(x[0]) - squared(x[1]);
    g[1] = 2 * (squared(x[0] - 0.5) + squared(x[1] - 0.5)) - 1;
}

THRONG_FUNCTION void osy(const double *x, int n, double *f, double *g)
{
    f[0] = -25 * squared(x[0] - 2) - squared(x[1] - 2) - squared(x[2] - 1) - squared(x[3] - 4) -
           squared(x[4] - 1);
    f[1] = 0;
    for (int i = 0; i < n; i++)
        f[1] += squared(x[i]);
    g[0] = (2 - x[0] - x[1]) / 2;
    g[1] = (x[0] + x[1] - 6) / 6;
    g[2] = (x[1] - x[0] - 2) / 2;
    g[3] = (x[0] - 3 * x[1] - 2) / 2;
    g[4] = (squared(x[2] - 3) + x[3] - 4) / 4;
    g[5] = (4 - squared(x[4] - 3) - x[5]) / 4;
}

THRONG_FUNCTION void beam(const double *x, int n, double *f, double *g)
{
    (void)n;
    const double height = x[0];
    const double length = x[1];
    const double depth = x[2];
    const double width = x[3];
    const double load = 6000;
    const double overhang = 14;
    f[0] = 1.10471 * squared(height) * length + 0.04811 * depth * width * (overhang + length);
    f[1] = 2.1952 / (width * depth * squared(depth));
    const double radius = sqrt(squared(length) + squared(height + depth)) / 2;
    const double throat = sqrt(2.0) * height * length;
    const double polar_moment = throat * (squared(length) / 12 + squared(height + depth) / 4);
    const double direct = load / throat;
    const double torsional = load * (overhang + length / 2) * radius / polar_moment;
    const double shear =
        sqrt(squared(direct) + squared(torsional) + direct * torsional * length / radius);
    g[0] = shear / 13600 - 1;
    g[1] = 6 * load * overhang / (width * squared(depth)) / 30000 - 1;
    g[2] = (height - width) / 4.875;
    g[3] = 1 - 64746.022 * (1 - 0.0282346 * depth) * depth * width * squared(width) / load;
}

#define THRONG_ENTRIES(X) X(tnk) X(osy) X(beam)

#endif
