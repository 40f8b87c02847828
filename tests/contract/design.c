#include "design.h"

#include <math.h>
#include <stdlib.h>

#include "trial.h"

static const struct {
    const char *name;
    double lower, upper;
    unsigned flags;
} variables[DESIGN_DIM] = {{"teeth", 1, 90, THRONG_INTEGER},
                           {"rate", 1e-4, 1e8, THRONG_LOG_SCALE},
                           {"cells", 0.5, 1e6, THRONG_INTEGER | THRONG_LOG_SCALE},
                           {"gap", -3, 5, 0},
                           {"fixed", 0.25, 0.25, THRONG_LOG_SCALE}};

#define BODY                                                                                       \
    g[0] = 40 - x[0] - x[3];                                                                       \
    g[1] = x[3] - x[4] * 8;                                                                        \
    return x[0] + x[1] + 1 / x[1] + x[2] / 100 + 100 / x[2];
#define SPELL(code) #code
#define SPELL_VALUE(code) SPELL(code)
#define FORMULA "cells <= 2 * teeth"
static const double tolerance = 0.5;

static double design_value(const double *x, double *g)
{
    BODY
}

static double witnessed(const double *x, int dim, double *g, void *user)
{
    design_witness *seen = user;
    for (int d = 0; d < dim; d++)
        seen->strays += !(x[d] >= variables[d].lower && x[d] <= variables[d].upper) ||
                        (variables[d].flags & THRONG_INTEGER && x[d] != floor(x[d]));
    seen->small_rates += x[1] < 100;
    if (seen->calls < COUNT_OF(seen->first_points))
        memcpy(seen->first_points[seen->calls], x, sizeof *seen->first_points);
    const double value = design_value(x, g);
    const double violation =
        fmax(g[0], 0) + fmax(fabs(g[1]) - tolerance, 0) + fmax(x[2] - 2 * x[0], 0);
    if (seen->calls++ == 0 || violation < seen->best_violation * (1 - 1e-13) ||
        (violation == 0 && value < seen->best_value)) {
        seen->best_value = value;
        seen->best_violation = violation;
    }
    return value;
}

static int witnessed_batch(const double *points, int64_t count, int dim, double *numbers,
                           void *user)
{
    for (int64_t row = 0; row < count; row++)
        numbers[3 * row] = witnessed(points + row * dim, dim, numbers + 3 * row + 1, user);
    return 0;
}

static const setup cpu_setups[] = {
    {CALLBACK, false, "auto", false},     {BATCH, false, "auto", false},
    {ASK_TELL, false, "auto", false},     {PLAIN_SOURCE, false, "auto", false},
    {LONG_SOURCE, false, "split", false}, {CALLBACK, true, "auto", false},
    {PLAIN_SOURCE, true, "auto", false}};
static const setup gpu_setups[] = {{CALLBACK, false, "auto", false},
                                   {PLAIN_SOURCE, false, "resident", false},
                                   {LONG_SOURCE, false, "split", false},
                                   {CALLBACK, true, "auto", false},
                                   {PLAIN_SOURCE, true, "streaming", false}};

int design_setup_count(void)
{
    return on_the_cpu() ? COUNT_OF(cpu_setups) : COUNT_OF(gpu_setups);
}

setup design_setup_at(int index)
{
    return on_the_cpu() ? cpu_setups[index] : gpu_setups[index];
}

static throng_status set_design_objective(design *own)
{
    static const char plain[] =
        "double objective(const double *x, int n, double *g) {" SPELL_VALUE(BODY) "}";
    static const char long_form[] = "#include <throng/objective.h>\n"
                                    "throng_real objective(const throng_real *x, int n, const "
                                    "throng_data *data, throng_real *g)"
                                    "{" SPELL_VALUE(BODY) "}";
    if (is_source(own->setup))
        return throng_problem_set_source(own->problem, "design.c",
                                         own->setup.form == LONG_SOURCE ? long_form : plain);
    if (own->setup.form == BATCH)
        return throng_problem_set_batch_callback(own->problem, witnessed_batch, &own->seen, 0);
    return throng_problem_set_constrained_callback(own->problem, witnessed, &own->seen, 0);
}

void open_design(design *own, int method, setup of, const char *options)
{
    *own = (design){.setup = of};
    assert_ok(throng_problem_create(contract_context(), DESIGN_DIM, &own->problem));
    double lower[DESIGN_DIM];
    double upper[DESIGN_DIM];
    for (int d = 0; d < DESIGN_DIM; d++) {
        lower[d] = variables[d].lower;
        upper[d] = variables[d].upper;
        assert_ok(
            throng_problem_set_variable(own->problem, d, variables[d].name, variables[d].flags));
    }
    assert_ok(throng_problem_set_bounds(own->problem, lower, upper));
    assert_ok(throng_problem_set_constraints(own->problem, 1, 1));
    assert_ok(throng_problem_add_constraint(own->problem, FORMULA));
    assert_ok(set_design_objective(own));
    assert_ok(throng_solver_create(own->problem, method_at(method)->name, &own->solver));
    char *rest =
        (char *)text("backend=%s schedule=%s precision=%s equality_tolerance=%g trace=on %s",
                     test_backend(), of.schedule, of.f32 ? "f32" : "f64", tolerance, options);
    while (rest) {
        char *value = strsep(&rest, " ");
        const char *name = strsep(&value, "=");
        assert_ok(throng_solver_set(own->solver, name, value));
    }
}

throng_status step_design(design *own)
{
    if (own->setup.form != ASK_TELL)
        return throng_solver_step(own->solver);
    const double *points = NULL;
    int64_t count = 0;
    throng_status status = throng_solver_ask(own->solver, &points, &count);
    double *numbers = calloc(3 * (size_t)count + 1, sizeof *numbers);
    witnessed_batch(points, count, DESIGN_DIM, numbers, &own->seen);
    if (status == THRONG_OK)
        status = throng_solver_tell(own->solver, numbers);
    free(numbers);
    return status;
}

throng_status solve_design(design *own)
{
    throng_status status = own->setup.form == ASK_TELL ? THRONG_OK : throng_solver_run(own->solver);
    while (status == THRONG_OK && !throng_solver_done(own->solver))
        status = step_design(own);
    return status;
}

void close_design(design *own)
{
    throng_solver_free(own->solver);
    throng_problem_free(own->problem);
}

uint64_t hash_design_result(const design *own, bool with_traces)
{
    uint64_t hash = 0;
    const throng_result *run = NULL;
    for (int i = 0; (run = throng_solver_run_result(own->solver, i)); i++) {
        const double record[] = {run->best_value,          run->violation,
                                 (double)run->evaluations, (double)run->best_evaluation,
                                 (double)run->generations, (double)run->restarts,
                                 (double)run->stop};
        hash = 31 * hash + hash_numbers(record, COUNT_OF(record)) +
               hash_numbers(run->best_point, DESIGN_DIM) +
               hash_numbers(run->trace_values, with_traces ? run->trace_length : 0);
    }
    ck_assert_msg(hash != 0, "%s", throng_last_error());
    return hash;
}
