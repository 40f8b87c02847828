/* What a command line states in place of a named problem or a file, or beside one: a formula, an
 * external program, and constraints. */
#include <unistd.h>
#include <wordexp.h>

#include <throng/support/formula.h>

#include "../base/text.h"
#include "problem_parts.h"

int highest_variable(const arguments *args)
{
    const throng_list lists[] = {args->values[FLAG_EXPR], args->values[FLAG_CONSTRAINT]};
    int highest = 0;
    for (const throng_list *list = lists; list < lists + COUNT_OF(lists); list++)
        for (int i = 0; i < list->count; i++) {
            const int own = throng_highest_variable(list->items[i]);
            highest = own > highest ? own : highest;
        }
    return highest;
}

const char *typed_name(const arguments *args)
{
    const throng_list *formulas = &args->values[FLAG_EXPR];
    const char *name = given(args, formulas->count ? FLAG_EXPR : FLAG_COMMAND);
    for (int i = 1; i < formulas->count; i++)
        name = format_text("%s; %s", name, formulas->items[i]);
    return name;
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
    const throng_list *formulas = &args->values[FLAG_EXPR];
    if (formulas->count)
        TRY(from_library(
            throng_problem_set_formulas(problem->handle, formulas->items, formulas->count)));
    if (given(args, FLAG_COMMAND))
        TRY(set_command(problem->handle, given(args, FLAG_COMMAND)));
    TRY(set_own_constraints(args, problem));
    const throng_list *constraints = &args->values[FLAG_CONSTRAINT];
    for (int i = 0; i < constraints->count; i++)
        TRY(from_library(throng_problem_add_constraint(problem->handle, constraints->items[i])));
    return DONE;
}
