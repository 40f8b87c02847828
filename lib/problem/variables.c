/* The names and the kinds of a problem's variables. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../error.h"
#include "../options.h"
#include "../text.h"
#include "problem.h"

static throng_status check_name(const throng_problem *problem, int index, const char *name)
{
    if (!is_name(name, "_") || strlen(name) >= NAME_LIMIT)
        return fail(THRONG_ERROR_INPUT,
                    "'%s' cannot name a variable: it takes a letter, then up to %d letters, digits "
                    "or '_'",
                    name, NAME_LIMIT - 2);
    for (int d = 0; problem->names && d < problem->dim; d++)
        if (d != index && problem->names[d] && strcmp(problem->names[d], name) == 0)
            return fail(THRONG_ERROR_INPUT, "variables %d and %d are both named '%s'", d + 1,
                        index + 1, name);
    return THRONG_OK;
}

static throng_status set_name(throng_problem *problem, int index, const char *name)
{
    TRY(check_name(problem, index, name));
    if (!problem->names && !(problem->names = calloc((size_t)problem->dim, sizeof(char *))))
        return fail_memory();
    char *copy = strdup(name);
    if (!copy)
        return fail_memory();
    free(problem->names[index]);
    problem->names[index] = copy;
    return THRONG_OK;
}

throng_status throng_problem_set_variable(throng_problem *problem, int index, const char *name,
                                          unsigned flags)
{
    if (!problem)
        return fail_null();
    TRY(check_real_and_changeable(problem, "variables to describe"));
    if (index < 0 || index >= problem->dim)
        return fail(THRONG_ERROR_INPUT, "a variable's index must be from 0 to %d, not %d",
                    problem->dim - 1, index);
    if (flags & ~(unsigned)(THRONG_INTEGER | THRONG_LOG_SCALE))
        return fail(THRONG_ERROR_INPUT, "unknown flags %#x", flags);
    if (flags && !problem->flags && !(problem->flags = calloc((size_t)problem->dim, 1)))
        return fail_memory();
    if (name)
        TRY(set_name(problem, index, name));
    if ((flags ^ throng_problem_variable_flags(problem, index)) & THRONG_INTEGER)
        problem->optimum = NAN;
    if (problem->flags)
        problem->flags[index] = (unsigned char)flags;
    return THRONG_OK;
}

const char *throng_problem_variable_name(const throng_problem *problem, int index)
{
    return problem && problem->names && index >= 0 && index < problem->dim ? problem->names[index]
                                                                           : NULL;
}

unsigned throng_problem_variable_flags(const throng_problem *problem, int index)
{
    return problem && problem->flags && index >= 0 && index < problem->dim ? problem->flags[index]
                                                                           : 0;
}

variable_label label_variable(const throng_problem *problem, int index)
{
    variable_label label;
    const char *name = throng_problem_variable_name(problem, index);
    snprintf(label.text, sizeof label.text, name ? "variable %d (%s)" : "variable %d", index + 1,
             name);
    return label;
}

throng_status throng_problem_set_atoms(throng_problem *problem, int are_atoms)
{
    if (!problem)
        return fail_null();
    TRY(check_real_and_changeable(problem, "atoms"));
    if (are_atoms && problem->dim % 3 != 0)
        return fail(THRONG_ERROR_INPUT, "atoms have three coordinates each, so not %d in all",
                    problem->dim);
    problem->has_atoms = are_atoms;
    return THRONG_OK;
}

int throng_problem_atom_count(const throng_problem *problem)
{
    return problem && problem->has_atoms ? problem->dim / 3 : 0;
}
