#include "objectives.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "../base/text.h"

bool has_front(const throng_problem *handle)
{
    return throng_problem_objective_count(handle) > 1;
}

json_t *objectives_json(const throng_problem *handle)
{
    json_t *objectives = json_array();
    for (int m = 0; m < throng_problem_objective_count(handle); m++)
        json_array_append_new(objectives,
                              json_pack("{sosb}", "name",
                                        text_json(throng_problem_objective_name(handle, m)),
                                        "maximize", throng_problem_maximizes_objective(handle, m)));
    return objectives;
}

static bool is_number(const char *text)
{
    return throng_parse_number(text, &(double){0});
}

/* `item` is NAME, NAME:min or NAME:max. */
static exit_status name_objective(throng_problem *handle, int index, const char *item)
{
    char *direction = copy_text(item);
    const char *name = trimmed(strsep(&direction, ":"));
    direction = direction ? trimmed(direction) : NULL;
    if (!*name || is_number(name) ||
        (direction && strcasecmp(direction, "min") != 0 && strcasecmp(direction, "max") != 0))
        return refuse("--objectives takes their number, or for each NAME, NAME:min or NAME:max; "
                      "not '%s'",
                      item);
    const bool maximize = direction ? strcasecmp(direction, "max") == 0
                                    : throng_problem_maximizes_objective(handle, index);
    return from_library(throng_problem_describe_objective(handle, index, name, maximize));
}

static exit_status take_objectives(const arguments *args, throng_problem *handle)
{
    const char *text = given(args, FLAG_OBJECTIVES);
    throng_list items = {0};
    if (!is_number(text))
        TRY(from_library(throng_split_list(text, &items)));
    keep(items.items);
    int count = items.count;
    TRY(count ? DONE : given_count(args, FLAG_OBJECTIVES, 1, &count));
    const int formulas = args->values[FLAG_EXPR].count;
    if (formulas && formulas != count)
        return refuse("--objectives gives %d, but --expr gives %d: each objective has a formula",
                      count, formulas);
    TRY(from_library(throng_problem_set_objective_count(handle, count)));
    for (int m = 0; m < items.count; m++)
        TRY(name_objective(handle, m, items.items[m]));
    return DONE;
}

static exit_status check_flags(const arguments *args, const problem_input *problem)
{
    static const flag_id of_one[] = {FLAG_TARGET,   FLAG_STAGNATION, FLAG_MODES,
                                     FLAG_GRADIENT, FLAG_ATOMS,      END_OF_FLAGS};
    static const flag_id of_several[] = {FLAG_FRONT_SIZE, FLAG_IDEAL, FLAG_NADIR, END_OF_FLAGS};
    const bool has_several = has_front(problem->handle);
    for (const flag_id *id = has_several ? of_one : of_several; *id; id++)
        if (given(args, *id))
            return refuse("--%s is for %s, and %s has %d", flags[*id].name,
                          has_several ? "one objective" : "several objectives", problem->name,
                          throng_problem_objective_count(problem->handle));
    return DONE;
}

static exit_status fix_scale(const arguments *args, problem_input *problem)
{
    if (!given(args, FLAG_IDEAL) && !given(args, FLAG_NADIR))
        return DONE;
    if (!isnan(throng_problem_optimum(problem->handle)))
        return refuse("%s is measured by its true front, so it takes no --ideal or --nadir",
                      problem->name);
    TRY(given_numbers(args, FLAG_IDEAL, &problem->ideal));
    TRY(given_numbers(args, FLAG_NADIR, &problem->nadir));
    const int count = throng_problem_objective_count(problem->handle);
    if (problem->ideal.count != count || problem->nadir.count != count)
        return refuse("--ideal and --nadir go together, each with a value for all %d objectives",
                      count);
    return from_library(throng_problem_set_true_front(problem->handle, problem->ideal.values,
                                                      problem->nadir.values, NULL, 0));
}

exit_status describe_objectives(const arguments *args, problem_input *problem)
{
    throng_problem *handle = problem->handle;
    if (given(args, FLAG_MAXIMIZE))
        TRY(from_library(throng_problem_set_maximize(handle, true)));
    TRY(given(args, FLAG_OBJECTIVES) ? take_objectives(args, handle) : DONE);
    problem->maximize = has_front(handle) || throng_problem_maximizes(handle);
    TRY(check_flags(args, problem));
    return fix_scale(args, problem);
}
