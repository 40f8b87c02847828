/* A problem's objective in each of its forms, with its data and its gradient. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/options.h>
#include <throng/support/source.h>
#include <throng/support/text.h>

#include "../compile/toolchain.h"
#include "../form.h"
#include "problem.h"

enum { MAX_SCRATCH = 1 << 24, MAX_DATA_VALUES = 1 << 30 };

static void free_source(const throng_objective *objective)
{
    free((void *)objective->source.name);
    free((void *)objective->source.text);
    free((void *)objective->entry);
    free_project(objective->project);
}

static void free_data(const throng_data_array *array)
{
    free((void *)array->name);
    free((void *)array->values);
}

void free_objective(const throng_objective *objective)
{
    free_source(objective);
    for (int i = 0; i < objective->data_count; i++)
        free_data(&objective->data[i]);
}

static throng_status check_objective_changeable(const throng_problem *problem)
{
    return check_open(problem, problem->type.owns_objective, "other objective or data");
}

static throng_status replace_objective(throng_problem *problem, throng_objective objective,
                                       unsigned flags)
{
    TRY(check_changeable(problem));
    if (flags & ~(unsigned)THRONG_THREAD_SAFE)
        return fail(THRONG_ERROR_INPUT, "unknown flags %#x", flags);
    objective.thread_safe = flags & THRONG_THREAD_SAFE;
    objective.permutes = permutes(problem);
    objective.scratch = problem->objective.scratch;
    objective.further_values = problem->objective.further_values;
    objective.constraints = problem->objective.constraints;
    objective.inequalities = problem->objective.inequalities;
    objective.data_count = problem->objective.data_count;
    memcpy(objective.data, problem->objective.data, sizeof objective.data);
    free_source(&problem->objective);
    throng_free_formulas(&problem->formula);
    problem->objective = objective;
    problem->entries = ENTRIES_UNKNOWN;
    forget_optimum(problem);
    return THRONG_OK;
}

throng_status set_objective(throng_problem *problem, throng_objective objective, unsigned flags)
{
    TRY(check_objective_changeable(problem));
    return replace_objective(problem, objective, flags);
}

throng_status throng_problem_set_function(throng_problem *problem, throng_function function,
                                          unsigned flags)
{
    const throng_objective objective = {.form = THRONG_FORM_FUNCTION, .function = function};
    return problem && function ? set_objective(problem, objective, flags) : fail_null();
}

throng_status throng_problem_replace_callback(throng_problem *problem, throng_callback callback,
                                              void *user, unsigned flags)
{
    const throng_objective objective = {
        .form = THRONG_FORM_CALLBACK, .callback = callback, .user = user};
    return problem && callback ? replace_objective(problem, objective, flags) : fail_null();
}

throng_status throng_problem_set_callback(throng_problem *problem, throng_callback callback,
                                          void *user, unsigned flags)
{
    TRY(problem && callback ? check_objective_changeable(problem) : fail_null());
    return throng_problem_replace_callback(problem, callback, user, flags);
}

throng_status throng_problem_set_batch_callback(throng_problem *problem,
                                                throng_batch_callback callback, void *user,
                                                unsigned flags)
{
    const throng_objective objective = {.form = THRONG_FORM_BATCH, .batch = callback, .user = user};
    return problem && callback ? set_objective(problem, objective, flags) : fail_null();
}

throng_status throng_problem_set_device_callback(throng_problem *problem,
                                                 throng_device_callback callback, void *user)
{
    const throng_objective objective = {
        .form = THRONG_FORM_DEVICE, .device = callback, .user = user};
    return problem && callback ? set_objective(problem, objective, 0) : fail_null();
}

throng_status throng_problem_set_entry(throng_problem *problem, const throng_source *source,
                                       const char *entry)
{
    if (!problem || !source || !source->name || !source->text)
        return fail_null();
    if (!throng_is_name(entry, "_"))
        return fail(THRONG_ERROR_INPUT, "the entry of '%s' must be a C name", source->name);
    if (strlen(source->text) > THRONG_MAX_SOURCE_BYTES)
        return fail(THRONG_ERROR_INPUT, "'%s' is larger than %d MiB", source->name,
                    THRONG_MAX_SOURCE_BYTES >> 20);
    char *gradient_name = throng_format("%s_gradient", entry);
    if (!gradient_name)
        return fail_memory();
    const bool has_gradient = is_real(problem) && toolchain.mentions(source->text, gradient_name);
    free(gradient_name);
    const throng_objective objective = {
        .form = THRONG_FORM_SOURCE,
        .has_gradient = has_gradient,
        .source = {strdup(source->name), strdup(source->text)},
        .entry = strdup(entry),
        .has_swap_delta = permutes(problem) && toolchain.mentions(source->text, "swap_delta")};
    const throng_status status = objective.source.name && objective.source.text && objective.entry
                                     ? set_objective(problem, objective, THRONG_THREAD_SAFE)
                                     : fail_memory();
    if (status != THRONG_OK)
        free_source(&objective);
    return status;
}

throng_status throng_problem_set_source(throng_problem *problem, const char *name, const char *text)
{
    throng_project *project = calloc(1, sizeof *project);
    const throng_status status =
        project ? throng_problem_set_entry(problem, &(throng_source){name, text}, "objective")
                : fail_memory();
    if (status == THRONG_OK)
        problem->objective.project = project;
    else
        free(project);
    return status;
}

/* The name becomes a member of throng_data, so it must be nothing but a free C name. */
static throng_status check_data_name(const throng_objective *objective, const char *name)
{
    static const char reserved[] =
        " scratch auto bool break case char const continue default do double else enum extern false"
        " float for goto if inline int long register restrict return short signed sizeof static"
        " struct switch true typedef union unsigned void volatile while ";
    char spaced[THRONG_NAME_LIMIT + 2];
    snprintf(spaced, sizeof spaced, " %s ", name);
    if (!throng_is_name(name, "_") || strlen(name) >= THRONG_NAME_LIMIT || strstr(reserved, spaced))
        return fail(THRONG_ERROR_INPUT,
                    "'%s' cannot name a data array: it takes a letter, then up to %d letters, "
                    "digits or '_', and is neither a C keyword nor 'scratch'",
                    name, THRONG_NAME_LIMIT - 2);
    for (int i = 0; i < objective->data_count; i++)
        if (strcmp(objective->data[i].name, name) == 0)
            return fail(THRONG_ERROR_INPUT, "there already is a data array named '%s'", name);
    return THRONG_OK;
}

