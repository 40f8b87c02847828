/* PSO against its formulas and against Standard PSO 2006's published results. */
#include <math.h>
#include <stdbool.h>

#include <throng/kernel/philox.h>

#include "harness.h"
#include "solving.h"

/* ---- A plain swarm, written from the formulas. It shares only the random numbers. ---- */

enum { SIZE = 7, DIM = 5, SEED = 11, RUN = 2 };
static const double lower = -5, upper = 5;

typedef struct swarm {
    bool ring;
    double inertia, cognitive, social;
    double x[SIZE][DIM], v[SIZE][DIM], best[SIZE][DIM], best_value[SIZE];
    int wall_hits;
} swarm;

/* Two numbers for each coordinate, so two coordinates to a Philox block. */
static double uniform(int generation, int particle, int d, int which)
{
    const throng_words block = throng_philox(SEED, d / 2, generation, particle, RUN);
    return block.word[2 * (d % 2) + which] * 0x1p-32;
}

static void scatter(swarm *s, int generation)
{
    for (int i = 0; i < SIZE; i++) {
        s->best_value[i] = INFINITY;
        for (int d = 0; d < DIM; d++) {
            s->x[i][d] = lower + (upper - lower) * uniform(generation, i, d, 0);
            s->v[i][d] = (lower + (upper - lower) * uniform(generation, i, d, 1) - s->x[i][d]) / 2;
        }
    }
}

static int guide_of(const swarm *s, int i)
{
    int guide = i;
    for (int j = 0; j < SIZE; j++) {
        const bool informs = !s->ring || j == (i + 1) % SIZE || i == (j + 1) % SIZE;
        if (informs && s->best_value[j] < s->best_value[guide])
            guide = j;
    }
    return guide;
}

static void move(swarm *s, int generation)
{
    for (int i = 0; i < SIZE; i++) {
        const double *guide = s->best[guide_of(s, i)];
        double *x = s->x[i], *v = s->v[i];
        for (int d = 0; d < DIM; d++) {
            v[d] = s->inertia * v[d] +
                   s->cognitive * uniform(generation, i, d, 0) * (s->best[i][d] - x[d]) +
                   s->social * uniform(generation, i, d, 1) * (guide[d] - x[d]);
            x[d] += v[d];
            if (x[d] < lower || x[d] > upper) {
                x[d] = x[d] < lower ? lower : upper;
                v[d] = 0;
                s->wall_hits++;
            }
        }
    }
}

/* Checks that the solver asks for the swarm's points, and gives both the same values. */
static void compare_and_tell(throng_solver *solver, swarm *s, double tolerance, double handicap)
{
    const double *points = NULL;
    int64_t count = 0;
    double values[SIZE];
    assert_ok(throng_solver_ask(solver, &points, &count));
    ck_assert_int_eq(count, SIZE);
    for (int i = 0; i < SIZE; i++) {
        for (int d = 0; d < DIM; d++)
            ck_assert_double_eq_tol(points[i * DIM + d], s->x[i][d], tolerance);
        values[i] = handicap + bowl_at_ones(s->x[i], DIM);
        if (values[i] < s->best_value[i]) {
            s->best_value[i] = values[i];
            memcpy(s->best[i], s->x[i], sizeof s->x[i]);
        }
    }
    assert_ok(throng_solver_tell(solver, values));
}

static swarm standard_swarm(bool ring)
{
    return (swarm){
        .ring = ring, .inertia = 1 / (2 * M_LN2), .cognitive = 0.5 + M_LN2, .social = 0.5 + M_LN2};
}

static throng_solver *twin_of(const swarm *s, const char *options)
{
    return solver_with(
        box_problem(DIM), "pso",
        text("population=%d seed=%d first_run=%d backend=%s topology=%s straight=0 %s", SIZE, SEED,
             RUN, test_backend(), s->ring ? "ring" : "global", options));
}

START_TEST(moves_as_the_formulas_say)
{
    for (int variant = 0; variant < 6; variant++) {
        swarm s = standard_swarm(variant % 2);
        const char *const options[] = {"", "precision=f32", "inertia=0.5 cognitive=1 social=2.5"};
        if (variant / 2 == 2)
            s.inertia = 0.5, s.cognitive = 1, s.social = 2.5;
        throng_solver *solver = twin_of(&s, options[variant / 2]);
        for (int generation = 0; generation < 15; generation++) {
            (generation ? move : scatter)(&s, generation);
            compare_and_tell(solver, &s, variant / 2 == 1 ? 1e-4 : 1e-11, 0);
        }
        ck_assert_int_gt(s.wall_hits, 0);
    }
}
END_TEST

/* Generations 1 to 3 cannot improve, so generation 4 is a new swarm. That one is worse than the
 * first, which it must have forgotten and the result must not. */
