/* The 23 functions of Yao, Liu and Lin (1999). docs/problems.md gives the usual formulas; several
 * are rearranged here so that nothing cancels near the minimum.
 *
 * A function NAME has two entries. NAME_plain reads no data. NAME_moved serves the shifted and the
 * rotated variant, and needs all the arrays below, in this order, and n numbers of scratch:
 *
 *     shift      where the minimum lies
 *     minimizer  where it lies in the plain function
 *     rotation   the matrix R, column after column; 1 x 1 for none
 */
#ifndef CLASSIC_KERNEL_H
#define CLASSIC_KERNEL_H

#ifndef THRONG_DATA_NAMES
#define THRONG_DATA_NAMES shift, minimizer, rotation
#endif
#include <throng/objective.h>

#define CLASSIC_PI 3.14159265358979323846
#define CLASSIC_E 2.71828182845904523536

/* ---- Arithmetic ---- */

THRONG_FUNCTION throng_real square(throng_real x)
{
    return x * x;
}

#if defined(__CUDACC_RTC__) || defined(__FMA__) || defined(FP_FAST_FMA)

THRONG_FUNCTION throng_real multiply_add(throng_real a, throng_real b, throng_real c)
{
    return fma(a, b, c);
}

THRONG_FUNCTION throng_real nearest_integer(throng_real x)
{
    return rint(x);
}

#else /* On such processors fma is a slow call, and rint does not vectorise. */

THRONG_FUNCTION throng_real multiply_add(throng_real a, throng_real b, throng_real c)
{
    return a * b + c;
}

THRONG_FUNCTION throng_real nearest_integer(throng_real x)
{
    const throng_real all_whole = THRONG_REAL(sizeof x == sizeof(float) ? 0x1p23 : 0x1p52);
    const throng_real offset = copysign(all_whole, x);
    const throng_real rounded = x + offset;
    return fabs(x) < all_whole ? rounded - offset : x;
}

#endif

/* sin(pi x)^2, which is (1 - cos(2 pi x)) / 2 without the cancellation. */
THRONG_FUNCTION throng_real sin_pi_squared(throng_real x)
{
    /* The reduction is exact. The minimax polynomial for sin(pi r) / r on [-1/2, 1/2] has a
     * relative error of 5.3e-9 in f32 and 2.6e-19 in f64. */
    const throng_real r = x - nearest_integer(x);
    const throng_real r2 = r * r;
#ifdef THRONG_F32
    throng_real p = 0.07756038745603794F;
    p = multiply_add(p, r2, -0.5982421266908563F);
    p = multiply_add(p, r2, 2.550069726387112F);
    p = multiply_add(p, r2, -5.167709684802499F);
    p = multiply_add(p, r2, 3.141592636895434F);
#else
    throng_real p = 7.694727353510915e-07;
    p = multiply_add(p, r2, -2.190318542640384e-05);
    p = multiply_add(p, r2, 0.0004662996887778211);
    p = multiply_add(p, r2, -0.007370430478764316);
    p = multiply_add(p, r2, 0.082145886569893);
    p = multiply_add(p, r2, -0.5992645293187383);
    p = multiply_add(p, r2, 2.550164039877294);
    p = multiply_add(p, r2, -5.167712780049969);
    p = multiply_add(p, r2, CLASSIC_PI);
#endif
    return square(p * r);
}

/* How far x lies outside [-limit, limit]. */
THRONG_FUNCTION throng_real excess(throng_real x, throng_real limit)
{
    const throng_real beyond = fabs(x) - limit;
    return beyond > 0 ? beyond : 0;
}

/* MurmurHash3's finaliser: one to one, and 0 stays 0. */
THRONG_FUNCTION unsigned scramble(unsigned word)
{
    word = (word ^ word >> 16) * 0x85ebca6bU;
    word = (word ^ word >> 13) * 0xc2b2ae35U;
    return word ^ word >> 16;
}

/* A hash of x - origin, uniform in [0, 1) and 0 at the origin, which may be null. It works on
 * doubles and integers so that a point has the same noise on every path. */