throng_status throng_problem_add_data(throng_problem *problem, const char *name,
                                      const double *values, int rows, int columns)
{
    if (!problem || !name || !values)
        return fail_null();
    TRY(check_objective_changeable(problem));
    throng_objective *objective = &problem->objective;
    TRY(check_data_name(objective, name));
    if (objective->data_count == THRONG_MAX_DATA_ARRAYS)
        return fail(THRONG_ERROR_INPUT, "a problem takes at most %d data arrays",
                    THRONG_MAX_DATA_ARRAYS);
    if (rows < 1 || columns < 1 || (int64_t)rows * columns > MAX_DATA_VALUES)
        return fail(THRONG_ERROR_INPUT, "data array '%s' must hold 1 to %d values, not %d x %d",
                    name, MAX_DATA_VALUES, rows, columns);

    const size_t bytes = (size_t)rows * (size_t)columns * sizeof *values;
    double *copy = malloc(bytes);
    const throng_data_array array = {strdup(name), copy, rows, columns};
    if (!array.name || !copy) {
        free_data(&array);
        return fail_memory();
    }
    memcpy(copy, values, bytes);
    objective->data[objective->data_count++] = array;
    return THRONG_OK;
}

const throng_data_array *throng_problem_data(const throng_problem *problem)
{
    return problem ? problem->objective.data : NULL;
}

throng_status throng_problem_set_scratch(throng_problem *problem, int count)
{
    if (!problem)
        return fail_null();
    TRY(check_objective_changeable(problem));
    if (count < 0 || count > MAX_SCRATCH)
        return fail(THRONG_ERROR_INPUT, "the scratch size must be from 0 to %d, not %d",
                    MAX_SCRATCH, count);
    problem->objective.scratch = count;
    return THRONG_OK;
}

throng_status throng_problem_set_gradient(throng_problem *problem,
                                          throng_gradient_callback gradient, void *user)
{
    if (!problem || !gradient)
        return fail_null();
    TRY(check_real_and_changeable(problem, "gradient"));
    throng_objective *objective = &problem->objective;
    if (!form_of(objective)->takes_gradient_callback)
        return fail(THRONG_ERROR_INPUT, "a gradient callback follows a plain or batch callback; a "
                                        "source defines objective_gradient");
    objective->has_gradient = true;
    objective->gradient = gradient;
    objective->gradient_user = user;
    return THRONG_OK;
}

bool has_own_gradient(const throng_problem *problem)
{
    return problem->objective.has_gradient && problem->objective.constraints == 0 &&
           !has_front(problem);
}

const char *obstacle_to_gradient(const throng_problem *problem)
{
    if (!problem->objective.has_gradient)
        return "an objective with a gradient";
    if (has_front(problem))
        return "a problem with one objective";
    if (problem->objective.constraints + problem->formulas.count > 0)
        return "a problem without constraints";
    for (int d = 0; d < problem->space.dim; d++)
        if (throng_problem_variable_flags(problem, d))
            return "a problem without integers or log scales";
    return NULL;
}
