/* A problem's constraints, and the objective and constraints that are formulas. */
#include <stdlib.h>

#include <throng/detail/sizes.h>
#include <throng/detail/terms.h>

#include "../error.h"
#include "../text.h"
#include "problem.h"

static formula_variables variables_of(const throng_problem *problem)
{
    return (formula_variables){problem->dim, problem->names, NULL};
}

static throng_status fail_for_too_many(void)
{
    return fail(THRONG_ERROR_INPUT,
                "a problem takes 0 to %d constraints of the objective's own, "
                "and as many formulas",
                THRONG_MAX_CONSTRAINTS);
}

throng_status throng_problem_set_constraints(throng_problem *problem, int inequalities,
                                             int equalities)
{
    if (!problem)
        return fail_null();
    TRY(check_real_and_changeable(problem, "constraints"));
    if (inequalities < 0 || equalities < 0 || inequalities > THRONG_MAX_CONSTRAINTS - equalities)
        return fail_for_too_many();
    problem->counts_constraints = true;
    problem->objective.inequalities = inequalities;
    problem->objective.constraints = inequalities + equalities;
    problem->optimum = NAN;
    return THRONG_OK;
}

throng_status throng_problem_add_constraint(throng_problem *problem, const char *text)
{
    if (!problem || !text)
        return fail_null();
    TRY(check_real_and_changeable(problem, "constraints"));
    if (problem->formulas.count >= THRONG_MAX_CONSTRAINTS)
        return fail_for_too_many();
    TRY(parse_constraint(text, variables_of(problem), &problem->formulas));
    problem->optimum = NAN;
    return THRONG_OK;
}

throng_status throng_problem_set_constrained_callback(throng_problem *problem,
                                                      throng_constrained_callback callback,
                                                      void *user, unsigned flags)
{
    if (!problem || !callback)
        return fail_null();
    TRY(check_real_and_changeable(problem, "constraints"));
    const throng_objective objective = {
        .form = THRONG_FORM_CONSTRAINED, .constrained = callback, .user = user};
    return set_objective(problem, objective, flags);
}

throng_status throng_problem_set_formula(throng_problem *problem, const char *text)
{
    if (!problem || !text)
        return fail_null();
    TRY(check_real_and_changeable(problem, "formula"));
    formula_list parsed = {0};
    throng_status status = parse_expression(text, variables_of(problem), &parsed);
    char *body = status == THRONG_OK ? value_in_c(parsed.items) : NULL;
    char *source = body
                       ? format_text("#include <math.h>\ndouble objective(const double *x, int n)\n"
                                     "{\n%s}\n",
                                     body)
                       : NULL;
    if (status == THRONG_OK)
        status = source ? set_problem_source(problem, &(throng_source){"the formula", source},
                                             "objective")
                        : fail_memory();
    free(source);
    free(body);
    free_formulas(&parsed);
    return status;
}

point_outcome assess_point(const throng_problem *problem, double tolerance, const double *x,
                           const double *numbers, int count)
{
    const throng_objective *objective = &problem->objective;
    const int first_equality = count - (objective->constraints - objective->inequalities);
    double own = 0;
    for (int i = 1; i < count; i++)
        own += throng_excess(numbers[i], i >= first_equality, tolerance);
    double others = 0;
    for (int i = 0; i < problem->formulas.count; i++) {
        const formula *constraint = &problem->formulas.items[i];
        others += throng_excess(formula_value(constraint, x), constraint->is_equality, tolerance);
    }
    return count > 0 ? (point_outcome){numbers[0], own + others} : (point_outcome){NAN, NAN};
}
