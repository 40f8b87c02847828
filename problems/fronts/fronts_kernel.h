/* Benchmarks of several objectives: ZDT (Zitzler, Deb and Thiele, 2000), DTLZ (Deb, Thiele,
 * Laumanns and Zitzler, 2005) and WFG (Huband, Hingston, Barone and While, 2006). The one data
 * array has a column for each objective, and only says how many those are. */
#ifndef FRONTS_KERNEL_H
#define FRONTS_KERNEL_H

#define THRONG_F64_ONLY 1
#define THRONG_SEVERAL_OBJECTIVES 1
#ifndef THRONG_DATA_NAMES
#define THRONG_DATA_NAMES axes
#endif
#include <stdbool.h>

#include <throng/objective.h>

#define FRONTS_PI 3.14159265358979323846

enum { FRONTS_MOST_OBJECTIVES = 20, WFG_MOST_VARIABLES = 128 };

THRONG_FUNCTION double mean_of(const double *x, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += x[i];
    return sum / count;
}

/* ---- ZDT: the second objective is a curve of the first, stretched by g ---- */

typedef enum zdt_curve { ZDT_CONVEX, ZDT_CONCAVE, ZDT_BROKEN } zdt_curve;

THRONG_FUNCTION void zdt_values(zdt_curve curve, double first, double g, double *f)
{
    const double share = first / g;
    f[0] = first;
    f[1] = g * (1 - (curve == ZDT_CONCAVE ? share * share : sqrt(share)) -
                (curve == ZDT_BROKEN ? share * sin(10 * FRONTS_PI * first) : 0));
}

#define FRONTS_ENTRY(name)                                                                         \
    THRONG_FUNCTION void name(const double *x, int n,                                              \
                              __attribute__((unused)) const throng_data *data, double *f)

FRONTS_ENTRY(zdt1)
{
    zdt_values(ZDT_CONVEX, x[0], 1 + 9 * mean_of(x + 1, n - 1), f);
}

FRONTS_ENTRY(zdt2)
{
    zdt_values(ZDT_CONCAVE, x[0], 1 + 9 * mean_of(x + 1, n - 1), f);
}

FRONTS_ENTRY(zdt3)
{
    zdt_values(ZDT_BROKEN, x[0], 1 + 9 * mean_of(x + 1, n - 1), f);
}

FRONTS_ENTRY(zdt4)
{
    double g = 1;
    for (int i = 1; i < n; i++)
        g += 10 + x[i] * x[i] - 10 * cos(4 * FRONTS_PI * x[i]);
    zdt_values(ZDT_CONVEX, x[0], g, f);
}

FRONTS_ENTRY(zdt6)
{
    zdt_values(ZDT_CONCAVE, 1 - exp(-4 * x[0]) * pow(sin(6 * FRONTS_PI * x[0]), 6.0),
               1 + 9 * sqrt(sqrt(mean_of(x + 1, n - 1))), f);
}

/* ---- Surfaces, on which one position fewer than there are objectives picks a point ---- */

typedef enum surface { PLANE, DTLZ_SPHERE, WFG_SPHERE, BOWL } surface;

THRONG_FUNCTION void place_on_surface(surface kind, const double *positions, int count, double size,
                                      double *f)
{
    for (int i = 0; i < count - 1; i++) {
        const double sine = kind == PLANE ? 0 : sin(positions[i] * FRONTS_PI / 2);
        const double cosine = kind == PLANE ? 0 : cos(positions[i] * FRONTS_PI / 2);
        f[count - 1 - i] = size * (kind == PLANE         ? 1 - positions[i]
                                   : kind == DTLZ_SPHERE ? sine
                                   : kind == WFG_SPHERE  ? cosine
                                                         : 1 - sine);
        size *= kind == PLANE         ? positions[i]
                : kind == DTLZ_SPHERE ? cosine
                : kind == WFG_SPHERE  ? sine
                                      : 1 - cosine;
    }
    f[0] = size;
}

/* ---- DTLZ: the variables after the positions give the distance g ---- */

THRONG_FUNCTION double smooth_distance(const double *x, int n, int count)
{
    double g = 0;
    for (int i = count - 1; i < n; i++)
        g += (x[i] - 0.5) * (x[i] - 0.5);
    return g;
}

THRONG_FUNCTION double rugged_distance(const double *x, int n, int count)
{
    double g = smooth_distance(x, n, count);
    for (int i = count - 1; i < n; i++)
        g += 1 - cos(20 * FRONTS_PI * (x[i] - 0.5));
    return 100 * g;
}

