/* The bounds and the point of a problem of real variables, as the command line gives them. */
#include "problem_parts.h"

exit_status read_lists(const arguments *args, problem_input *problem)
{
    problem->has_lists = true;
    const bool is_declared = given(args, FLAG_VARIABLE) != NULL;
    TRY(is_declared ? read_variables(args, problem)
                    : given_numbers(args, FLAG_LOWER, &problem->lower));
    TRY(is_declared ? DONE : given_numbers(args, FLAG_UPPER, &problem->upper));
    if (!problem->handle)
        TRY(preview_point(args, problem));
    else if (point_flag(args) != FLAG_SOLUTION) /* which must wait for the variables' names */
        TRY(read_point(args, problem));

    const flag_id ids[] = {FLAG_LOWER, FLAG_UPPER, point_flag(args)};
    const int lengths[] = {problem->lower.count, problem->upper.count, problem->point.count};
    flag_id stated_by = is_declared ? FLAG_VARIABLE : FLAG_DIM;
    for (int i = is_declared ? 2 : 0; i < COUNT_OF(ids); i++) {
        if (lengths[i] <= (ids[i] != FLAG_SOLUTION)) /* one value stands for all */
            continue;
        if (problem->dim && problem->dim != lengths[i])
            return refuse("--%s gives %d variables, but --%s gives %d", flags[stated_by].name,
                          problem->dim, flags[ids[i]].name, lengths[i]);
        problem->dim = lengths[i];
        stated_by = ids[i];
    }
    if (!problem->dim)
        problem->dim = problem->point.count;
    return DONE;
}

static void repeat_single_value(number_list *list, int dim)
{
    if (list->count != 1)
        return;
    const double value = list->values[0];
    *list = (number_list){allocate((size_t)dim, sizeof value), dim};
    for (int d = 0; d < dim; d++)
        list->values[d] = value;
}

void repeat_single_values(problem_input *problem)
{
    repeat_single_value(&problem->lower, problem->dim);
    repeat_single_value(&problem->upper, problem->dim);
    repeat_single_value(&problem->point, problem->dim);
}
