/* Central force optimisation against its formulas, and against a direct transcription's results. */
#include <math.h>

#include "asking.h"
#include "harness.h"
#include "solving.h"

enum { DIM = 3, PER_AXIS = 100, PROBES = DIM * PER_AXIS, STEPS = 45 };

static double points[STEPS][PROBES][DIM], values[STEPS][PROBES];

static double tilted(const double *x, int dim)
{
    return (x[0] - 1.3) * (x[0] - 1.3) + 2 * fabs(x[1] + 2.1) + sin(x[dim - 1]) + x[0] * x[1] / 9;
}

static const struct setting {
    const char *options;
    double power;
    bool relative;
    int interval, share_step;
} settings[] = {{"mass=absolute", 2, false, 10, 2},
                {"mass=absolute power=1 variant=pseudo-random", 1, false, 20, 1},
                {"", 2, true, 10, 2},
                {"power=1", 1, true, 10, 2}};

typedef struct box {
    double lower[DIM], upper[DIM];
} box;

static double acceleration(const struct setting *setting, const box *walls, int step, int p, int d)
{
    double least = INFINITY, most = -INFINITY, size = 0;
    for (int k = 0; k < PROBES; k++) {
        least = fmin(least, values[step][k]);
        most = fmax(most, values[step][k]);
    }
    for (int i = 0; i < DIM; i++)
        size = fmax(size, walls->upper[i] - walls->lower[i]);
    double sum = 0;
    for (int k = 0; k < PROBES; k++) {
        const double *there = points[step][k], *here = points[step][p];
        const double distance =
            hypot(hypot(there[0] - here[0], there[1] - here[1]), there[2] - here[2]);
        const double gap = fmax(values[step][p] - values[step][k], 0);
        if (distance > 0)
            sum += pow(gap / distance, setting->power) * (there[d] - here[d]);
    }
    return setting->relative ? sum * pow(size / (most - least), setting->power) : sum;
}

static double retrieved(const box *walls, int d, double x, double before, double share)
{
    const double lower = walls->lower[d], upper = walls->upper[d];
    if (x < lower)
        return fmin(fmax(lower + share * (before - lower), lower), upper);
    return x > upper ? fmax(fmin(upper - share * (upper - before), upper), lower) : x;
}

/* Each step is predicted from the library's own earlier ones, so that rounding cannot grow. */
START_TEST(every_step_follows_the_formulas)
{
    const struct setting *setting = &settings[_i];
    throng_solver *solver =
        solver_with(box_problem(DIM), "cfo",
                    text("population=%d sweep=off gamma=0.3 tolerance=0 backend=%s %s", PROBES,
                         test_backend(), setting->options));
    for (int step = 0; step < STEPS; step++)
        ck_assert_int_eq(answer_round(solver, tilted, DIM, PROBES, *points[step], values[step]),
                         PROBES);
    for (int i = 0; i < PROBES * DIM; i++) {
        const int p = i / DIM, d = i % DIM;
        ck_assert_double_eq_tol(
            points[0][p][d], d == p / PER_AXIS ? -5 + 10.0 * (p % PER_AXIS) / (PER_AXIS - 1) : -2,
            1e-14);
        ck_assert_double_eq(points[1][p][d], points[0][p][d]);
    }

    box walls = {{-5, -5, -5}, {5, 5, 5}};
    const double *best = NULL;
    double best_value = INFINITY;
    int twentieths = 10;
    for (int step = 1; step + 1 < STEPS; step++) {
        for (int p = 0; p < PROBES; p++)
            if (values[step][p] <= best_value) {
                best_value = values[step][p];
                best = points[step][p];
            }
        twentieths = twentieths + setting->share_step > 20 ? 1 : twentieths + setting->share_step;
        const box before = walls;
        for (int d = 0; best && d < DIM && step >= 20 && step % setting->interval == 0; d++) {
            walls.lower[d] += (best[d] - walls.lower[d]) / 2;
            walls.upper[d] -= (walls.upper[d] - best[d]) / 2;
        }
        for (int i = step % 7; i < PROBES * DIM; i += 7) {
            const int p = i / DIM, d = i % DIM;
            const double here =
                retrieved(&walls, d, points[step][p][d], points[step - 1][p][d], twentieths / 20.0);
            const double moved = here + acceleration(setting, &before, step, p, d);
            ck_assert_double_eq_tol(points[step + 1][p][d],
                                    retrieved(&walls, d, moved, here, twentieths / 20.0), 1e-7);
        }
    }
}
END_TEST

/* From a throw-away program that ran the published loop one system after another. */
static const struct {
    const char *name;
    int dim;
    double value, evaluations;
} transcribed[] = {{"sphere", 30, 0, 225000},
                   {"step", 30, 0, 179940},
                   {"schwefel-2.26", 30, -12569.486, 265800},
                   {"six-hump-camel", 2, -1.031278, 75056},
                   {"branin", 2, 0.397941, 78592},
                   {"goldstein-price", 2, 3.0000003, 85476}};

START_TEST(the_sweep_matches_a_direct_transcription)
{
    throng_problem *problem = named_problem(transcribed[_i].name, transcribed[_i].dim);
    const double value = transcribed[_i].value;
    for (int relative = 0; relative < 2; relative++) {
        const throng_result *result = solved(solver_with(
            problem, "cfo",
            text("mass=%s backend=%s", relative ? "relative" : "absolute", test_backend())));
        ck_assert_int_eq(result->stop, THRONG_STOP_FINISHED);
        ck_assert_double_le(result->best_value, value + 1e-3 * fmax(1, fabs(value)));
        if (!relative) /* rounding alone moves these by some per cent */
            ck_assert_double_eq_tol(result->evaluations / transcribed[_i].evaluations, 1, 0.06);
    }
}
END_TEST

START_TEST(a_sweep_is_its_systems_run_one_by_one)
{
    throng_problem *problem = named_problem("branin:shifted", 2);
    double best = INFINITY;
    int64_t evaluations = 0;
    for (int system = 0; system < 7 * 11; system++) {
        const throng_result *alone = solved(solver_with(
            problem, "cfo",
            text("sweep=off population=%d gamma=%.1f", 4 * (system / 11 + 1), system % 11 / 10.0)));
        best = fmin(best, alone->best_value);
        evaluations += alone->evaluations;
    }
    const throng_result *sweep = solved(solver_with(problem, "cfo", "seed=5"));
    ck_assert_double_eq(sweep->best_value, best);
    ck_assert_int_eq(sweep->evaluations, evaluations);
}
END_TEST

START_TEST(without_a_tolerance_each_variant_takes_all_its_steps)
{
    const char *variant = _i ? "pseudo-random" : "parameter-free";
    const throng_result *result = solved(solver_with(
        bowl_problem(2), "cfo", text("sweep=off population=8 tolerance=0 variant=%s", variant)));
    ck_assert_int_eq(result->evaluations, 8 * (_i ? 501 : 1001));
    ck_assert_double_lt(result->best_value, 1e-6);
}
END_TEST

void add_tests(void)
{
    add_backend_test(every_step_follows_the_formulas, COUNT_OF(settings));
    add_long_test(add_backend_test, the_sweep_matches_a_direct_transcription,
                  COUNT_OF(transcribed));
    add_test(a_sweep_is_its_systems_run_one_by_one, 1);
    add_test(without_a_tolerance_each_variant_takes_all_its_steps, 2);
}
