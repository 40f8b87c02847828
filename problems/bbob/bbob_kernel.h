/* The 24 noiseless BBOB functions (Hansen, Finck, Ros and Auger, 2009), as formulas composed with
 * shared transformations. An instance is nothing but data, which instance.c describes:
 *
 *     shift           subtracted from the point
 *     weights         one per coordinate
 *     first, second   linear maps, column after column
 *     peaks           Gallagher's
 *     offset          the optimum's value, in hundredths, so that a float holds it exactly
 *
 * The scratch is two vectors, which the transformations work in.
 */
#ifndef BBOB_KERNEL_H
#define BBOB_KERNEL_H

#ifndef THRONG_DATA_NAMES
#define THRONG_DATA_NAMES shift, weights, first, second, peaks, offset
#endif
#include <throng/objective.h>

#define BBOB_PI THRONG_REAL(3.14159265358979323846)

/* The vectors of an instance and of the scratch are padded with zeros to a multiple of 8. A loop
 * over the whole span leaves a CPU no scalar tail, whose few calls of sin or log would take longer
 * than all the rest. */
THRONG_FUNCTION int padded(int n)
{
    return (n + 7) / 8 * 8;
}

/* A compiler does not vectorise a loop that holds another, so those take a block at a time. */
#ifdef __CUDACC_RTC__
enum { BLOCK = 1 };
#define EACH_IN_BLOCK(k) for (int k = 0; k < BLOCK; k++)
#else
enum { BLOCK = 8 };
#define EACH_IN_BLOCK(k) THRONG_TEAM_FOR (k, BLOCK)
#endif

THRONG_FUNCTION int span(int n)
{
    return (n + BLOCK - 1) / BLOCK * BLOCK;
}

THRONG_FUNCTION throng_real square(throng_real x)
{
    return x * x;
}

/* fmax is a call on the CPU, and would keep its loop scalar. */
THRONG_FUNCTION throng_real larger(throng_real a, throng_real b)
{
    return a > b ? a : b;
}

/* The logarithm of |x|, but 0 at 0. A vector of logarithms is slow unless all are of positive
 * numbers, and a compiler would undo a choice of argument, so this is a sum. */
THRONG_FUNCTION throng_real log_size(throng_real x)
{
    return log(fabs(x) + (throng_real)(x == 0));
}

/* Of |x|. */
THRONG_FUNCTION throng_real power(throng_real x, throng_real exponent)
{
    const throng_real value = exp(exponent * log_size(x));
    return x == 0 ? 0 : value;
}

/* ---- Transformations. Each returns a vector of the scratch. ---- */

THRONG_FUNCTION throng_real *other_vector(const throng_real *z, int n, const throng_data *data)
{
    return z == data->scratch ? data->scratch + padded(n) : data->scratch;
}

THRONG_FUNCTION throng_real *shifted(const throng_real *x, int n, const throng_data *data)
{
    throng_real *z = data->scratch;
    THRONG_TEAM_FOR (i, span(n))
        z[i] = i < n ? x[i] - data->shift.values[i] : 0;
    return z;
}

THRONG_FUNCTION throng_real *scaled(throng_real *z, int n, const throng_data *data)
{
    THRONG_TEAM_FOR (i, span(n))
        z[i] *= data->weights.values[i];
    return z;
}

THRONG_FUNCTION void map_block(const throng_real *rows, const throng_real *z, int n,
                               throng_real *image)
{
    throng_real sums[BLOCK] = {0};
    for (int j = 0; j < n; j++, rows += padded(n))
        EACH_IN_BLOCK (k)
            sums[k] += rows[k] * z[j];
    EACH_IN_BLOCK (k)
        image[k] = sums[k];
}

THRONG_FUNCTION throng_real *mapped(throng_array map, const throng_real *z, int n,
                                    const throng_data *data)
{
    throng_real *image = other_vector(z, n, data);
    THRONG_TEAM_FOR (block, span(n) / BLOCK)
        map_block(map.values + block * BLOCK, z, n, image + block * BLOCK);
    return image;
}

THRONG_FUNCTION throng_real *turned(const throng_real *x, int n, const throng_data *data)
{
    return mapped(data->first, shifted(x, n, data), n, data);
}

/* T_osz: smooth ripples on every scale. */
THRONG_FUNCTION throng_real oscillation(throng_real x)
{
    const throng_real level = log_size(x);
    const throng_real fast = THRONG_REAL(x > 0 ? 10 : 5.5);
    const throng_real slow = THRONG_REAL(x > 0 ? 7.9 : 3.1);
    return x * exp(THRONG_REAL(0.049) * (sin(fast * level) + sin(slow * level)));
}

