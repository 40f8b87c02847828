#include "classic_reference.h"

#include <math.h>

typedef long double real;

static const real pi = 3.14159265358979323846264338327950288L;

static real squared(real x)
{
    return x * x;
}

static real sphere(const real *x, int n)
{
    real sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * x[i];
    return sum;
}

static real schwefel_2_22(const real *x, int n)
{
    real sum = 0, product = 1;
    for (int i = 0; i < n; i++) {
        sum += fabsl(x[i]);
        product *= fabsl(x[i]);
    }
    return sum + product;
}

static real schwefel_1_2(const real *x, int n)
{
    real sum = 0;
    for (int i = 0; i < n; i++) {
        real inner = 0;
        for (int j = 0; j <= i; j++)
            inner += x[j];
        sum += inner * inner;
    }
    return sum;
}

static real schwefel_2_21(const real *x, int n)
{
    real largest = 0;
    for (int i = 0; i < n; i++)
        largest = fmaxl(largest, fabsl(x[i]));
    return largest;
}

static real rosenbrock(const real *x, int n)
{
    real sum = 0;
    for (int i = 0; i < n - 1; i++)
        sum += 100 * squared(x[i + 1] - x[i] * x[i]) + squared(x[i] - 1);
    return sum;
}

static real step(const real *x, int n)
{
    real sum = 0;
    for (int i = 0; i < n; i++)
        sum += squared(floorl(x[i] + 0.5L));
    return sum;
}

static real quartic(const real *x, int n)
{
    real sum = 0;
    for (int i = 0; i < n; i++)
        sum += (i + 1) * powl(x[i], 4);
    return sum;
}

static real schwefel_2_26(const real *x, int n)
{
    real sum = 0;
    for (int i = 0; i < n; i++)
        sum -= x[i] * sinl(sqrtl(fabsl(x[i])));
    return sum;
}

static real rastrigin(const real *x, int n)
{
    real sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * x[i] - 10 * cosl(2 * pi * x[i]) + 10;
    return sum;
}

static real ackley(const real *x, int n)
{
    real cosines = 0;
    for (int i = 0; i < n; i++)
        cosines += cosl(2 * pi * x[i]);
    return -20 * expl(-0.2L * sqrtl(sphere(x, n) / n)) - expl(cosines / n) + 20 + expl(1);
}

static real griewank(const real *x, int n)
{
    real product = 1;
    for (int i = 0; i < n; i++)
        product *= cosl(x[i] / sqrtl(i + 1));
    return sphere(x, n) / 4000 - product + 1;
}

static real penalties(const real *x, int n, real a)
{
    real sum = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] > a)
            sum += 100 * powl(x[i] - a, 4);
        if (x[i] < -a)
            sum += 100 * powl(-x[i] - a, 4);
    }
    return sum;
}

static real y_of(real x)
{
    return 1 + (x + 1) / 4;
}

static real penalized_1(const real *x, int n)
{
    real sum = 10 * squared(sinl(pi * y_of(x[0])));
    for (int i = 0; i < n - 1; i++)
        sum += squared(y_of(x[i]) - 1) * (1 + 10 * squared(sinl(pi * y_of(x[i + 1]))));
    sum += squared(y_of(x[n - 1]) - 1);
    return pi / n * sum + penalties(x, n, 10);
}

static real penalized_2(const real *x, int n)
{
    real sum = squared(sinl(3 * pi * x[0]));
    for (int i = 0; i < n - 1; i++)
        sum += squared(x[i] - 1) * (1 + squared(sinl(3 * pi * x[i + 1])));
    sum += squared(x[n - 1] - 1) * (1 + squared(sinl(2 * pi * x[n - 1])));
    return 0.1L * sum + penalties(x, n, 5);
}

static real foxholes(const real *x, int n)
{
    (void)n;
    real sum = 0.002L;
    int j = 1;
    for (int second = -32; second <= 32; second += 16)
        for (int first = -32; first <= 32; first += 16)
            sum += 1 / (j++ + powl(x[0] - first, 6) + powl(x[1] - second, 6));
    return 1 / sum;
}

static real kowalik(const real *x, int n)
{
    (void)n;
    static const int a_times_1e4[] = {1957, 1947, 1735, 1600, 844, 627, 456, 342, 323, 235, 246};
    static const real inverse_b[] = {0.25, 0.5, 1, 2, 4, 6, 8, 10, 12, 14, 16};
    real sum = 0;
    for (int i = 0; i < 11; i++) {
        const real b = 1 / inverse_b[i];
        sum +=
            squared(a_times_1e4[i] / 1e4L - x[0] * (b * b + b * x[1]) / (b * b + b * x[2] + x[3]));
    }
    return sum;
}

static real six_hump_camel(const real *x, int n)
{
    (void)n;
    return 4 * powl(x[0], 2) - 2.1L * powl(x[0], 4) + powl(x[0], 6) / 3 + x[0] * x[1] -
           4 * powl(x[1], 2) + 4 * powl(x[1], 4);
}

static real branin(const real *x, int n)
{
    (void)n;
    return squared(x[1] - 5.1L / (4 * pi * pi) * x[0] * x[0] + 5 / pi * x[0] - 6) +
           10 * (1 - 1 / (8 * pi)) * cosl(x[0]) + 10;
}

static real goldstein_price(const real *x, int n)
{
    (void)n;
    const real a = x[0], b = x[1];
    return (1 + squared(a + b + 1) * (19 - 14 * a + 3 * a * a - 14 * b + 6 * a * b + 3 * b * b)) *
           (30 +
            squared(2 * a - 3 * b) * (18 - 32 * a + 12 * a * a + 48 * b - 36 * a * b + 27 * b * b));
}

