/* A problem's several objectives: their number, names and directions, and their true front. */
#include <stdlib.h>

#include <throng/support/error.h>
#include <throng/support/options.h>
#include <throng/support/text.h>

#include "problem.h"

throng_status check_objective_count(const throng_problem *problem, int count)
{
    if (count < 1 || count > THRONG_MAX_OBJECTIVES)
        return fail_input("a problem has 1 to %d objectives, not %d", THRONG_MAX_OBJECTIVES, count);
    return count == count_objectives(problem)
               ? check_changeable(problem)
               : check_open(problem, problem->type.owns_objective, "other objectives");
}

throng_status throng_problem_set_objective_count(throng_problem *problem, int count)
{
    TRY(problem ? check_objective_count(problem, count) : fail_null());
    if (count == count_objectives(problem))
        return THRONG_OK;
    const throng_objective *objective = &problem->objective;
    if (objective->entry && !objective->project)
        return fail_input("this problem has %d objective%s, not %d", count_objectives(problem),
                          has_front(problem) ? "s" : "", count);
    problem->objective.further_values = count - 1;
    problem->entries = ENTRIES_UNKNOWN;
    forget_optimum(problem);
    return THRONG_OK;
}

int throng_problem_objective_count(const throng_problem *problem)
{
    return problem ? count_objectives(problem) : 0;
}

static bool has_objective(const throng_problem *problem, int index)
{
    return problem && index >= 0 && index < count_objectives(problem);
}

const char *throng_problem_objective_name(const throng_problem *problem, int index)
{
    static const char *const numbered[THRONG_MAX_OBJECTIVES] = {
        "f1",  "f2",  "f3",  "f4",  "f5",  "f6",  "f7",  "f8",  "f9",  "f10",
        "f11", "f12", "f13", "f14", "f15", "f16", "f17", "f18", "f19", "f20"};
    if (!has_objective(problem, index))
        return NULL;
    return problem->objective_names[index] ? problem->objective_names[index] : numbered[index];
}

int throng_problem_maximizes_objective(const throng_problem *problem, int index)
{
    return has_objective(problem, index) && sign_of(problem, index) < 0;
}

static throng_status check_name(const throng_problem *problem, int index, const char *name)
{
    bool is_text = *name && strlen(name) < THRONG_NAME_LIMIT;
    for (const char *at = name; *at; at++)
        is_text &= (unsigned char)*at >= ' ';
    if (!is_text)
        return fail_input("an objective's name is one line of 1 to %d bytes",
                          THRONG_NAME_LIMIT - 1);
    for (int m = 0; m < count_objectives(problem); m++)
        if (m != index && problem->objective_names[m] &&
            strcmp(problem->objective_names[m], name) == 0)
            return fail_input("two objectives are named '%s'", name);
    return THRONG_OK;
}

throng_status throng_problem_describe_objective(throng_problem *problem, int index,
                                                const char *name, int maximize)
{
    if (!problem)
        return fail_null();
    if (!has_objective(problem, index))
        return fail_input("an objective's index must be from 0 to %d, not %d",
                          count_objectives(problem) - 1, index);
    TRY(name ? check_name(problem, index, name) : THRONG_OK);
    const unsigned bit = 1U << index;
    TRY(set_directions(problem, maximize ? problem->maximized | bit : problem->maximized & ~bit));
    if (!name)
        return THRONG_OK;
    char *copy = strdup(name);
    if (!copy)
        return fail_memory();
    free(problem->objective_names[index]);
    problem->objective_names[index] = copy;
    return THRONG_OK;
}

throng_status throng_problem_set_objectives_callback(throng_problem *problem,
                                                     throng_objectives_callback callback,
                                                     void *user, unsigned flags)
{
    const throng_objective objective = {
        .form = THRONG_FORM_OBJECTIVES, .user = user, .objectives = callback};
    return problem && callback ? set_objective(problem, objective, flags) : fail_null();
}

throng_status throng_problem_set_true_front(throng_problem *problem, const double *ideal,
                                            const double *nadir, const double *values, int count)
{
    if (!problem || !ideal || !nadir || (!values && count > 0))
        return fail_null();
    TRY(check_changeable(problem));
    if (!has_front(problem) || count < 0)
        return fail_input("a true front needs several objectives, and 0 or more points");
    const int objectives = count_objectives(problem);
    cost_scale scale = {0};
    for (int m = 0; m < objectives; m++) {
        scale.ideal[m] = sign_of(problem, m) * ideal[m];
        scale.spans[m] = sign_of(problem, m) * (nadir[m] - ideal[m]);
        if (!(scale.spans[m] > 0 && scale.spans[m] < INFINITY))
            return fail_input("the ideal of %s must be finite and better than its nadir, unlike %g "
                              "and %g",
                              throng_problem_objective_name(problem, m), ideal[m], nadir[m]);
    }
    const size_t numbers = (size_t)count * (size_t)objectives;
    for (size_t i = 0; i < numbers; i++)
        if (!isfinite(values[i]))
            return fail_input("the values of a true front must be finite");
    true_front *front = malloc(sizeof *front + numbers * sizeof *values);
    if (!front)
        return fail_memory();
    *front = (true_front){scale, count};
    for (size_t i = 0; i < numbers; i++)
        front->costs[i] = sign_of(problem, (int)(i % (size_t)objectives)) * values[i];
    free(problem->true_front);
    problem->true_front = front;
    return THRONG_OK;
}
