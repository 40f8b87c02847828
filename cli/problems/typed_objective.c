#include "typed_objective.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

static bool is_in_a_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static int highest_in(const char *text, int highest)
{
    enum { MOST_DIGITS = 6 };
    for (const char *at = text; at && (at = strpbrk(at, "xX")); at++) {
        const size_t digits = strspn(at + 1, "0123456789");
        const bool is_alone =
            (at == text || !is_in_a_name(at[-1])) && !is_in_a_name(at[1 + digits]);
        const int number =
            is_alone && digits > 0 && digits <= MOST_DIGITS ? (int)strtol(at + 1, NULL, 10) : 0;
        highest = number > highest ? number : highest;
    }
    return highest;
}

int highest_variable(const arguments *args)
{
    const throng_list *constraints = &args->values[FLAG_CONSTRAINT];
    int highest = highest_in(given(args, FLAG_EXPR), 0);
    for (int i = 0; i < constraints->count; i++)
        highest = highest_in(constraints->items[i], highest);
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
