#include "variables.h"

#include <string.h>
#include <strings.h>

#include "../base/text.h"
#include "problem_parts.h"

/* ---- --variable ---- */

static bool parse_range_and_kinds(char *rest, declared_variable *variable)
{
    if (!throng_parse_number(strsep(&rest, ":"), &variable->lower))
        return false;
    variable->upper = variable->lower;
    if (rest && !throng_parse_number(strsep(&rest, ":"), &variable->upper))
        return false;
    while (rest) {
        const char *kind = trimmed(strsep(&rest, ":"));
        if (strcasecmp(kind, "integer") == 0 || strcasecmp(kind, "int") == 0)
            variable->flags |= THRONG_INTEGER;
        else if (strcasecmp(kind, "log") == 0)
            variable->flags |= THRONG_LOG_SCALE;
        else
            return false;
    }
    return true;
}

exit_status parse_variable(flag_id id, const char *text, declared_variable *variable)
{
    *variable = (declared_variable){0};
    const char *range = NULL;
    TRY(split_assignment(id, text, &variable->name, &range));
    if (!parse_range_and_kinds(copy_text(range), variable))
        return refuse("--%s takes %s, not '%s'", flags[id].name, flags[id].value, text);
    variable->name = trimmed(variable->name);
    return DONE;
}

exit_status read_variables(const arguments *args, problem_input *problem)
{
    const throng_list *texts = &args->values[FLAG_VARIABLE];
    if (given(args, FLAG_LOWER) || given(args, FLAG_UPPER))
        return refuse("--variable gives the bounds, so --lower and --upper cannot");
    if (problem->dim && problem->dim != texts->count)
        return refuse("--dim gives %d variables, but --variable gives %d", problem->dim,
                      texts->count);
    problem->dim = texts->count;
    problem->lower = (number_list){allocate((size_t)texts->count, sizeof(double)), texts->count};
    problem->upper = (number_list){allocate((size_t)texts->count, sizeof(double)), texts->count};
    for (int d = 0; d < texts->count; d++) {
        declared_variable variable;
        TRY(parse_variable(FLAG_VARIABLE, texts->items[d], &variable));
        problem->lower.values[d] = variable.lower;
        problem->upper.values[d] = variable.upper;
    }
    return DONE;
}

static exit_status add_flags(throng_problem *handle, int index, const char *name, unsigned more)
{
    return from_library(throng_problem_set_variable(
        handle, index, name, throng_problem_variable_flags(handle, index) | more));
}

/* ---- --integer and --log ---- */

bool has_names(const problem_input *problem)
{
    return throng_problem_variable_name(problem->handle, 0) != NULL;
}

const char *variable_name(const problem_input *problem, int index)
{
    const char *own = throng_problem_variable_name(problem->handle, index);
    return own ? own : format_text("x%d", index + 1);
}

/* From 1, as parse_range gives them. */
static bool find_variables(const problem_input *problem, const char *item, int *first, int *last)
{
    for (*first = *last = 1; has_names(problem) && *first <= problem->dim; *last = ++*first) {
        const char *name = throng_problem_variable_name(problem->handle, *first - 1);
        if (name && strcmp(name, item) == 0)
            return true;
    }
    *first = 1;
    *last = problem->dim;
    return strcasecmp(item, "all") == 0 ||
           parse_range(item + (*item == 'x' || *item == 'X'), problem->dim, first, last);
}

static exit_status mark_variables(const arguments *args, flag_id id, const problem_input *problem,
                                  unsigned mark)
{
    if (!given(args, id))
        return DONE;
    for (char *rest = copy_text(given(args, id)); rest;) {
        const char *item = trimmed(strsep(&rest, ","));
        int first = 0;
        int last = 0;
        if (!find_variables(problem, item, &first, &last))
            return refuse(
                "--%s takes variables' names, numbers from 1 to %d, ranges such as 2-5, or "
                "'all'; not '%s'",
                flags[id].name, problem->dim, item);
        for (int number = first; number <= last; number++)
            TRY(add_flags(problem->handle, number - 1, NULL, mark));
    }
    return DONE;
}

exit_status describe_variables(const arguments *args, const problem_input *problem)
{
    const throng_list *texts = &args->values[FLAG_VARIABLE];
    for (int d = 0; d < texts->count; d++) {
        declared_variable variable;
        TRY(parse_variable(FLAG_VARIABLE, texts->items[d], &variable));
        TRY(add_flags(problem->handle, d, variable.name, variable.flags));
    }
    TRY(mark_variables(args, FLAG_INTEGER, problem, THRONG_INTEGER));
    return mark_variables(args, FLAG_LOG, problem, THRONG_LOG_SCALE);
}
