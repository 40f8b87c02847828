/* What a command line states in place of a named problem or a file, or beside one: a formula, an
 * external program, and constraints. */
#include <unistd.h>
#include <wordexp.h>

#include <throng/support/formula.h>

#include "problem_parts.h"

int highest_variable(const arguments *args)
{
    const throng_list *constraints = &args->values[FLAG_CONSTRAINT];
    int highest = throng_highest_variable(given(args, FLAG_EXPR));
    for (int i = 0; i < constraints->count; i++) {
        const int own = throng_highest_variable(constraints->items[i]);
        highest = own > highest ? own : highest;
    }
    return highest;
}

/* No shell sees it. The name of a file is one word, whatever it holds. */
static exit_status set_command(throng_problem *handle, const char *command)
{
    if (access(command, F_OK) == 0)
        return from_library(throng_problem_set_command(handle, (const char *[]){command, NULL}));
    wordexp_t words;
    if (wordexp(command, &words, WRDE_NOCMD | WRDE_UNDEF) != 0)
        return refuse("--command takes a program and its arguments, with quotes as in a shell; put "
                      "pipes, redirections and the like in a script");
    const exit_status status =
        from_library(throng_problem_set_command(handle, (const char *const *)words.we_wordv));
    wordfree(&words);
    return status;
}

static exit_status set_own_constraints(const arguments *args, const problem_input *problem)
{
    if (!given(args, FLAG_INEQUALITIES) && !given(args, FLAG_EQUALITIES))
        return DONE;
    if (!problem->is_code && !given(args, FLAG_COMMAND))
        return refuse("--inequalities and --equalities count what a .c file or a program gives; "
                      "--constraint adds a formula");
    int inequalities = 0;
    int equalities = 0;
    TRY(given_count(args, FLAG_INEQUALITIES, 0, &inequalities));
    TRY(given_count(args, FLAG_EQUALITIES, 0, &equalities));
    return from_library(throng_problem_set_constraints(problem->handle, inequalities, equalities));
}

exit_status set_typed_parts(const arguments *args, const problem_input *problem)
{
    if (given(args, FLAG_EXPR))
        TRY(from_library(throng_problem_set_formula(problem->handle, given(args, FLAG_EXPR))));
    if (given(args, FLAG_COMMAND))
        TRY(set_command(problem->handle, given(args, FLAG_COMMAND)));
    TRY(set_own_constraints(args, problem));
    const throng_list *constraints = &args->values[FLAG_CONSTRAINT];
    for (int i = 0; i < constraints->count; i++)
        TRY(from_library(throng_problem_add_constraint(problem->handle, constraints->items[i])));
    return DONE;
}