THRONG_FUNCTION throng_real *oscillated(throng_real *z, int n)
{
    THRONG_TEAM_FOR (i, span(n))
        z[i] = oscillation(z[i]);
    return z;
}

/* T_asy: raises positive coordinates to a power that grows with them, and along the vector. */
THRONG_FUNCTION throng_real *skewed(throng_real *z, int n, double beta)
{
    const throng_real slope = THRONG_REAL(beta / (n - 1));
    THRONG_TEAM_FOR (i, span(n))
        z[i] *= exp(slope * (throng_real)i * sqrt(larger(z[i], 0)) * log_size(z[i]));
    return z;
}

/* ---- Formulas that several functions share ---- */

THRONG_FUNCTION throng_real excess(const throng_real *x, int n, throng_real limit)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n)
        sum += square(larger(fabs(x[i]) - limit, 0));
    return sum;
}

THRONG_FUNCTION throng_real penalty(const throng_real *x, int n)
{
    return excess(x, n, 5);
}

THRONG_FUNCTION throng_real sphere(const throng_real *z, int n)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, span(n))
        sum += square(z[i]);
    return sum;
}

THRONG_FUNCTION throng_real ellipsoid(const throng_real *z, int n, const throng_data *data)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, span(n))
        sum += data->weights.values[i] * square(z[i]);
    return sum;
}

/* 10 (n - the sum of cos 2 pi z), in a form that does not cancel at the minimum. */
THRONG_FUNCTION throng_real ripples(const throng_real *z, int n)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, span(n))
        sum += square(sin(BBOB_PI * z[i]));
    return 20 * sum;
}

THRONG_FUNCTION throng_real rastrigin(const throng_real *z, int n)
{
    return ripples(z, n) + sphere(z, n);
}

/* Rosenbrock's term, moved so that its minimum is at 0. */
THRONG_FUNCTION throng_real valley(throng_real a, throng_real b)
{
    return 100 * square(a * (a + 2) - b) + square(a);
}

THRONG_FUNCTION throng_real rosenbrock(const throng_real *z, int n)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n - 1)
        sum += valley(z[i], z[i + 1]);
    return sum;
}

/* ---- Separable functions ---- */

#define BBOB_FUNCTION(name)                                                                        \
    THRONG_FUNCTION throng_real name(const throng_real *x, int n, const throng_data *data)

BBOB_FUNCTION(shifted_sphere)
{
    return sphere(shifted(x, n, data), n);
}

BBOB_FUNCTION(separable_ellipsoid)
{
    return ellipsoid(oscillated(shifted(x, n, data), n), n, data);
}

BBOB_FUNCTION(separable_rastrigin)
{
    return rastrigin(scaled(skewed(oscillated(shifted(x, n, data), n), n, 0.2), n, data), n);
}

BBOB_FUNCTION(bueche_rastrigin)
{
    throng_real *z = scaled(oscillated(shifted(x, n, data), n), n, data);
    THRONG_TEAM_FOR (i, span(n))
        z[i] *= ((z[i] > 0) & (i % 2 == 0)) ? 10 : 1;
    return rastrigin(z, n) + 100 * penalty(x, n);
}

/* The optimum is a corner, and past its walls the function is flat. */
BBOB_FUNCTION(linear_slope)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n)
        sum += data->weights.values[i] * larger(5 - x[i] * (data->shift.values[i] / 5), 0);
    return sum;
}

/* ---- Low or moderate conditioning ---- */

BBOB_FUNCTION(attractive_sector)
{
    throng_real *z = turned(x, n, data);
    THRONG_TEAM_FOR (i, span(n))
        z[i] *= z[i] * data->shift.values[i] > 0 ? 100 : 1;
    return power(oscillation(sphere(z, n)), THRONG_REAL(0.9));
}

BBOB_FUNCTION(step_ellipsoid)
{
    throng_real *z = turned(x, n, data);
    const throng_real slope = fabs(z[0]) / 10000; /* so that no step is quite flat */
    THRONG_TEAM_FOR (i, span(n)) {
        const throng_real steps = fabs(z[i]) > THRONG_REAL(0.5) ? 1 : 10;
        z[i] = floor(steps * z[i] + THRONG_REAL(0.5)) / steps;
    }
    return larger(slope, ellipsoid(mapped(data->second, z, n, data), n, data)) / 10 + penalty(x, n);
}

