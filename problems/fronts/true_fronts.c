#include "true_fronts.h"

#include <stdlib.h>

#include <throng/support/error.h>

#include "fronts_kernel.h"

static bool is_plane(const front_benchmark *own)
{
    return own->suite == DTLZ && own->number == 1;
}

static bool is_sphere(const front_benchmark *own)
{
    return own->suite == WFG ? own->number >= 4
                             : own->suite == DTLZ && own->number >= 2 && own->number <= 4;
}

double true_hypervolume(const front_benchmark *benchmark, int objectives)
{
    const double box = pow(1.1, objectives);
    if (is_plane(benchmark))
        return box - 1 / tgamma(objectives + 1.0);
    if (is_sphere(benchmark))
        return box - pow(FRONTS_PI / 4, objectives / 2.0) / tgamma(objectives / 2.0 + 1);
    return objectives == (benchmark->suite == ZDT ? 2 : 3) ? benchmark->hypervolume : NAN;
}

/* Coordinate d of a point of Halton's sequence. */
static double halton(int index, int d)
{
    static const int primes[FRONTS_MOST_OBJECTIVES] = {2,  3,  5,  7,  11, 13, 17, 19, 23, 29,
                                                       31, 37, 41, 43, 47, 53, 59, 61, 67, 71};
    double value = 0;
    double digit = 1;
    for (; index > 0; index /= primes[d]) {
        digit /= primes[d];
        value += digit * (index % primes[d]);
    }
    return value;
}

/* Evenly over the simplex, and from there onto the front. */
static void place_along_ray(const front_benchmark *own, const double *shares, int count, double *f)
{
    double left = 1;
    double squares = 0;
    for (int m = 0; m < count; m++) {
        f[m] = m == count - 1 ? left : left * (1 - pow(shares[m], 1.0 / (count - 1 - m)));
        left -= f[m];
        squares += f[m] * f[m];
    }
    for (int m = 0; m < count; m++)
        f[m] *= is_plane(own) ? 0.5 : (own->suite == WFG ? 2 * (m + 1) : 1) / sqrt(squares);
}

/* `shares` has a number from 0 to 1 for each objective. The point may be a dominated one. */
static void place_point(const front_benchmark *own, double *shares, int count, double *f)
{
    const double least_of_zdt6 = 0.28077532;
    const double ends_of_pieces[] = {[ZDT] = 0.8518325, [DTLZ] = 0.8594};
    if (is_plane(own) || is_sphere(own)) {
        place_along_ray(own, shares, count, f);
    } else if (own->suite == WFG) { /* wfg3's front goes on beyond its line */
        const double distance = own->number == 3 ? fmax(2 * shares[count - 1] - 1, 0) : 0;
        wfg_values(own->number, shares, count, count > 2 ? distance : 0, f);
    } else if (own->suite == DTLZ && own->number == 7) {
        for (int m = 0; m < count; m++)
            shares[m] *= ends_of_pieces[DTLZ];
        dtlz_patches(shares, count, 1, f);
    } else if (own->suite == DTLZ) {
        dtlz_curve(shares, count, 0, f);
    } else if (own->number == 3) {
        zdt_values(ZDT_BROKEN, *shares * ends_of_pieces[ZDT], 1, f);
    } else {
        const double least = own->number == 6 ? least_of_zdt6 : 0;
        zdt_values(own->number % 4 == 2 ? ZDT_CONCAVE : ZDT_CONVEX, least + *shares * (1 - least),
                   1, f);
    }
}

/* The first points are corners, at which each objective has its extremes. */
static void sample_front(const front_benchmark *own, int objectives, int count, double *values)
{
    for (int i = 0; i < count; i++) {
        double shares[FRONTS_MOST_OBJECTIVES] = {0};
        for (int m = 0; m < objectives; m++)
            shares[m] = i < 2 * objectives + 2 ? m < i / 2 || (m == objectives - 1 && i % 2)
                                               : halton(i - 2 * objectives - 1, m);
        place_point(own, shares, objectives, values + (size_t)i * (size_t)objectives);
    }
}

static throng_status keep_first_front(double *values, int count, int *ranks,
                                      throng_problem *problem)
{
    const size_t objectives = (size_t)throng_problem_objective_count(problem);
    TRY(throng_rank_fronts(values, count, (int)objectives, ranks));
    double ideal[FRONTS_MOST_OBJECTIVES] = {0};
    double nadir[FRONTS_MOST_OBJECTIVES] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        for (size_t m = 0; ranks[i] == 0 && m < objectives; m++) {
            const double value = values[kept * objectives + m] = values[i * objectives + m];
            ideal[m] = kept == 0 ? value : fmin(ideal[m], value);
            nadir[m] = kept == 0 ? value : fmax(nadir[m], value);
        }
        kept += ranks[i] == 0;
    }
    return throng_problem_set_true_front(problem, ideal, nadir, values, (int)kept);
}

throng_status set_true_front(const front_benchmark *benchmark, throng_problem *problem)
{
    const int objectives = throng_problem_objective_count(problem);
    const int count = objectives == 2 ? 1000 : 2000;
    double *values = calloc((size_t)count * (size_t)objectives, sizeof *values);
    int *ranks = calloc((size_t)count, sizeof *ranks);
    if (values)
        sample_front(benchmark, objectives, count, values);
    const throng_status status =
        values && ranks ? keep_first_front(values, count, ranks, problem) : fail_memory();
    free(values);
    free(ranks);
    return status;
}
