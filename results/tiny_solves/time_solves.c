/* Usage: time_solves DIM EVALUATIONS
 * Times whole searches, from creating the solver to freeing it, by throng and by NLopt's methods.
 * Prints JSON: for each, microseconds a search, and the evaluations that one made. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <nlopt.h>

#include <throng/support/clock.h>
#include <throng/throng.h>

enum { MOST_DIM = 100, BATCHES = 15, SEARCHES = 200 };

static long calls;

static double rosenbrock(const double *x, int n)
{
    double sum = 0;
    for (int i = 0; i + 1 < n; i++)
        sum += 100 * pow(x[i + 1] - x[i] * x[i], 2) + pow(1 - x[i], 2);
    calls++;
    return sum;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): NLopt's signature */
static double for_nlopt(unsigned n, const double *x, double *gradient, void *user)
{
    (void)gradient, (void)user;
    return rosenbrock(x, (int)n);
}

typedef struct solver {
    const char *name;
    nlopt_algorithm algorithm; /* throng has none */
} solver;

static const solver solvers[] = {
    {"throng", NLOPT_NUM_ALGORITHMS}, {"Nelder-Mead", NLOPT_LN_NELDERMEAD},
    {"Subplex", NLOPT_LN_SBPLX},      {"BOBYQA", NLOPT_LN_BOBYQA},
    {"CRS2", NLOPT_GN_CRS2_LM},       {"ISRES", NLOPT_GN_ISRES},
    {"ESCH", NLOPT_GN_ESCH}};
enum { SOLVERS = sizeof solvers / sizeof *solvers };

static void search(const solver *by, int dim, int evaluations, const char *options)
{
    double x[MOST_DIM] = {0};
    double value = 0;
    if (by == solvers) {
        if (throng_minimize(rosenbrock, dim, -5, 5, options, x, &value) != THRONG_OK)
            abort();
        return;
    }
    nlopt_opt peer = nlopt_create(by->algorithm, (unsigned)dim);
    nlopt_set_lower_bounds1(peer, -5);
    nlopt_set_upper_bounds1(peer, 5);
    nlopt_set_min_objective(peer, for_nlopt, NULL);
    nlopt_set_maxeval(peer, evaluations);
    nlopt_optimize(peer, x, &value);
    nlopt_destroy(peer);
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    const int dim = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (dim < 2 || dim > MOST_DIM)
        return 2;
    const int evaluations = (int)strtol(argv[2], NULL, 10);
    char options[32];
    snprintf(options, sizeof options, "evals=%d", evaluations);

    /* In turns, so that a busy moment falls on all alike. */
    double microseconds[SOLVERS][BATCHES];
    long made[SOLVERS];
    for (int batch = 0; batch < BATCHES; batch++)
        for (int s = 0; s < SOLVERS; s++) {
            calls = 0;
            const double began = throng_seconds();
            for (int i = 0; i < SEARCHES; i++)
                search(&solvers[s], dim, evaluations, options);
            microseconds[s][batch] = 1e6 * (throng_seconds() - began) / SEARCHES;
            made[s] = calls / SEARCHES;
        }
    for (int s = 0; s < SOLVERS; s++) {
        qsort(microseconds[s], BATCHES, sizeof(double), by_size);
        printf("%s\"%s\": {\"microseconds\": %.3f, \"evaluations\": %ld}", s ? ",\n" : "{",
               solvers[s].name, microseconds[s][BATCHES / 2], made[s]);
    }
    puts("}");
    return 0;
}
