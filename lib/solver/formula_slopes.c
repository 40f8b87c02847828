/* The exact slopes of a problem that is all formulas, by a method's coordinates. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "solver.h"

bool find_formula_slopes(const throng_shape *shape, const double *coordinates, double *slopes)
{
    const job_plan *plan = (const job_plan *)((const char *)shape - offsetof(job_plan, shape));
    const throng_problem *problem = plan->solver->problem;
    const throng_formula_list *constraints = &problem->formulas;
    const size_t dim = (size_t)shape->dim;
    const int longest = (int)fmax(problem->formula.items->count, most_steps(constraints));
    formula_tape *tape = malloc((size_t)longest * sizeof *tape + dim * sizeof(double));
    if (!tape)
        return false;
    double *x = memcpy(tape + longest, coordinates, dim * sizeof *x);
    decode_points(&plan->box, x, 1, x);
    memset(slopes, 0, (1 + (size_t)constraints->count) * dim * sizeof *slopes);
    bool are_smooth = true;
    for (int i = -1; i < constraints->count; i++, slopes += dim) {
        const throng_formula *of = i < 0 ? problem->formula.items : &constraints->items[i];
        are_smooth &= differentiate_formula(of, x, tape, slopes).is_smooth;
        for (size_t d = 0; plan->box.scales && d < dim; d++)
            slopes[d] *= plan->box.scales[d].anchor > 0 ? M_LN2 * x[d] : 1;
    }
    free(tape);
    return are_smooth;
}