THRONG_FUNCTION throng_real point_noise(const throng_real *x, const throng_real *origin, int n)
{
    unsigned hash = 0;
    THRONG_TEAM_SUM (hash, i, n) {
        union {
            double value;
            unsigned long long bits;
        } offset;
        offset.value = (double)x[i] - (origin ? (double)origin[i] : 0.0) + 0.0; /* -0 becomes 0 */
        const unsigned word = (unsigned)(offset.bits >> 32) ^ (unsigned)offset.bits * 0x9e3779b9U;
        hash += scramble(scramble(word) * (2U * (unsigned)i + 1));
    }
    return (throng_real)(int)(hash >> 8) / (1 << 24);
}

/* ---- Functions of any dimension ---- */

THRONG_FUNCTION throng_real sphere(const throng_real *x, int n)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n)
        sum += square(x[i]);
    return sum;
}

THRONG_FUNCTION throng_real schwefel_2_22(const throng_real *x, int n)
{
    throng_real sum = 0;
    throng_real product = 1;
    THRONG_TEAM_SUM (sum, i, n)
        sum += fabs(x[i]);
    THRONG_TEAM_PRODUCT (product, i, n)
        product *= fabs(x[i]);
    if (sum <= 1 || (product > 0 && product < INFINITY))
        return sum + product;

    /* A partial product may have overflowed or underflowed where the whole does not. */
    throng_real logarithm = 0;
    THRONG_TEAM_SUM (logarithm, i, n)
        logarithm += log(fabs(x[i]));
    return sum + exp(logarithm);
}

/* Each term needs the one before, so the team does not share this loop. */
THRONG_FUNCTION throng_real schwefel_1_2(const throng_real *x, int n)
{
    throng_real prefix = 0;
    throng_real sum = 0;
    for (int i = 0; i < n; i++) {
        prefix += x[i];
        sum += square(prefix);
    }
    return sum;
}

THRONG_FUNCTION throng_real schwefel_2_21(const throng_real *x, int n)
{
    throng_real largest = 0;
    THRONG_TEAM_MAX (largest, i, n)
        largest = fabs(x[i]) > largest ? fabs(x[i]) : largest;
    return largest;
}

THRONG_FUNCTION throng_real rosenbrock(const throng_real *x, int n)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n - 1)
        sum += 100 * square(x[i + 1] - square(x[i])) + square(x[i] - 1);
    return sum;
}

THRONG_FUNCTION throng_real step(const throng_real *x, int n)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n) {
        /* floor(x + 1/2), but that sum rounds up just below the first step */
        const throng_real nearest = nearest_integer(x[i]);
        sum += square(x[i] - nearest == THRONG_REAL(0.5) ? nearest + 1 : nearest);
    }
    return sum;
}

THRONG_FUNCTION throng_real noiseless_quartic(const throng_real *x, int n)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n)
        sum += (throng_real)(i + 1) * square(square(x[i]));
    return sum;
}

THRONG_FUNCTION throng_real quartic(const throng_real *x, int n)
{
    return noiseless_quartic(x, n) + point_noise(x, 0, n);
}

THRONG_FUNCTION throng_real schwefel_2_26(const throng_real *x, int n)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n)
        sum += -x[i] * sin(sqrt(fabs(x[i])));
    return sum;
}

THRONG_FUNCTION throng_real rastrigin(const throng_real *x, int n)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n)
        sum += multiply_add(20, sin_pi_squared(x[i]), square(x[i]));
    return sum;
}

THRONG_FUNCTION throng_real ackley(const throng_real *x, int n)
{
    throng_real ripple = 0;
    THRONG_TEAM_SUM (ripple, i, n)
        ripple += sin_pi_squared(x[i]);
    const throng_real radius = sqrt(sphere(x, n) / (throng_real)n);
    return -20 * expm1(THRONG_REAL(-0.2) * radius) -
           THRONG_REAL(CLASSIC_E) * expm1(-2 * ripple / (throng_real)n);
}

THRONG_FUNCTION throng_real griewank(const throng_real *x, int n)
{
    throng_real cosines = 1;
    THRONG_TEAM_PRODUCT (cosines, i, n) {
        const throng_real period = THRONG_REAL(2 * CLASSIC_PI) * sqrt((throng_real)(i + 1));
        cosines *= 1 - 2 * sin_pi_squared(x[i] / period);
    }
    return sphere(x, n) / 4000 + fabs(1 - cosines); /* rounding may take a cosine past -1 */
}

