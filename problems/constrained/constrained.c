#include <stdio.h>
#include <string.h>

#include <throng/plugin.h>
#include <throng/support/error.h>

THRONG_EMBED(constrained_kernel_text, "problems/constrained/constrained_kernel.h");

enum { MOST_VARIABLES = 13 };

typedef struct constrained_problem {
    const char *name, *help;
    int dim, inequalities, equalities;
    int integers; /* the first so many variables */
    double optimum;
    double lower[MOST_VARIABLES], upper[MOST_VARIABLES];
    const char *names[MOST_VARIABLES];
} constrained_problem;

/* clang-format off */
static const constrained_problem problems[] = {
    {"g01", "a concave quadratic under 9 linear inequalities", 13, 9, 0, 0, -15,
     {0}, {1, 1, 1, 1, 1, 1, 1, 1, 1, 100, 100, 100, 1}, {NULL}},
    {"g04", "Himmelblau's quadratic under 6 inequalities", 5, 6, 0, 0, -30665.538671783317,
     {78, 33, 27, 27, 27}, {102, 45, 45, 45, 45}, {NULL}},
    {"g06", "a cubic on a thin crescent", 2, 2, 0, 0, -6961.81387558015,
     {13, 0}, {100, 100}, {NULL}},
    {"g07", "a quadratic under 8 inequalities", 10, 8, 0, 0, 24.30620906818,
     {-10, -10, -10, -10, -10, -10, -10, -10, -10, -10}, {10, 10, 10, 10, 10, 10, 10, 10, 10, 10},
     {NULL}},
    {"g08", "many peaks under 2 inequalities", 2, 2, 0, 0, -0.0958250414180359,
     {0, 0}, {10, 10}, {NULL}},
    {"g09", "a polynomial under 4 inequalities", 7, 4, 0, 0, 680.630057374402,
     {-10, -10, -10, -10, -10, -10, -10}, {10, 10, 10, 10, 10, 10, 10}, {NULL}},
    /* At the default tolerance. Without any it is 0.75. */
    {"g11", "a quadratic along a parabola: one equality", 2, 0, 1, 0, 0.7499,
     {-1, -1}, {1, 1}, {NULL}},
    {"welded-beam", "the cost of a welded beam under 7 inequalities", 4, 7, 0, 0, 1.724852308597365,
     {0.1, 0.1, 0.1, 0.1}, {2, 10, 10, 2}, {"weld_height", "weld_length", "depth", "width"}},
    {"spring", "the weight of a coil spring under 4 inequalities", 3, 4, 0, 0, 0.012665232788319,
     {0.05, 0.25, 2}, {2, 1.3, 15}, {"wire", "coil", "turns"}},
    {"pressure-vessel", "the cost of a vessel, with two integers", 4, 4, 0, 2, 6059.714335048436,
     {1, 1, 10, 10}, {99, 99, 200, 200}, {"shell_16ths", "head_16ths", "radius", "length"}},
};
/* clang-format on */

static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    const constrained_problem *own = family->details;
    if (*variant)
        return fail_input("%s has no variants", own->name);
    char entry[32];
    snprintf(entry, sizeof entry, "%s", own->name);
    for (char *dash = entry; (dash = strchr(dash, '-'));)
        *dash = '_';
    TRY(host->set_bounds(problem, own->lower, own->upper));
    for (int d = 0; d < dim; d++)
        TRY(host->set_variable(problem, d, own->names[d], d < own->integers ? THRONG_INTEGER : 0));
    TRY(host->set_constraints(problem, own->inequalities, own->equalities));
    TRY(host->set_source(problem, &(throng_source){"constrained_kernel.h", constrained_kernel_text},
                         entry));
    host->set_optimum(problem, own->optimum);
    return THRONG_OK;
}

THRONG_PLUGIN(host, context)
{
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++) {
        const constrained_problem *own = &problems[i];
        const throng_family family = {.size = sizeof family,
                                      .name = own->name,
                                      .help = own->help,
                                      .kind = "real",
                                      .default_dim = own->dim,
                                      .min_dim = own->dim,
                                      .max_dim = own->dim,
                                      .details = own,
                                      .define = define};
        TRY(host->add_family(context, &family));
    }
    return THRONG_OK;
}
