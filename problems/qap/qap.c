#include <math.h>

#include <throng/plugin.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#include "readers.h"

THRONG_EMBED(qap_kernel_text, "problems/qap/qap_kernel.h");

/* Under ask and tell the matrices need not be what the caller evaluates. */
static void describe(const throng_problem *problem, throng_shape *shape)
{
    if (!shape->caller_evaluates) {
        shape->kind = throng_problem_kind(problem);
        shape->matrices = throng_problem_data(problem);
    }
}

/* A method works from the matrices, so they must stay the whole objective. */
static const throng_problem_type assignment_type = {.size = sizeof assignment_type,
                                                    .name = "assignment",
                                                    .noun = "an assignment",
                                                    .plural = "permutations",
                                                    .space = THRONG_PERMUTATIONS,
                                                    .owns_objective = true,
                                                    .describe = describe};

static throng_status add_matrix(throng_problem *problem, const char *name, const double *values,
                                double *largest)
{
    const int n = throng_problem_dim(problem);
    for (int i = 0; i < n * n; i++) {
        if (!isfinite(values[i]))
            return fail_input("the %s must be finite, but row %d, column %d is %g", name, i / n + 1,
                              i % n + 1, values[i]);
        *largest = fmax(*largest, fabs(values[i]));
    }
    return throng_problem_add_data(problem, name, values, n, n);
}

static throng_status make_assignment(throng_problem *problem, const double *flows,
                                     const double *distances)
{
    double largest_flow = 1;
    double largest_distance = 1;
    TRY(throng_problem_set_type(problem, &assignment_type, NULL));
    TRY(add_matrix(problem, "flows", flows, &largest_flow));
    TRY(add_matrix(problem, "distances", distances, &largest_distance));
    if (largest_flow * largest_distance > 1e290)
        return fail_input("a flow times a distance must stay below 1e290");
    return throng_problem_set_entry(problem, &(throng_source){"qap_kernel.h", qap_kernel_text},
                                    "assignment_cost");
}

throng_status throng_problem_create_assignment(throng_context *context, int n, const double *flows,
                                               const double *distances, throng_problem **problem)
{
    TRY(throng_problem_create_permutation(context, n, problem));
    return throng_problem_keep_if(
        flows && distances ? make_assignment(*problem, flows, distances) : fail_null(), problem);
}

#define QAPLIB_ENDINGS ".dat|.qap"

/* Before tours, whose tables have the same endings. */
static int claim(throng_input *input)
{
    return throng_input_option(input, "distances") ? 3 : 0;
}

static throng_status load(throng_input *input, throng_problem **problem)
{
    if (!throng_input_option(input, "distances"))
        return read_qaplib(input, problem);
    if (throng_has_ending(input->path, QAPLIB_ENDINGS))
        return fail_input("--distances goes with a table of flows; %s would not use it",
                          input->path);
    return read_flows_and_distances(input, problem);
}

static const throng_family qap = {
    .size = sizeof qap,
    .name = "qap",
    .help = "quadratic assignment, from a QAPLIB file or two matrices",
    .kind = "assignment",
    .default_dim = 1,
    .min_dim = 1,
    .max_dim = 4096,
    .endings = QAPLIB_ENDINGS,
    .type = &assignment_type,
    .load_options = "distances",
    .load = load,
    .claim = claim,
};

THRONG_PLUGIN(host, context)
{
    return host->add_family(context, &qap);
}