/* The tables hold a variable per row and a well per column. */
static real hartmann(const real *x, int n, const real a[][4], const real p_times_1e4[][4])
{
    static const real c[] = {1, 1.2L, 3, 3.2L};
    real sum = 0;
    for (int i = 0; i < 4; i++) {
        real exponent = 0;
        for (int j = 0; j < n; j++)
            exponent -= a[j][i] * squared(x[j] - p_times_1e4[j][i] / 1e4L);
        sum -= c[i] * expl(exponent);
    }
    return sum;
}

static real hartmann_3(const real *x, int n)
{
    static const real a[][4] = {{3, 0.1, 3, 0.1}, {10, 10, 10, 10}, {30, 35, 30, 35}};
    static const real p[][4] = {
        {3689, 4699, 1091, 381.5}, {1170, 4387, 8732, 5743}, {2673, 7470, 5547, 8828}};
    return hartmann(x, n, a, p);
}

static real hartmann_6(const real *x, int n)
{
    static const real a[][4] = {{10, 0.05, 3, 17},  {3, 10, 3.5, 8},   {17, 17, 1.7, 0.05},
                                {3.5, 0.1, 10, 10}, {1.7, 8, 17, 0.1}, {8, 14, 8, 14}};
    static const real p[][4] = {{1312, 2329, 2348, 4047}, {1696, 4135, 1451, 8828},
                                {5569, 8307, 3522, 8732}, {124, 3736, 2883, 5743},
                                {8283, 1004, 3047, 1091}, {5886, 9991, 6650, 381}};
    return hartmann(x, n, a, p);
}

static real shekel(const real *x, int n, int wells)
{
    static const real a[4][10] = {{4, 1, 8, 6, 3, 2, 5, 8, 6, 7},
                                  {4, 1, 8, 6, 7, 9, 5, 1, 2, 3.6},
                                  {4, 1, 8, 6, 3, 2, 3, 8, 6, 7},
                                  {4, 1, 8, 6, 7, 9, 3, 1, 2, 3.6}};
    static const int c_times_10[] = {1, 2, 2, 4, 4, 6, 3, 7, 5, 5};
    real sum = 0;
    for (int i = 0; i < wells; i++) {
        real divisor = c_times_10[i] / 10.0L;
        for (int j = 0; j < n; j++)
            divisor += squared(x[j] - a[j][i]);
        sum -= 1 / divisor;
    }
    return sum;
}

static real shekel_5(const real *x, int n)
{
    return shekel(x, n, 5);
}

static real shekel_7(const real *x, int n)
{
    return shekel(x, n, 7);
}

static real shekel_10(const real *x, int n)
{
    return shekel(x, n, 10);
}

/* clang-format off */
#define BOX(lower, upper) {lower, lower}, {upper, upper}

/* The minima come from NLopt's tests and DIRECTGOLib. */
const classic_reference classic_references[CLASSIC_COUNT] = {
    {"sphere", sphere, 0, BOX(-100, 100), 0, {0}},
    {"schwefel-2.22", schwefel_2_22, 0, BOX(-10, 10), 0, {0}},
    {"schwefel-1.2", schwefel_1_2, 0, BOX(-100, 100), 0, {0}},
    {"schwefel-2.21", schwefel_2_21, 0, BOX(-100, 100), 0, {0}},
    {"rosenbrock", rosenbrock, 0, BOX(-30, 30), 0, {1}},
    {"step", step, 0, BOX(-100, 100), 0, {0}},
    {"quartic", quartic, 0, BOX(-1.28, 1.28), 0, {0}},
    {"schwefel-2.26", schwefel_2_26, 0, BOX(-500, 500), -418.982887272, {420.96874636}},
    {"rastrigin", rastrigin, 0, BOX(-5.12, 5.12), 0, {0}},
    {"ackley", ackley, 0, BOX(-32, 32), 0, {0}},
    {"griewank", griewank, 0, BOX(-600, 600), 0, {0}},
    {"penalized-1", penalized_1, 0, BOX(-50, 50), 0, {-1}},
    {"penalized-2", penalized_2, 0, BOX(-50, 50), 0, {1}},
    {"foxholes", foxholes, 2, BOX(-65.536, 65.536), 0.998003837794, {-31.9783337, -31.9783349}},
    {"kowalik", kowalik, 4, BOX(-5, 5), 3.07485987806e-4,
     {0.192833452, 0.190836246, 0.123117297, 0.135765993}},
    {"six-hump-camel", six_hump_camel, 2, BOX(-5, 5), -1.031628453, {0.08984201317, -0.7126564032}},
    {"branin", branin, 2, {-5, 0}, {10, 15}, 5 / (4 * M_PI), {M_PI, 2.275}},
    {"goldstein-price", goldstein_price, 2, BOX(-2, 2), 3, {0, -1}},
    {"hartmann-3", hartmann_3, 3, BOX(0, 1), -3.86278214782,
     {0.114614343, 0.555648850, 0.852546953}},
    {"hartmann-6", hartmann_6, 6, BOX(0, 1), -3.32236801142,
     {0.201689511, 0.150010692, 0.476873974, 0.275332430, 0.311651617, 0.657300534}},
    {"shekel-5", shekel_5, 4, BOX(0, 10), -10.15319968,
     {4.000037154, 4.000133276, 4.000037154, 4.000133276}},
    {"shekel-7", shekel_7, 4, BOX(0, 10), -10.40294057,
     {4.000572917, 4.000689366, 3.999489709, 3.999606158}},
    {"shekel-10", shekel_10, 4, BOX(0, 10), -10.53640982,
     {4.000746531, 4.000592935, 3.999663399, 3.999509801}},
};
/* clang-format on */