THRONG_FUNCTION throng_real wall_penalty(const throng_real *x, int n, throng_real limit)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, n)
        sum += square(square(excess(x[i], limit)));
    return 100 * sum;
}

THRONG_FUNCTION throng_real penalized_1(const throng_real *x, int n)
{
    throng_real sum = 10 * sin_pi_squared((x[0] + 1) / 4) + square((x[n - 1] + 1) / 4);
    THRONG_TEAM_SUM (sum, i, n - 1)
        sum += square((x[i] + 1) / 4) * (1 + 10 * sin_pi_squared((x[i + 1] + 1) / 4));
    return THRONG_REAL(CLASSIC_PI) / (throng_real)n * sum + wall_penalty(x, n, 10);
}

THRONG_FUNCTION throng_real penalized_2(const throng_real *x, int n)
{
    const throng_real last = x[n - 1] - 1;
    throng_real sum =
        sin_pi_squared(3 * (x[0] - 1)) + square(last) * (1 + sin_pi_squared(2 * last));
    THRONG_TEAM_SUM (sum, i, n - 1)
        sum += square(x[i] - 1) * (1 + sin_pi_squared(3 * (x[i + 1] - 1)));
    return sum / 10 + wall_penalty(x, n, 5);
}

/* ---- Functions of a fixed dimension ---- */

THRONG_FUNCTION throng_real foxholes(const throng_real *x, int n)
{
    (void)n;
    throng_real sum = THRONG_REAL(1.0 / 500);
    THRONG_TEAM_SUM (sum, hole, 25) {
        const int column = hole % 5 - 2;
        const int row = hole / 5 - 2;
        const throng_real u2 = square(x[0] - (throng_real)(16 * column));
        const throng_real v2 = square(x[1] - (throng_real)(16 * row));
        sum += 1 / ((throng_real)(hole + 1) + u2 * u2 * u2 + v2 * v2 * v2);
    }
    return 1 / sum;
}

static const throng_real kowalik_a[11] = {0.1957, 0.1947, 0.1735, 0.1600, 0.0844, 0.0627,
                                          0.0456, 0.0342, 0.0323, 0.0235, 0.0246};
static const throng_real kowalik_b[11] = {4,       2,        1,        1.0 / 2,  1.0 / 4, 1.0 / 6,
                                          1.0 / 8, 1.0 / 10, 1.0 / 12, 1.0 / 14, 1.0 / 16};

THRONG_FUNCTION throng_real kowalik(const throng_real *x, int n)
{
    (void)n;
    const throng_real tiny = THRONG_REAL(1e-15); /* keeps the poles finite, in f32 too */
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, 11) {
        const throng_real b = kowalik_b[i];
        const throng_real divisor = b * (b + x[2]) + x[3];
        const throng_real model = x[0] * b * (b + x[1]) / (fabs(divisor) < tiny ? tiny : divisor);
        sum += square(kowalik_a[i] - model);
    }
    return sum;
}

THRONG_FUNCTION throng_real six_hump_camel(const throng_real *x, int n)
{
    (void)n;
    const throng_real u2 = square(x[0]);
    const throng_real v2 = square(x[1]);
    return u2 * (4 + u2 * (u2 / 3 - THRONG_REAL(2.1))) + x[0] * x[1] + 4 * v2 * (v2 - 1);
}

THRONG_FUNCTION throng_real branin(const throng_real *x, int n)
{
    (void)n;
    const throng_real least = THRONG_REAL(5 / (4 * CLASSIC_PI));
    const throng_real u = x[0] / THRONG_REAL(CLASSIC_PI);
    const throng_real valley = x[1] - THRONG_REAL(5.1 / 4) * square(u) + 5 * u - 6;
    return least + square(valley) + 2 * (10 - least) * sin_pi_squared((u - 1) / 2);
}

THRONG_FUNCTION throng_real goldstein_price(const throng_real *x, int n)
{
    (void)n;
    const throng_real u = x[0] + x[1] + 1;
    const throng_real v = 2 * x[0] - 3 * x[1];
    return (1 + square(u) * (36 + u * (3 * u - 20))) * (3 + square(v - 3) * (3 + v * (3 * v + 2)));
}

