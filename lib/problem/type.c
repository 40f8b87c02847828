/* A problem's type: what it owns, and the questions that it answers. */
#include <throng/support/error.h>

#include "../form.h"
#include "../plugin.h"
#include "problem.h"

const throng_problem_type real_type = {.size = sizeof real_type,
                                       .name = "real",
                                       .noun = "a problem of real variables",
                                       .plural = "real variables"};
const throng_problem_type permutation_type = {.size = sizeof permutation_type,
                                              .name = "permutation",
                                              .noun = "a permutation",
                                              .plural = "permutations",
                                              .space = THRONG_PERMUTATIONS};

static bool has_objective(const throng_problem *problem)
{
    return !form_of(&problem->objective)->is_callers;
}

static throng_status take_space(throng_problem *problem, const throng_problem_type *type)
{
    variable_space *space = &problem->space;
    TRY(check_changeable(problem));
    if (type->space != space->kind) {
        if (space->lower || space->flags || has_objective(problem))
            return fail_input("only a new problem can become %s", type->noun);
        throng_labels_free(&problem->items);
        throng_labels_free(&problem->places);
        TRY(throng_labels_create(space->dim, &problem->items));
        TRY(throng_labels_create(space->dim, &problem->places));
        TRY(bound_space(space, &(double){0}, &(double){space->dim - 1}, 0));
    }
    space->kind = type->space;
    space->item = type->item ? type->item : "item";
    space->place = type->place ? type->place : "place";
    return THRONG_OK;
}

throng_status throng_problem_set_type(throng_problem *problem, const throng_problem_type *type,
                                      void *details)
{
    if (!type && problem)
        type = permutes(problem) ? &permutation_type : &real_type;
    throng_problem_type copy = {0};
    throng_status status = type ? copy_type(type, &copy) : THRONG_OK;
    if (status == THRONG_OK)
        status = problem ? take_space(problem, &copy) : fail_null();
    if (status != THRONG_OK) {
        if (copy.free_details)
            copy.free_details(details);
        return status;
    }
    if (problem->type.free_details)
        problem->type.free_details(problem->details);
    problem->type = copy;
    problem->given_type = type;
    problem->details = details;
    return THRONG_OK;
}

/* Until there is an objective, it is the type's own code that makes the calls. */
throng_status check_open(const throng_problem *problem, bool is_owned, const char *what)
{
    if (is_owned && has_objective(problem))
        return fail_input("%s takes no %s", problem->type.noun, what);
    return check_changeable(problem);
}

throng_status check_real_and_changeable(const throng_problem *problem, const char *what)
{
    return permutes(problem) ? fail_input("a permutation takes no %s", what)
                             : check_open(problem, problem->type.owns_variables, what);
}

throng_status check_point(const throng_problem *problem, const double *point)
{
    TRY(check_form_of_point(&problem->space, point));
    return problem->type.check_point ? problem->type.check_point(problem, point) : THRONG_OK;
}

const char *throng_problem_kind(const throng_problem *problem)
{
    return problem ? problem->type.name : NULL;
}

throng_space throng_problem_space(const throng_problem *problem)
{
    return problem ? problem->space.kind : THRONG_BOX;
}

bool throng_problem_has_type(const throng_problem *problem, const throng_problem_type *type)
{
    return problem && problem->given_type == type;
}

void throng_problem_set_earlier(throng_problem *problem, throng_problem *earlier)
{
    throng_problem_free(problem->earlier);
    problem->earlier = earlier;
    if (earlier)
        earlier->is_earlier = true;
}

throng_problem *throng_problem_earlier(const throng_problem *problem)
{
    return problem->earlier;
}

void *throng_problem_details(const throng_problem *problem)
{
    return problem ? problem->details : NULL;
}

throng_context *throng_problem_context(const throng_problem *problem)
{
    return problem ? problem->context : NULL;
}

const char *throng_problem_get(const throng_problem *problem, const char *option)
{
    return problem && option && problem->type.get ? problem->type.get(problem, option) : NULL;
}
