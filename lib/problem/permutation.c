/* Problems whose points are permutations. */
#include <math.h>

#include <throng/support/error.h>

#include "problem.h"

throng_status throng_problem_create_permutation(throng_context *context, int n,
                                                throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !problem)
        return fail_null();
    if (n < 1 || n > MAX_ITEMS)
        return fail(THRONG_ERROR_INPUT, "a permutation must have 1 to %d items, not %d", MAX_ITEMS,
                    n);
    TRY(throng_problem_create(context, n, problem));
    return throng_problem_keep_if(throng_problem_set_type(*problem, &permutation_type, NULL),
                                  problem);
}

static throng_status check_permutes(const throng_problem *problem)
{
    if (!permutes(problem))
        return fail(THRONG_ERROR_INPUT, "the problem is of %s, not of permutations",
                    problem->type.plural);
    return THRONG_OK;
}

throng_status throng_problem_set_permutation_callback(throng_problem *problem,
                                                      throng_permutation_callback cost,
                                                      throng_swap_callback swap_delta, void *user,
                                                      unsigned flags)
{
    if (!problem || !cost)
        return fail_null();
    TRY(check_permutes(problem));
    const throng_objective objective = {.form = THRONG_FORM_PERMUTATION,
                                        .permutation = cost,
                                        .swap_delta = swap_delta,
                                        .has_swap_delta = swap_delta != NULL,
                                        .user = user};
    return set_objective(problem, objective, flags);
}

throng_status throng_problem_pin(throng_problem *problem, int item, int place)
{
    if (!problem)
        return fail_null();
    TRY(check_permutes(problem));
    TRY(check_open(problem, problem->type.owns_variables, "pins"));
    TRY(pin_item(&problem->space, item, place));
    forget_optimum(problem);
    return THRONG_OK;
}

const throng_labels *throng_problem_items(const throng_problem *problem)
{
    return problem ? &problem->items : NULL;
}

const throng_labels *throng_problem_places(const throng_problem *problem)
{
    return problem ? &problem->places : NULL;
}

static throng_status copy_labels(const throng_labels *given, throng_labels *own)
{
    if (given && given->count != own->count)
        return fail_input("a permutation of %d takes as many labels, not %d", own->count,
                          given->count);
    for (int i = 0; given && (given->own || own->own) && i < given->count; i++)
        TRY(throng_labels_set(own, i, given->texts[i]));
    return THRONG_OK;
}

throng_status throng_problem_set_labels(throng_problem *problem, const throng_labels *items,
                                        const throng_labels *places)
{
    TRY(problem ? check_permutes(problem) : fail_null());
    TRY(copy_labels(items, &problem->items));
    return copy_labels(places, &problem->places);
}