FRONTS_ENTRY(dtlz1)
{
    const int count = data->axes.columns;
    place_on_surface(PLANE, x, count, (1 + rugged_distance(x, n, count)) / 2, f);
}

FRONTS_ENTRY(dtlz2)
{
    const int count = data->axes.columns;
    place_on_surface(DTLZ_SPHERE, x, count, 1 + smooth_distance(x, n, count), f);
}

FRONTS_ENTRY(dtlz3)
{
    const int count = data->axes.columns;
    place_on_surface(DTLZ_SPHERE, x, count, 1 + rugged_distance(x, n, count), f);
}

FRONTS_ENTRY(dtlz4)
{
    const int count = data->axes.columns;
    double positions[FRONTS_MOST_OBJECTIVES];
    for (int i = 0; i < count - 1; i++)
        positions[i] = pow(x[i], 100.0);
    place_on_surface(DTLZ_SPHERE, positions, count, 1 + smooth_distance(x, n, count), f);
}

THRONG_FUNCTION void dtlz_curve(const double *x, int count, double g, double *f)
{
    double positions[FRONTS_MOST_OBJECTIVES];
    for (int i = 0; i < count - 1; i++)
        positions[i] = i == 0 ? x[0] : (1 + 2 * g * x[i]) / (2 + 2 * g);
    place_on_surface(DTLZ_SPHERE, positions, count, 1 + g, f);
}

FRONTS_ENTRY(dtlz5)
{
    dtlz_curve(x, data->axes.columns, smooth_distance(x, n, data->axes.columns), f);
}

FRONTS_ENTRY(dtlz6)
{
    double g = 0;
    for (int i = data->axes.columns - 1; i < n; i++)
        g += pow(x[i], 0.1);
    dtlz_curve(x, data->axes.columns, g, f);
}

THRONG_FUNCTION void dtlz_patches(const double *x, int count, double g, double *f)
{
    f[count - 1] = (1 + g) * count;
    for (int m = 0; m < count - 1; m++) {
        f[m] = x[m];
        f[count - 1] -= x[m] * (1 + sin(3 * FRONTS_PI * x[m]));
    }
}

FRONTS_ENTRY(dtlz7)
{
    const int count = data->axes.columns;
    dtlz_patches(x, count, 1 + 9 * mean_of(x + count - 1, n - count + 1), f);
}

/* ---- WFG: shifts and biases of each variable, then a position from each of their groups and a
 * distance from the rest ---- */

/* Rounding can leave a step just outside, and a power would then be NaN. */
THRONG_FUNCTION double wfg_clamp(double y)
{
    return y < 0 ? 0 : y > 1 ? 1 : y;
}

THRONG_FUNCTION double linear_shift(double y)
{
    return wfg_clamp(fabs(y - 0.35) / fabs(floor(0.35 - y) + 0.35));
}

THRONG_FUNCTION double deceptive_shift(double y)
{
    const double a = 0.35;
    const double b = 0.001;
    const double below = floor(y - a + b) * (0.95 + (a - b) / b) / (a - b);
    const double above = floor(a + b - y) * (0.95 + (1 - a - b) / b) / (1 - a - b);
    return wfg_clamp(1 + (fabs(y - a) - b) * (below + above + 1 / b));
}

THRONG_FUNCTION double multimodal_shift(double y, double hills)
{
    const double t = fabs(y - 0.35) / (2 * (floor(0.35 - y) + 0.35));
    return wfg_clamp((1 + cos(122 * FRONTS_PI * (0.5 - t)) + 4 * hills * t * t) / (hills + 2));
}

THRONG_FUNCTION double flat_bias(double y)
{
    return wfg_clamp(y < 0.75   ? 0.8 - 0.8 * (0.75 - y) / 0.75
                     : y > 0.85 ? 0.8 + 0.2 * (y - 0.85) / 0.15
                                : 0.8);
}

THRONG_FUNCTION double dependent_bias(double y, double others)
{
    const double a = 0.98 / 49.98;
    return pow(y, 0.02 + 49.98 * (a - (1 - 2 * others) * fabs(floor(0.5 - others) + a)));
}

THRONG_FUNCTION double nonseparable_mean(const double *y, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += y[i]; /* NOLINT(clang-analyzer-core.uninitialized.Assign): it takes n for 0 */
        for (int j = 0; j < i; j++)
            sum += 2 * fabs(y[i] - y[j]);
    }
    const int half = (count + 1) / 2;
    return wfg_clamp(sum / (half * (1 + 2 * count - 2 * half)));
}