BBOB_FUNCTION(original_rosenbrock)
{
    return rosenbrock(scaled(shifted(x, n, data), n, data), n);
}

BBOB_FUNCTION(rotated_rosenbrock)
{
    return rosenbrock(turned(x, n, data), n);
}

/* ---- High conditioning ---- */

/* The discus too. */
BBOB_FUNCTION(rotated_ellipsoid)
{
    return ellipsoid(oscillated(turned(x, n, data), n), n, data);
}

BBOB_FUNCTION(bent_cigar)
{
    return ellipsoid(mapped(data->first, skewed(turned(x, n, data), n, 0.5), n, data), n, data);
}

BBOB_FUNCTION(sharp_ridge)
{
    const throng_real *z = turned(x, n, data);
    return square(z[0]) + 100 * sqrt(ellipsoid(z, n, data));
}

BBOB_FUNCTION(different_powers)
{
    const throng_real *z = turned(x, n, data);
    const throng_real slope = THRONG_REAL(4.0 / (n - 1));
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, span(n))
        sum += power(z[i], 2 + slope * (throng_real)i);
    return sqrt(sum);
}

/* ---- Many minima, with a global structure ---- */

BBOB_FUNCTION(rotated_rastrigin)
{
    const throng_real *z = skewed(oscillated(turned(x, n, data), n), n, 0.2);
    return rastrigin(mapped(data->second, z, n, data), n);
}

/* The sum of 2^-k (1 - cos 2 pi 3^k z) over k < 12. Cubing a point of the unit circle triples its
 * angle. */
THRONG_FUNCTION throng_real weierstrass_term(throng_real cosine, throng_real sine)
{
    throng_real sum = 0;
    throng_real weight = 1;
    THRONG_PRAGMA_(GCC unroll 12)
    for (int k = 0; k < 12; k++) {
        sum += weight * (1 - cosine);
        weight /= 2;
        const throng_real tripled = cosine * (square(cosine) - 3 * square(sine));
        sine *= 3 * square(cosine) - square(sine);
        cosine = tripled;
    }
    return sum;
}

BBOB_FUNCTION(weierstrass)
{
    const throng_real *z = mapped(data->second, oscillated(turned(x, n, data), n), n, data);
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, span(n)) {
        const throng_real turn = z[i] - rint(z[i]);
        sum += weierstrass_term(1 - 2 * square(sin(BBOB_PI * turn)), sin(2 * BBOB_PI * turn));
    }
    const throng_real mean = sum / (throng_real)n;
    return 10 * mean * square(mean) + 10 * penalty(x, n) / (throng_real)n;
}

BBOB_FUNCTION(schaffers)
{
    const throng_real *z = mapped(data->second, skewed(turned(x, n, data), n, 0.5), n, data);
    throng_real *pairs = other_vector(z, n, data);
    THRONG_TEAM_FOR (i, span(n))
        pairs[i] = i < n - 1 ? square(z[i]) + square(z[i + 1]) : 0;
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, span(n))
        sum += sqrt(sqrt(pairs[i])) * (1 + square(sin(50 * exp(log_size(pairs[i]) / 10))));
    return square(sum / (throng_real)(n - 1)) + 10 * penalty(x, n);
}

BBOB_FUNCTION(griewank_rosenbrock)
{
    const throng_real *z = turned(x, n, data);
    throng_real *heights = other_vector(z, n, data);
    THRONG_TEAM_FOR (i, span(n))
        heights[i] = i < n - 1 ? valley(z[i], z[i + 1]) : 0;
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, span(n))
        sum += heights[i] / 4000 + 2 * square(sin(heights[i] / 2));
    return 10 * sum / (throng_real)(n - 1);
}

/* ---- Many minima, with a weak global structure ---- */

/* Twice the distance from the optimum, counted away from the origin. */
THRONG_FUNCTION throng_real *outward(const throng_real *x, int n, const throng_data *data)
{
    throng_real *z = shifted(x, n, data);
    THRONG_TEAM_FOR (i, span(n))
        z[i] *= data->shift.values[i] < 0 ? -2 : 2;
    return z;
}