static const throng_real hartmann_depths[4] = {1, 1.2, 3, 3.2};
/* clang-format off */
static const throng_real hartmann_3_scales[4 * 3] = {
    3,   10, 30,
    0.1, 10, 35,
    3,   10, 30,
    0.1, 10, 35};
static const throng_real hartmann_3_centers[4 * 3] = {
    0.3689,  0.1170, 0.2673,
    0.4699,  0.4387, 0.7470,
    0.1091,  0.8732, 0.5547,
    0.03815, 0.5743, 0.8828};
static const throng_real hartmann_6_scales[4 * 6] = {
    10,   3,   17,   3.5, 1.7, 8,
    0.05, 10,  17,   0.1, 8,   14,
    3,    3.5, 1.7,  10,  17,  8,
    17,   8,   0.05, 10,  0.1, 14};
static const throng_real hartmann_6_centers[4 * 6] = {
    0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886,
    0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991,
    0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650,
    0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381};
/* clang-format on */

THRONG_FUNCTION throng_real hartmann(const throng_real *x, int n, const throng_real *scales,
                                     const throng_real *centers)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, well, 4) {
        throng_real distance = 0;
        for (int j = 0; j < n; j++)
            distance += scales[well * n + j] * square(x[j] - centers[well * n + j]);
        sum += hartmann_depths[well] * exp(-distance);
    }
    return -sum;
}

THRONG_FUNCTION throng_real hartmann_3(const throng_real *x, int n)
{
    (void)n;
    return hartmann(x, 3, hartmann_3_scales, hartmann_3_centers);
}

THRONG_FUNCTION throng_real hartmann_6(const throng_real *x, int n)
{
    (void)n;
    return hartmann(x, 6, hartmann_6_scales, hartmann_6_centers);
}

static const throng_real shekel_widths[10] = {0.1, 0.2, 0.2, 0.4, 0.4, 0.6, 0.3, 0.7, 0.5, 0.5};
static const throng_real shekel_centers[10][4] = {
    {4, 4, 4, 4}, {1, 1, 1, 1}, {8, 8, 8, 8}, {6, 6, 6, 6}, {3, 7, 3, 7},
    {2, 9, 2, 9}, {5, 5, 3, 3}, {8, 1, 8, 1}, {6, 2, 6, 2}, {7, 3.6, 7, 3.6}};

THRONG_FUNCTION throng_real shekel(const throng_real *x, int wells)
{
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, well, wells) {
        throng_real distance = 0;
        for (int j = 0; j < 4; j++)
            distance += square(x[j] - shekel_centers[well][j]);
        sum += 1 / (distance + shekel_widths[well]);
    }
    return -sum;
}

THRONG_FUNCTION throng_real shekel_5(const throng_real *x, int n)
{
    (void)n;
    return shekel(x, 5);
}

THRONG_FUNCTION throng_real shekel_7(const throng_real *x, int n)
{
    (void)n;
    return shekel(x, 7);
}

THRONG_FUNCTION throng_real shekel_10(const throng_real *x, int n)
{
    (void)n;
    return shekel(x, 10);
}

/* ---- Shift and rotation ---- */

/* Writes z = R (x - shift) as a sum of R's columns. They are stored as rows, so that neighbouring
 * lanes read neighbouring elements, and taken four at a time to save passes over z. */
THRONG_FUNCTION void rotate(const throng_real *columns, const throng_real *x,
                            const throng_real *shift, int n, throng_real *z)
{
    THRONG_TEAM_FOR (i, n)
        z[i] = 0;
    int j = 0;
    for (; j + 4 <= n; j += 4, columns += 4 * n) {
        const throng_real a = x[j] - shift[j];
        const throng_real b = x[j + 1] - shift[j + 1];
        const throng_real c = x[j + 2] - shift[j + 2];
        const throng_real d = x[j + 3] - shift[j + 3];
        THRONG_TEAM_FOR (i, n) {
            throng_real sum = multiply_add(a, columns[i], z[i]);
            sum = multiply_add(b, columns[n + i], sum);
            sum = multiply_add(c, columns[2 * n + i], sum);
            z[i] = multiply_add(d, columns[3 * n + i], sum);
        }
    }
    for (; j < n; j++, columns += n) {
        const throng_real a = x[j] - shift[j];
        THRONG_TEAM_FOR (i, n)
            z[i] = multiply_add(a, columns[i], z[i]);
    }
}