THRONG_FUNCTION double wfg_reduce(int problem, const double *y, int first, int count)
{
    if (problem == 6 || problem == 9)
        return nonseparable_mean(y + first, count);
    if (problem != 1)
        return mean_of(y + first, count);
    double sum = 0;
    for (int i = first; i < first + count; i++)
        sum += (i + 1) * y[i];
    return sum / (count * (first + (count + 1) / 2.0));
}

THRONG_FUNCTION int wfg_position_variables(int count)
{
    return count == 2 ? 4 : 2 * (count - 1);
}

/* Returns how many variables are left. */
THRONG_FUNCTION int wfg_transform(int problem, const double *x, int n, int k, double *y)
{
    double after = 0;
    for (int i = n - 1; i >= 0; i--) {
        const double own = wfg_clamp(x[i] / (2 * (i + 1)));
        const bool is_biased = (problem == 7 && i < k) || (problem == 9 && i < n - 1);
        y[i] = is_biased ? dependent_bias(own, after / (n - 1 - i)) : own;
        after += own;
    }
    double before = 0;
    for (int i = 0; i < n; i++) {
        const double own = problem == 8 && i >= k ? dependent_bias(y[i], before / i) : y[i];
        before += y[i];
        y[i] = problem == 4                              ? multimodal_shift(own, 10)
               : problem == 5 || (problem == 9 && i < k) ? deceptive_shift(own)
               : problem == 9                            ? multimodal_shift(own, 95)
               : i >= k                                  ? linear_shift(own)
                                                         : own;
        if (problem == 1)
            y[i] = pow(i < k ? y[i] : flat_bias(y[i]), 0.02);
    }
    if (problem != 2 && problem != 3)
        return n;
    for (int pair = k, i = k; i + 1 < n; i += 2)
        y[pair++] = nonseparable_mean(y + i, 2);
    return k + (n - k) / 2;
}

THRONG_FUNCTION void wfg_values(int problem, double *positions, int count, double distance,
                                double *f)
{
    for (int i = 1; problem == 3 && i < count - 1; i++)
        positions[i] = distance * (positions[i] - 0.5) + 0.5;
    place_on_surface(problem < 3    ? BOWL
                     : problem == 3 ? PLANE
                                    : WFG_SPHERE,
                     positions, count, 1, f);
    const double first = positions[0];
    if (problem == 1)
        f[count - 1] = 1 - first - cos(10 * FRONTS_PI * first + FRONTS_PI / 2) / (10 * FRONTS_PI);
    if (problem == 2)
        f[count - 1] = 1 - first * pow(cos(5 * FRONTS_PI * first), 2.0);
    for (int m = 0; m < count; m++)
        f[m] = distance + 2 * (m + 1) * f[m];
}

THRONG_FUNCTION void wfg(int problem, const double *x, int n, int count, double *f)
{
    const int k = wfg_position_variables(count);
    const int group = k / (count - 1);
    double y[WFG_MOST_VARIABLES];
    const int left = wfg_transform(problem, x, n, k, y);
    double positions[FRONTS_MOST_OBJECTIVES] = {0};
    for (int i = 0; i < count - 1; i++)
        positions[i] = wfg_reduce(problem, y, i * group, group);
    wfg_values(problem, positions, count, wfg_reduce(problem, y, k, left - k), f);
}

#define WFG_ENTRY(number)                                                                          \
    FRONTS_ENTRY(wfg##number)                                                                      \
    {                                                                                              \
        wfg(number, x, n, data->axes.columns, f);                                                  \
    }
WFG_ENTRY(1)
WFG_ENTRY(2)
WFG_ENTRY(3)
WFG_ENTRY(4)
WFG_ENTRY(5)
WFG_ENTRY(6)
WFG_ENTRY(7)
WFG_ENTRY(8)
WFG_ENTRY(9)

/* clang-format off */
#define THRONG_ENTRIES(X)                                                                          \
    X(zdt1) X(zdt2) X(zdt3) X(zdt4) X(zdt6)                                                        \
    X(dtlz1) X(dtlz2) X(dtlz3) X(dtlz4) X(dtlz5) X(dtlz6) X(dtlz7)                                 \
    X(wfg1) X(wfg2) X(wfg3) X(wfg4) X(wfg5) X(wfg6) X(wfg7) X(wfg8) X(wfg9)
/* clang-format on */

#endif
