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
    forget_optimum(problem);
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
    forget_optimum(problem);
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

/* A new string, or NULL without memory. One formula is `objective` itself. */
static char *formulas_in_c(const throng_formula_list *formulas)
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    bool is_whole = true;
    fputs("#include <math.h>\n", text.stream);
    for (int m = 0; m < formulas->count; m++) {
        char *body = value_in_c(&formulas->items[m]);
        is_whole &= body != NULL;
        if (formulas->count == 1)
            fputs("double objective", text.stream);
        else
            fprintf(text.stream, "static double value_%d", m);
        fprintf(text.stream, "(const double *x, int n)\n{\n%s}\n", body ? body : "");
        free(body);
    }
    if (formulas->count > 1) {
        fputs("void objectives(const double *x, int n, double *values)\n{\n", text.stream);
        for (int m = 0; m < formulas->count; m++)
            fprintf(text.stream, "    values[%d] = value_%d(x, n);\n", m, m);
        fputs("}\n", text.stream);
    }
    char *source = throng_close_text(&text);
    if (is_whole)
        return source;
    free(source);
    return NULL;
}

throng_status throng_problem_set_formulas(throng_problem *problem, const char *const *texts,
                                          int count)
{
    if (!problem || !texts)
        return fail_null();
    TRY(check_real_and_changeable(problem, "formula"));
    throng_formula_list parsed = {0};
    throng_status status = check_objective_count(problem, count);
    for (int m = 0; status == THRONG_OK && m < count; m++)
        status =
            texts[m] ? parse_expression(texts[m], variables_of(problem), &parsed) : fail_null();
    char *source = status == THRONG_OK ? formulas_in_c(&parsed) : NULL;
    if (status == THRONG_OK)
        status = source ? throng_problem_set_entry(problem, &(throng_source){"the formula", source},
                                                   "objective")
                        : fail_memory();
    free(source);
    if (status != THRONG_OK) {
        throng_free_formulas(&parsed);
        return status;
    }
    problem->formula = parsed;
    problem->objective.further_values = count - 1;
    return THRONG_OK;
}

throng_status throng_problem_set_formula(throng_problem *problem, const char *text)
{
    return throng_problem_set_formulas(problem, &text, 1);
}

bool reveals_constraints(const throng_problem *problem)
{
    return form_of(&problem->objective)->constraints == REVEALS_CONSTRAINTS &&
           !problem->counts_constraints && !has_front(problem);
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
    return (reveals_constraints(problem) ? THRONG_MAX_CONSTRAINTS
                                         : problem->objective.constraints) +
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
    for (int i = count_objectives(problem); i < count; i++) {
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
    made.values = numbers;
    made.value = throng_first_value(numbers, count_objectives(problem));
    made.violation = own + others;
    made.constraints = room;
    const double key = rules->is_constrained
                           ? throng_ranking_key(made.value, made.violation, rules->sign)
                           : made.value;
    made.cost = isfinite(key) ? rules->sign * key : INFINITY;
    made.value = reported_value(problem, made.value, made.violation);
    return made;
}