START_TEST(restarts_afresh_after_idle_generations)
{
    swarm s = standard_swarm(false);
    throng_solver *solver = twin_of(&s, "restart=3");
    for (int generation = 0; generation < 8; generation++) {
        (generation % 4 ? move : scatter)(&s, generation);
        compare_and_tell(solver, &s, 1e-11, generation == 0 ? 0 : generation < 4 ? 2000 : 1000);
        ck_assert_int_eq(throng_solver_result(solver)->restarts, generation >= 4);
    }
    ck_assert_int_le(throng_solver_result(solver)->best_evaluation, SIZE);
}
END_TEST

/* Without inertia, a particle's first move is all toward the leader: along the very line, if it is
 * straight. */
START_TEST(straight_moves_have_their_share)
{
    enum { MANY = 4000 };
    const int dim = _i ? 29 : 10;
    throng_solver *solver =
        solver_with(box_problem(dim), "pso",
                    text("population=%d topology=global inertia=0 social=1 straight=0.8 backend=%s",
                         MANY, test_backend()));
    const double *points = NULL;
    int64_t count = 0;
    assert_ok(throng_solver_ask(solver, &points, &count));
    const size_t numbers = (size_t)MANY * (size_t)dim;
    const double *first =
        memcpy(lasting(numbers, sizeof *points), points, numbers * sizeof *points);
    assert_ok(throng_solver_tell(solver, lasting(MANY, sizeof(double)))); /* particle 0 leads */
    assert_ok(throng_solver_ask(solver, &points, &count));
    double straight = 0;
    double pulls = 0;
    for (int row = dim; row < MANY * dim; row += dim) {
        const double pull = (points[row] - first[row]) / (first[0] - first[row]);
        const double next = (points[row + 1] - first[row + 1]) / (first[1] - first[row + 1]);
        straight += fabs(pull - next) < 1e-9;
        pulls += pull;
    }
    ck_assert_double_eq_tol(straight / MANY, _i ? 0 : 0.8 * (1 - 2 * pow(10 / 40.0, 2)), 0.02);
    ck_assert_double_eq_tol(pulls / MANY, 0.5, 0.02);
}
END_TEST

static throng_solver *on_named(const char *name, int dim, double range, const char *options)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_named(own_context(), name, dim, &problem));
    assert_ok(throng_problem_set_box(problem, -range, range));
    throng_solver *solver = solver_with(problem, "pso", text("backend=cpu %s", options));
    throng_problem_free(problem);
    return solver;
}

static int runs_on_target(throng_solver *solver, int runs)
{
    solved(solver);
    int count = 0;
    for (int i = 0; i < runs; i++)
        count += throng_solver_run_result(solver, i)->stop == THRONG_STOP_TARGET;
    return count;
}

START_TEST(restarts_escape_local_minima)
{
    const char *options = "topology=global population=10 evals=2e5 runs=20 target=1e-6 restart=";
    throng_solver *with = on_named("rastrigin", 3, 5.12, text("%s30", options));
    throng_solver *without = on_named("rastrigin", 3, 5.12, text("%s0", options));
    ck_assert_int_eq(runs_on_target(with, 20), 20);
    ck_assert_int_le(runs_on_target(without, 20), 12);
    ck_assert_int_eq(throng_solver_run_result(without, 0)->restarts, 0);
}
END_TEST

/* The table in the Standard PSO 2006 program: 30 variables, 30,000 evaluations, 50 runs. It gives
 * the sphere as 0 (0). */
static const struct {
    const char *name;
    double range, mean, deviation;
} table[] = {
    {"sphere", 100, 0, 1e-12},       {"griewank", 600, 0.018, 0.024},
    {"rosenbrock", 30, 50.16, 36.9}, {"rastrigin", 5.12, 48.35, 14.43},
    {"ackley", 32, 1.12, 0.85},
};

START_TEST(reproduces_the_standards_table_within_its_spread)
{
    throng_solver *solver = on_named(table[_i].name, 30, table[_i].range,
                                     "population=20 evals=30000 runs=50 restart=0");
    solved(solver);
    double mean = 0;
    for (int run = 0; run < 50; run++)
        mean += throng_solver_run_result(solver, run)->best_value / 50;
    ck_assert_double_eq_tol(mean, table[_i].mean, table[_i].deviation);
}
END_TEST

void add_tests(void)
{
    add_backend_test(moves_as_the_formulas_say, 1);
    add_backend_test(restarts_afresh_after_idle_generations, 1);
    add_backend_test(straight_moves_have_their_share, 2);
    add_test(restarts_escape_local_minima, 1);
    add_long_test(add_test, reproduces_the_standards_table_within_its_spread, COUNT_OF(table));
}
