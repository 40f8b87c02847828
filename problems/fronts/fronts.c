#include <math.h>
#include <stdlib.h>

#include <throng/plugin.h>
#include <throng/support/error.h>

#include "fronts_kernel.h"
#include "true_fronts.h"

THRONG_EMBED(fronts_kernel_text, "problems/fronts/fronts_kernel.h");
THRONG_EMBED(designs_kernel_text, "problems/fronts/designs_kernel.h");

/* ---- ZDT, DTLZ and WFG ---- */

static const front_benchmark benchmarks[] = {
    {"zdt1", "a convex front", ZDT, 1, 30, 0.876665},
    {"zdt2", "a concave front", ZDT, 2, 30, 0.543332},
    {"zdt3", "a front in five pieces", ZDT, 3, 30, 0.727451},
    {"zdt4", "a convex front behind many local ones", ZDT, 4, 10, 0.876665},
    {"zdt6", "a concave front, with few points near it", ZDT, 6, 10, 0.616397},
    {"dtlz1", "a plane behind many local fronts", DTLZ, 1, 7, 0},
    {"dtlz2", "a sphere", DTLZ, 2, 12, 0},
    {"dtlz3", "a sphere behind many local fronts", DTLZ, 3, 12, 0},
    {"dtlz4", "a sphere whose points crowd at its edges", DTLZ, 4, 12, 0},
    {"dtlz5", "a curve on a sphere", DTLZ, 5, 12, 0.269790},
    {"dtlz6", "the same, with few points near it", DTLZ, 6, 12, 0.269790},
    {"dtlz7", "a front in patches", DTLZ, 7, 22, 0.601805},
    {"wfg1", "a wavy front, behind a plateau and a strong bias", WFG, 1, 24, 1.282822},
    {"wfg2", "a front in pieces, with variables in pairs", WFG, 2, 24, 1.264025},
    {"wfg3", "a front that is mostly a line", WFG, 3, 24, 0.746896},
    {"wfg4", "an ellipsoid behind many local fronts", WFG, 4, 24, 0},
    {"wfg5", "an ellipsoid, with deceptive variables", WFG, 5, 24, 0},
    {"wfg6", "an ellipsoid, with variables that do not separate", WFG, 6, 24, 0},
    {"wfg7", "an ellipsoid, with positions that the distance biases", WFG, 7, 24, 0},
    {"wfg8", "an ellipsoid, with a distance that the positions bias", WFG, 8, 24, 0},
    {"wfg9", "an ellipsoid, with all of those difficulties", WFG, 9, 24, 0},
};

/* 0 if the variant is none of "" and "mN". */
static int objectives_of(const front_benchmark *own, const char *variant)
{
    if (!*variant)
        return own->suite == ZDT ? 2 : 3;
    char *end = NULL;
    const long count = *variant == 'm' && own->suite != ZDT ? strtol(variant + 1, &end, 10) : 0;
    return count >= 2 && count <= FRONTS_MOST_OBJECTIVES && !*end ? (int)count : 0;
}

static int position_variables(const front_benchmark *own, int objectives)
{
    return own->suite == WFG ? wfg_position_variables(objectives) : objectives - 1;
}

/* As many set the distance as with the usual objectives. */
static int default_dim_of(const throng_family *family, const char *variant)
{
    const front_benchmark *own = family->details;
    const int objectives = objectives_of(own, variant);
    return objectives == 0 ? own->dim
                           : own->dim + position_variables(own, objectives) -
                                 position_variables(own, objectives_of(own, ""));
}

static throng_status set_bounds(const front_benchmark *own, int dim, throng_problem *problem)
{
    TRY(throng_problem_set_box(problem, 0, 1));
    for (int d = 0; d < dim; d++)
        if (own->suite == WFG)
            TRY(throng_problem_replace_range(problem, d, 0, 2 * (d + 1)));
        else if (own->suite == ZDT && own->number == 4 && d > 0)
            TRY(throng_problem_replace_range(problem, d, -5, 5));
    return THRONG_OK;
}