BBOB_FUNCTION(schwefel)
{
    const throng_real *away = outward(x, n, data);
    throng_real *z = other_vector(away, n, data);
    THRONG_TEAM_FOR (i, span(n)) {
        const throng_real coupled = away[i] + (i > 0 ? away[i - 1] / 4 : 0);
        z[i] = i < n ? 100 * data->weights.values[i] * coupled + THRONG_REAL(420.96874637) : 0;
    }
    throng_real waves = 0;
    THRONG_TEAM_SUM (waves, i, span(n))
        waves += z[i] * sin(sqrt(fabs(z[i])));
    return (THRONG_REAL(418.9828872724339) - waves / (throng_real)n + excess(z, n, 500)) / 100;
}

/* A column of `peaks` is a peak: the logarithm of its height, and for each coordinate its centre
 * and its narrowness. */
THRONG_FUNCTION throng_real highest_in_block(const throng_real *peaks, int columns,
                                             const throng_real *z, int n)
{
    throng_real levels[BLOCK];
    EACH_IN_BLOCK (k)
        levels[k] = peaks[k];
    const throng_real *centres = peaks + columns;
    for (int i = 0; i < n; i++, centres += 2 * columns)
        EACH_IN_BLOCK (k)
            levels[k] -= centres[columns + k] * square(z[i] - centres[k]);
    throng_real highest = levels[0];
    for (int k = 1; k < BLOCK; k++)
        highest = larger(levels[k], highest);
    return highest;
}

BBOB_FUNCTION(gallagher)
{
    const throng_real *z = turned(x, n, data);
    const throng_array peaks = data->peaks;
    throng_real highest = -INFINITY;
    THRONG_TEAM_MAX (highest, block, peaks.columns / BLOCK)
        highest =
            larger(highest_in_block(peaks.values + block * BLOCK, peaks.columns, z, n), highest);
    return square(oscillation(-10 * expm1(highest))) + penalty(x, n);
}

/* The sum of 2^-j times the distance of 2^j z from a whole number, for j from 1 to 32. */
THRONG_FUNCTION throng_real katsuura_term(throng_real z)
{
    throng_real sum = 0;
    throng_real weight = 1;
    THRONG_PRAGMA_(GCC unroll 32)
    for (int j = 0; j < 32; j++) {
        z *= 2;
        weight /= 2;
        sum += weight * fabs(z - rint(z));
    }
    return sum;
}

BBOB_FUNCTION(katsuura)
{
    const throng_real *z = turned(x, n, data);
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, span(n))
        sum += log(1 + (throng_real)(i + 1) * katsuura_term(z[i]));
    return THRONG_REAL(10.0 / n / n) * expm1(THRONG_REAL(10 / pow(n, 1.2)) * sum) + penalty(x, n);
}

BBOB_FUNCTION(lunacek)
{
    const throng_real *away = outward(x, n, data);
    const double width = 1 - 0.5 / (sqrt(n + 20.0) - 4.1);
    const throng_real between_funnels = THRONG_REAL(2.5 + sqrt((2.5 * 2.5 - 1) / width));
    throng_real other = 0;
    THRONG_TEAM_SUM (other, i, n)
        other += square(away[i] + between_funnels);
    const throng_real funnel = fmin(sphere(away, n), (throng_real)n + THRONG_REAL(width) * other);
    return funnel + ripples(mapped(data->first, away, n, data), n) + 10000 * penalty(x, n);
}

/* ---- Entries ---- */

/* clang-format off */
#define BBOB_ALL(F, X)                                                                             \
    F(X, shifted_sphere) F(X, separable_ellipsoid) F(X, separable_rastrigin)                       \
    F(X, bueche_rastrigin) F(X, linear_slope) F(X, attractive_sector) F(X, step_ellipsoid)         \
    F(X, original_rosenbrock) F(X, rotated_rosenbrock) F(X, rotated_ellipsoid) F(X, bent_cigar)    \
    F(X, sharp_ridge) F(X, different_powers) F(X, rotated_rastrigin) F(X, weierstrass)             \
    F(X, schaffers) F(X, griewank_rosenbrock) F(X, schwefel) F(X, gallagher) F(X, katsuura)        \
    F(X, lunacek)
/* clang-format on */

/* The offset is added in double, or in f32 it would hide every error below 1e-4. */
#define BBOB_DEFINE_ENTRY(unused, name)                                                            \
    THRONG_FUNCTION double bbob_##name(const throng_real *x, int n, const throng_data *data)       \
    {                                                                                              \
        return name(x, n, data) + data->offset.values[0] / 100.0;                                  \
    }
BBOB_ALL(BBOB_DEFINE_ENTRY, _)

#define BBOB_ENTRY(X, name) X(bbob_##name)
#define THRONG_ENTRIES(X) BBOB_ALL(BBOB_ENTRY, X)

#endif
