/* Problems whose points are permutations. Their bounds are those of the places, or a pin. */
#include <math.h>
#include <stdlib.h>

#include "../context.h"
#include "../error.h"
#include "../plugin.h"
#include "../text.h"
#include "problem.h"

/* `holders` has a zero for each place, and gets its item from 1. */
static throng_status check_distinct(const throng_problem *problem, const double *row, int *holders)
{
    const int dim = problem->dim;
    const char *slot = is_route(problem) ? "position" : "item";
    for (int item = 0; item < dim; item++) {
        if (!(row[item] >= 0 && row[item] < dim && row[item] == floor(row[item])))
            return fail(THRONG_ERROR_INPUT, "%s %d: %s is not a whole number from 0 to %d", slot,
                        item + 1, spell_number(row[item]).text, dim - 1);
        int *holder = &holders[(int)row[item]];
        if (*holder)
            return fail(THRONG_ERROR_INPUT, "%ss %d and %d have the same %s", slot, *holder,
                        item + 1, is_route(problem) ? "city" : "place");
        *holder = item + 1;
    }
    return THRONG_OK;
}

static throng_status check_end(const throng_problem *problem, const double *row, int position)
{
    if (row[position] >= problem->lower[position] && row[position] <= problem->upper[position])
        return THRONG_OK;
    return fail(THRONG_ERROR_INPUT, "the tour must %s with city %.0f, not with city %.0f",
                position ? "end" : "begin", problem->lower[position] + 1, row[position] + 1);
}

throng_status check_permutation(const throng_problem *problem, const double *row)
{
    int *holders = calloc((size_t)problem->dim, sizeof *holders);
    const throng_status status = holders ? check_distinct(problem, row, holders) : fail_memory();
    free(holders);
    if (status != THRONG_OK || !is_route(problem))
        return status;
    TRY(check_end(problem, row, 0));
    return check_end(problem, row, problem->dim - 1);
}

throng_status create_ordering(throng_context *context, int n, throng_problem **problem)
{
    TRY(throng_problem_create(context, n, problem));
    TRY(keep_if(throng_problem_set_box(*problem, 0, n - 1), problem));
    (*problem)->kind = KIND_PERMUTATION;
    return THRONG_OK;
}

throng_status define_by_family(throng_problem *problem, problem_kind kind)
{
    const throng_family *family = NULL;
    TRY(find_family_of_kind(problem->context, kind_name(kind), &family));
    TRY(family->define(&host_table, family, "", problem->dim, problem));
    problem->kind = kind;
    return THRONG_OK;
}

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
    return create_ordering(context, n, problem);
}

static throng_status add_matrix(throng_problem *problem, const char *name, const double *values,
                                double *largest)
{
    const int n = problem->dim;
    for (int i = 0; i < n * n; i++) {
        if (!isfinite(values[i]))
            return fail(THRONG_ERROR_INPUT, "the %s must be finite, but row %d, column %d is %g",
                        name, i / n + 1, i % n + 1, values[i]);
        *largest = fmax(*largest, fabs(values[i]));
    }
    return throng_problem_add_data(problem, name, values, n, n);
}

static throng_status make_assignment(throng_problem *problem, const double *flows,
                                     const double *distances)
{
    double largest_flow = 1;
    double largest_distance = 1;
    TRY(add_matrix(problem, "flows", flows, &largest_flow));
    TRY(add_matrix(problem, "distances", distances, &largest_distance));
    if (largest_flow * largest_distance > 1e290)
        return fail(THRONG_ERROR_INPUT, "a flow times a distance must stay below 1e290");
    return define_by_family(problem, KIND_ASSIGNMENT);
}

throng_status throng_problem_create_assignment(throng_context *context, int n, const double *flows,
                                               const double *distances, throng_problem **problem)
{
    TRY(throng_problem_create_permutation(context, n, problem));
    return keep_if(flows && distances ? make_assignment(*problem, flows, distances) : fail_null(),
                   problem);
}

static throng_status check_permutes(const throng_problem *problem)
{
    if (!permutes(problem))
        return fail(THRONG_ERROR_INPUT, "the problem is of %s, not of permutations",
                    kind_in_words(problem));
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
    TRY(check_changeable(problem));
    if (is_route(problem))
        return fail(THRONG_ERROR_INPUT, "a tour takes no pins; its ends can be set");
    const int n = problem->dim;
    if (item < 0 || item >= n || place < 0 || place >= n)
        return fail(THRONG_ERROR_INPUT,
                    "a pin takes an item and a place from 0 to %d, not %d and %d", n - 1, item,
                    place);
    for (int other = 0; other < n; other++) {
        const bool pinned = problem->lower[other] == problem->upper[other];
        if (pinned && other == item && problem->lower[other] != place)
            return fail(THRONG_ERROR_INPUT, "item %d is already pinned elsewhere", item + 1);
        if (pinned && other != item && problem->lower[other] == place)
            return fail(THRONG_ERROR_INPUT, "items %d and %d are pinned to the same place",
                        other + 1, item + 1);
    }
    problem->lower[item] = problem->upper[item] = place;
    problem->optimum = NAN;
    return THRONG_OK;
}