/* Returns minimizer + R (x - shift), in the scratch. */
THRONG_FUNCTION throng_real *moved(const throng_real *x, int n, const throng_data *data)
{
    const throng_real *shift = data->shift.values;
    const throng_real *minimizer = data->minimizer.values;
    throng_real *z = data->scratch;
    if (data->rotation.rows == 1) {
        THRONG_TEAM_FOR (i, n)
            z[i] = minimizer[i] + (x[i] - shift[i]);
    } else {
        rotate(data->rotation.values, x, shift, n, z);
        THRONG_TEAM_FOR (i, n)
            z[i] += minimizer[i];
    }
    return z;
}

/* For functions whose minimum holds only within [-limit, limit]. Reflects z into that box at its
 * walls, which keeps the landscape's character, and returns a penalty that keeps the mirror images
 * of the minimum above it. */
THRONG_FUNCTION throng_real reflect_into_box(throng_real *z, int n, throng_real limit)
{
    const throng_real width = 2 * limit;
    throng_real penalty = 0;
    THRONG_TEAM_SUM (penalty, i, n) {
        penalty += square(excess(z[i], limit));
        const throng_real walls = nearest_integer(z[i] / width);
        const throng_real inside = z[i] - walls * width;
        z[i] = walls == 2 * nearest_integer(walls / 2) ? inside : -inside;
    }
    return penalty / width;
}

/* ---- Entries ---- */

/* The noise comes from x, since the moved point's last bits differ between paths. */
THRONG_FUNCTION throng_real quartic_moved(const throng_real *x, int n, const throng_data *data)
{
    return noiseless_quartic(moved(x, n, data), n) + point_noise(x, data->shift.values, n);
}

THRONG_FUNCTION throng_real schwefel_2_26_moved(const throng_real *x, int n,
                                                const throng_data *data)
{
    throng_real *z = moved(x, n, data);
    const throng_real penalty = reflect_into_box(z, n, 500);
    return schwefel_2_26(z, n) + penalty;
}

THRONG_FUNCTION throng_real kowalik_moved(const throng_real *x, int n, const throng_data *data)
{
    throng_real *z = moved(x, n, data);
    const throng_real penalty = reflect_into_box(z, n, 5);
    return kowalik(z, n) + penalty;
}

/* clang-format off */
#define CLASSIC_MOVED_AS_THEY_ARE(F, X)                                                            \
    F(X, sphere) F(X, schwefel_2_22) F(X, schwefel_1_2) F(X, schwefel_2_21) F(X, rosenbrock)       \
    F(X, step) F(X, rastrigin) F(X, ackley) F(X, griewank) F(X, penalized_1) F(X, penalized_2)     \
    F(X, foxholes) F(X, six_hump_camel) F(X, branin) F(X, goldstein_price) F(X, hartmann_3)        \
    F(X, hartmann_6) F(X, shekel_5) F(X, shekel_7) F(X, shekel_10)
#define CLASSIC_ALL(F, X)                                                                          \
    CLASSIC_MOVED_AS_THEY_ARE(F, X) F(X, quartic) F(X, schwefel_2_26) F(X, kowalik)
/* clang-format on */

#define CLASSIC_DEFINE_PLAIN(unused, name)                                                         \
    THRONG_FUNCTION throng_real name##_plain(const throng_real *x, int n, const throng_data *data) \
    {                                                                                              \
        (void)data;                                                                                \
        return name(x, n);                                                                         \
    }
CLASSIC_ALL(CLASSIC_DEFINE_PLAIN, _)

#define CLASSIC_DEFINE_MOVED(unused, name)                                                         \
    THRONG_FUNCTION throng_real name##_moved(const throng_real *x, int n, const throng_data *data) \
    {                                                                                              \
        return name(moved(x, n, data), n);                                                         \
    }
CLASSIC_MOVED_AS_THEY_ARE(CLASSIC_DEFINE_MOVED, _)

#define CLASSIC_BOTH_ENTRIES(X, name) X(name##_plain) X(name##_moved)
#define THRONG_ENTRIES(X) CLASSIC_ALL(CLASSIC_BOTH_ENTRIES, X)

#endif
