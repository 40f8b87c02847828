/* A problem's constraints, and the objective and constraints that are formulas. */
#include <stdlib.h>

#include <throng/detail/constraints.h>
#include <throng/detail/sizes.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../form.h"
#include "problem.h"

static formula_variables variables_of(const throng_problem *problem)
{
    return (formula_variables){problem->space.dim, problem->space.names, NULL};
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
    throng_formula_list parsed = {0};
    throng_status status = parse_expression(text, variables_of(problem), &parsed);
    char *body = status == THRONG_OK ? value_in_c(parsed.items) : NULL;
    char *source =
        body ? throng_format("#include <math.h>\ndouble objective(const double *x, int n)\n"
                             "{\n%s}\n",
                             body)
             : NULL;
    if (status == THRONG_OK)
        status = source ? throng_problem_set_entry(problem, &(throng_source){"the formula", source},
                                                   "objective")
                        : fail_memory();
    free(source);
    free(body);
    if (status == THRONG_OK)
        problem->formula = parsed;
    else
        throng_free_formulas(&parsed);
    return status;
}

int count_equalities(const throng_problem *problem)
{
    int count = count_own_equalities(problem);
    for (int i = 0; i < problem->formulas.count; i++)
        count += problem->formulas.items[i].is_equality;
    return count;
}

int most_constraints(const throng_problem *problem)
{
    const bool is_open = form_of(&problem->objective)->constraints == REVEALS_CONSTRAINTS &&
                         !problem->counts_constraints;
    return (is_open ? THRONG_MAX_CONSTRAINTS : problem->objective.constraints) +
           problem->formulas.count;
}

throng_evaluation assess_point(const throng_problem *problem, const throng_rules *rules,
                               const double *x, const double *numbers, int count, double *room)
{
    throng_evaluation made = {
        .point = x, .has_failed = true, .value = NAN, .violation = NAN, .cost = INFINITY};
    if (count == 0)
        return made;
    const int first_equality = count - count_own_equalities(problem);
    const double tolerance = rules->equality_tolerance;
    double own = 0;
    for (int i = 1; i < count; i++) {
        own += throng_excess(numbers[i], i >= first_equality, tolerance);
        if (room)
            room[made.constraint_count++] = numbers[i];
    }
    double others = 0;
    for (int i = 0; i < problem->formulas.count; i++) {
        const double value = throng_formula_value(&problem->formulas.items[i], x);
        others += throng_excess(value, problem->formulas.items[i].is_equality, tolerance);
        if (room)
            room[made.constraint_count++] = value;
    }
    made.has_failed = false;
    made.value = *numbers;
    made.violation = own + others;
    made.constraints = room;
    const double key = rules->is_constrained
                           ? throng_ranking_key(made.value, made.violation, rules->sign)
                           : made.value;
    made.cost = isfinite(key) ? rules->sign * key : INFINITY;
    if (problem->type.violation_counts && made.violation > 0)
        made.value = INFINITY;
    return made;
}