static throng_status define_benchmark(const throng_host *host, const throng_family *family,
                                      const char *variant, int dim, throng_problem *problem)
{
    const front_benchmark *own = family->details;
    const int objectives = objectives_of(own, variant);
    if (objectives == 0)
        return own->suite == ZDT
                   ? fail_input("%s has no variants", own->name)
                   : fail_input("a variant of %s is its number of objectives, from m2 "
                                "to m%d, not '%s'",
                                own->name, FRONTS_MOST_OBJECTIVES, variant);
    const int positions = position_variables(own, objectives);
    const bool has_pairs = own->suite == WFG && (own->number == 2 || own->number == 3);
    if (dim <= positions || (has_pairs && dim % 2 != 0))
        return fail_input("with %d objectives %s takes %s than %d variables, not %d", objectives,
                          own->name, has_pairs ? "an even number greater" : "more", positions, dim);
    TRY(set_bounds(own, dim, problem));
    TRY(throng_problem_set_objective_count(problem, objectives));
    TRY(host->add_data(problem, "axes", (double[FRONTS_MOST_OBJECTIVES]){0}, 1, objectives));
    TRY(host->set_source(problem, &(throng_source){"fronts_kernel.h", fronts_kernel_text},
                         own->name));
    host->set_optimum(problem, true_hypervolume(own, objectives));
    return set_true_front(own, problem);
}

/* ---- With constraints ---- */

enum { MOST_VARIABLES = 6 };

typedef struct front_design {
    const char *name, *help;
    int dim, inequalities;
    double lower[MOST_VARIABLES], upper[MOST_VARIABLES];
    double ideal[2], nadir[2], hypervolume;
    const char *objectives[2], *variables[MOST_VARIABLES];
} front_design;

/* clang-format off */
static const front_design designs[] = {
    {"tnk", "a wavy front in pieces, along a constraint", 2, 2,
     {0, 1e-30}, {FRONTS_PI, FRONTS_PI},
     {0.041666652, 0.041666651}, {1.0384486, 1.0384486}, 0.518883, {NULL}, {NULL}},
    {"osy", "a front of five stretches, each with other constraints active", 6, 6,
     {0, 0, 1, 0, 1, 0}, {10, 10, 5, 6, 5, 10},
     {-274, 4}, {-42, 76}, 0.968862, {NULL}, {NULL}},
    {"beam", "the cost of a welded beam against its deflection", 4, 4,
     {0.125, 0.1, 0.1, 0.125}, {5, 10, 10, 5},
     {2.3809565, 0.00043904}, {36.420885, 0.015759164}, 1.142542,
     {"cost", "deflection"}, {"weld_height", "weld_length", "depth", "width"}},
};
/* clang-format on */

static throng_status define_design(const throng_host *host, const throng_family *family,
                                   const char *variant, int dim, throng_problem *problem)
{
    const front_design *own = family->details;
    if (*variant)
        return fail_input("%s has no variants", own->name);
    TRY(host->set_bounds(problem, own->lower, own->upper));
    for (int d = 0; d < dim; d++)
        TRY(host->set_variable(problem, d, own->variables[d], 0));
    TRY(throng_problem_set_objective_count(problem, 2));
    for (int m = 0; m < 2; m++)
        TRY(throng_problem_describe_objective(problem, m, own->objectives[m], 0));
    TRY(host->set_constraints(problem, own->inequalities, 0));
    TRY(host->set_source(problem, &(throng_source){"designs_kernel.h", designs_kernel_text},
                         own->name));
    host->set_optimum(problem, own->hypervolume);
    return throng_problem_set_true_front(problem, own->ideal, own->nadir, NULL, 0);
}

THRONG_PLUGIN(host, context)
{
    for (size_t i = 0; i < sizeof benchmarks / sizeof *benchmarks; i++) {
        const front_benchmark *own = &benchmarks[i];
        const throng_family family = {.size = sizeof family,
                                      .name = own->name,
                                      .help = own->help,
                                      .kind = "front",
                                      .variants = own->suite == ZDT ? NULL : "mN",
                                      .default_dim = own->dim,
                                      .min_dim = 2,
                                      .max_dim = own->suite == WFG ? WFG_MOST_VARIABLES : 100000,
                                      .details = own,
                                      .define = define_benchmark,
                                      .default_dim_of = default_dim_of};
        TRY(host->add_family(context, &family));
    }
    for (size_t i = 0; i < sizeof designs / sizeof *designs; i++) {
        const front_design *own = &designs[i];
        const throng_family family = {.size = sizeof family,
                                      .name = own->name,
                                      .help = own->help,
                                      .kind = "front",
                                      .default_dim = own->dim,
                                      .min_dim = own->dim,
                                      .max_dim = own->dim,
                                      .details = own,
                                      .define = define_design};
        TRY(host->add_family(context, &family));
    }
    return THRONG_OK;
}
