#include "problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../compile/toolchain.h"
#include "../context.h"
#include "../error.h"
#include "../options.h"
#include "../plugin.h"
#include "../text.h"
#include "point_set.h"

enum { MAX_MILESTONES = 1024, MAX_SCRATCH = 1 << 24, MAX_DATA_VALUES = 1 << 30 };

throng_status throng_problem_create(throng_context *context, int dim, throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !problem)
        return fail_null();
    if (dim < 1 || dim > MAX_DIM)
        return fail(THRONG_ERROR_INPUT, "the dimension must be from 1 to %d, not %d", MAX_DIM, dim);
    throng_problem *created = calloc(1, sizeof *created);
    if (!created)
        return fail_memory();
    atomic_init(&created->references, 1);
    retain_context(context);
    created->context = context;
    created->dim = dim;
    created->optimum = NAN;
    *problem = created;
    return THRONG_OK;
}

static throng_status check_family_dim(const throng_family *family, int dim)
{
    if (dim >= family->min_dim && dim <= family->max_dim)
        return THRONG_OK;
    if (family->min_dim == family->max_dim)
        return fail(THRONG_ERROR_INPUT, "%s has %d dimensions, not %d", family->name,
                    family->min_dim, dim);
    return fail(THRONG_ERROR_INPUT, "%s takes %d to %d dimensions, not %d", family->name,
                family->min_dim, family->max_dim, dim);
}

throng_status throng_problem_create_named(throng_context *context, const char *name, int dim,
                                          throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !name || !problem)
        return fail_null();
    const size_t length = strcspn(name, ":");
    char family_name[NAME_LIMIT + 1];
    snprintf(family_name, sizeof family_name, "%.*s", (int)length, name);
    const registered *item = NULL;
    TRY(find_registered(context, THRONG_PROBLEMS, family_name, &item));

    const throng_family *family = &item->family;
    if (family->endings)
        return fail(THRONG_ERROR_INPUT, "%s has no instance of its own: give a file (%s)",
                    family->name, family->endings);
    if (same_name(family->kind, "points"))
        return fail(THRONG_ERROR_INPUT, "%s has no instance of its own: give points to cluster",
                    family->name);
    if (same_name(family->kind, "deadlines"))
        return fail(THRONG_ERROR_INPUT, "%s has no instance of its own: give a tour and deadlines",
                    family->name);
    const char *variant = name + length + (name[length] == ':');
    if (dim == 0 && family->dim_of)
        dim = family->dim_of(variant);
    if (dim == 0)
        dim = family->default_dim;
    TRY(check_family_dim(family, dim));
    TRY(throng_problem_create(context, dim, problem));
    const throng_status status = family->define(&host_table, family, variant, dim, *problem);
    if (status != THRONG_OK) {
        throng_problem_free(*problem);
        *problem = NULL;
    }
    return status;
}

throng_status throng_problem_load(throng_context *context, const char *path,
                                  throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !path || !problem)
        return fail_null();
    const char *ending = strrchr(path, '.');
    set_error(THRONG_ERROR_INPUT, "'%s' is not a problem's file, by its ending; known:", path);
    const throng_family *family = NULL;
    for (int i = 0; (family = family_at(context, i)); i++) {
        if (!family->read || !family->endings)
            continue;
        if (ending && is_among(ending, family->endings))
            break;
        set_error(THRONG_ERROR_INPUT, "%s %s", throng_last_error(), family->endings);
    }
    const throng_status status =
        family ? family->read(&host_table, context, path, problem) : THRONG_ERROR_INPUT;
    if (status != THRONG_OK) {
        throng_problem_free(*problem);
        *problem = NULL;
    }
    return status;
}

static const struct {
    const char *name, *in_words;
} kinds[] = {[KIND_REAL] = {"real", "real variables"},
             [KIND_PERMUTATION] = {"permutation", "permutations"},
             [KIND_ASSIGNMENT] = {"assignment", "permutations"},
             [KIND_POINTS] = {"points", "clusterings"},
             [KIND_TOUR] = {"tour", "tours"},
             [KIND_DEADLINES] = {"deadlines", "tours with deadlines"}};

const char *kind_name(problem_kind kind)
{
    return kinds[kind].name;
}

const char *throng_problem_kind(const throng_problem *problem)
{
    return problem ? kind_name(problem->kind) : NULL;
}

const char *searched_kind(const throng_problem *problem)
{
    return kind_name(problem->kind == KIND_ASSIGNMENT ? KIND_PERMUTATION : problem->kind);
}

const char *kind_in_words(const throng_problem *problem)
{
    return kinds[problem->kind].in_words;
}

void retain_problem(throng_problem *problem)
{
    atomic_fetch_add(&problem->references, 1);
}

static void free_source(const throng_objective *objective)
{
    free((void *)objective->source.name);
    free((void *)objective->source.text);
    free((void *)objective->entry);
}

static void free_data(const throng_data_array *array)
{
    free((void *)array->name);
    free((void *)array->values);
}

void throng_problem_free(throng_problem *problem)
{
    if (!problem || atomic_fetch_sub(&problem->references, 1) > 1)
        return;
    free_source(&problem->objective);
    for (int i = 0; i < problem->objective.data_count; i++)
        free_data(&problem->objective.data[i]);
    free(problem->lower);
    free(problem->milestones);
    free_point_set(problem->points);
    free(problem->map);
    for (int d = 0; problem->names && d < problem->dim; d++)
        free(problem->names[d]);
    free(problem->names);
    free(problem->flags);
    free_formulas(&problem->formulas);
    free_words(problem->words);
    throng_context_free(problem->context);
    free(problem);
}

throng_status check_changeable(const throng_problem *problem)
{
    if (atomic_load(&problem->references) > 1)
        return fail(THRONG_ERROR_ORDER, "a problem cannot change while a solver of it exists");
    return THRONG_OK;
}

throng_status check_real_and_changeable(const throng_problem *problem, const char *what)
{
    if (problem->kind != KIND_REAL)
        return fail(THRONG_ERROR_INPUT, "a %s takes no %s",
                    permutes(problem) ? "permutation" : "clustering", what);
    return check_changeable(problem);
}

static throng_status check_bound_pair(int index, double lower, double upper)
{
    if (!isfinite(lower) || !isfinite(upper))
        return fail(THRONG_ERROR_INPUT, "variable %d: the bounds must be finite, not [%g, %g]",
                    index + 1, lower, upper);
    if (lower > upper)
        return fail(THRONG_ERROR_INPUT,
                    "variable %d: the lower bound %s is above the upper bound %s", index + 1,
                    spell_number(lower).text, spell_number(upper).text);
    return THRONG_OK;
}

/* A stride of 0 repeats one pair. The arrays may be the problem's own. */
static throng_status set_bounds(throng_problem *problem, const double *lower, const double *upper,
                                size_t stride)
{
    TRY(check_changeable(problem));
    if (problem->kind == KIND_POINTS)
        return fail(THRONG_ERROR_INPUT, "a clustering has no bounds to set");
    if (permutes(problem))
        return fail(THRONG_ERROR_INPUT, "a permutation has no bounds to set; items can be pinned");
    const size_t dim = (size_t)problem->dim;
    for (size_t d = 0; d < dim; d++)
        TRY(check_bound_pair((int)d, lower[d * stride], upper[d * stride]));
    double *bounds = malloc(2 * dim * sizeof *bounds);
    if (!bounds)
        return fail_memory();
    for (size_t d = 0; d < dim; d++) {
        bounds[d] = lower[d * stride];
        bounds[dim + d] = upper[d * stride];
    }
    free(problem->lower);
    problem->lower = bounds;
    problem->upper = bounds + dim;
    problem->optimum = NAN;
    return THRONG_OK;
}

throng_status throng_problem_set_bounds(throng_problem *problem, const double *lower,
                                        const double *upper)
{
    return problem && lower && upper ? set_bounds(problem, lower, upper, 1) : fail_null();
}

throng_status throng_problem_set_box(throng_problem *problem, double lower, double upper)
{
    return problem ? set_bounds(problem, &lower, &upper, 0) : fail_null();
}

throng_status throng_problem_set_maximize(throng_problem *problem, int maximize)
{
    if (!problem)
        return fail_null();
    TRY(check_changeable(problem));
    if (maximize && is_route(problem))
        return fail(THRONG_ERROR_INPUT, "a tour cannot be maximised");
    if (problem->maximize != (maximize != 0))
        problem->optimum = NAN;
    problem->maximize = maximize != 0;
    return THRONG_OK;
}

int throng_problem_dim(const throng_problem *problem)
{
    return problem ? problem->dim : 0;
}

const double *throng_problem_lower(const throng_problem *problem)
{
    return problem ? problem->lower : NULL;
}

const double *throng_problem_upper(const throng_problem *problem)
{
    return problem ? problem->upper : NULL;
}

double throng_problem_optimum(const throng_problem *problem)
{
    return problem ? problem->optimum : NAN;
}

void set_problem_optimum(throng_problem *problem, double value)
{
    problem->optimum = value;
}

throng_status throng_problem_set_milestones(throng_problem *problem, const double *values,
                                            int count)
{
    if (!problem || (!values && count > 0))
        return fail_null();
    TRY(check_changeable(problem));
    if (count < 0 || count > MAX_MILESTONES)
        return fail(THRONG_ERROR_INPUT, "a problem takes 0 to %d milestones, not %d",
                    MAX_MILESTONES, count);
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return fail(THRONG_ERROR_INPUT, "milestone %d must be finite, not %g", i + 1,
                        values[i]);
    double *copy = calloc((size_t)count + 1, sizeof *copy);
    if (!copy)
        return fail_memory();
    for (int i = 0; i < count; i++)
        copy[i] = values[i];
    free(problem->milestones);
    problem->milestones = copy;
    problem->milestone_count = count;
    return THRONG_OK;
}

/* A method works from an assignment's or a tour's data, so they must stay its whole objective. */
static throng_status check_objective_changeable(const throng_problem *problem)
{
    if (problem->kind == KIND_ASSIGNMENT || is_route(problem))
        return fail(THRONG_ERROR_INPUT, "%s takes no other objective or data",
                    is_route(problem) ? "a tour" : "an assignment");
    if (problem->kind == KIND_POINTS)
        return fail(THRONG_ERROR_INPUT, "a clustering takes no data, and no other objective than "
                                        "a labelling callback");
    return check_changeable(problem);
}

throng_status set_objective(throng_problem *problem, throng_objective objective, unsigned flags)
{
    TRY(check_objective_changeable(problem));
    return replace_objective(problem, objective, flags);
}

throng_status replace_objective(throng_problem *problem, throng_objective objective, unsigned flags)
{
    TRY(check_changeable(problem));
    if (flags & ~(unsigned)THRONG_THREAD_SAFE)
        return fail(THRONG_ERROR_INPUT, "unknown flags %#x", flags);
    objective.thread_safe = flags & THRONG_THREAD_SAFE;
    objective.permutes = permutes(problem);
    objective.scratch = problem->objective.scratch;
    objective.constraints = problem->objective.constraints;
    objective.inequalities = problem->objective.inequalities;
    objective.data_count = problem->objective.data_count;
    memcpy(objective.data, problem->objective.data, sizeof objective.data);
    free_source(&problem->objective);
    problem->objective = objective;
    problem->optimum = NAN;
    return THRONG_OK;
}

throng_status throng_problem_set_function(throng_problem *problem, throng_function function,
                                          unsigned flags)
{
    const throng_objective objective = {.form = THRONG_FORM_FUNCTION, .function = function};
    return problem && function ? set_objective(problem, objective, flags) : fail_null();
}

throng_status throng_problem_set_callback(throng_problem *problem, throng_callback callback,
                                          void *user, unsigned flags)
{
    const throng_objective objective = {
        .form = THRONG_FORM_CALLBACK, .callback = callback, .user = user};
    return problem && callback ? set_objective(problem, objective, flags) : fail_null();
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

throng_status set_problem_source(throng_problem *problem, const throng_source *source,
                                 const char *entry)
{
    if (!problem || !source || !source->name || !source->text)
        return fail_null();
    if (!is_name(entry, "_"))
        return fail(THRONG_ERROR_INPUT, "the entry of '%s' must be a C name", source->name);
    if (strlen(source->text) > MAX_SOURCE_BYTES)
        return fail(THRONG_ERROR_INPUT, "'%s' is larger than %d MiB", source->name,
                    MAX_SOURCE_BYTES >> 20);
    char *gradient_name = format_text("%s_gradient", entry);
    if (!gradient_name)
        return fail_memory();
    const bool has_gradient =
        problem->kind == KIND_REAL && toolchain.mentions(source->text, gradient_name);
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
    return set_problem_source(problem, &(throng_source){name, text}, "objective");
}

/* The name becomes a member of throng_data, so it must be nothing but a free C name. */
static throng_status check_data_name(const throng_objective *objective, const char *name)
{
    static const char reserved[] =
        " scratch auto bool break case char const continue default do double else enum extern false"
        " float for goto if inline int long register restrict return short signed sizeof static"
        " struct switch true typedef union unsigned void volatile while ";
    char spaced[NAME_LIMIT + 2];
    snprintf(spaced, sizeof spaced, " %s ", name);
    if (!is_name(name, "_") || strlen(name) >= NAME_LIMIT || strstr(reserved, spaced))
        return fail(THRONG_ERROR_INPUT,
                    "'%s' cannot name a data array: it takes a letter, then up to %d letters, "
                    "digits or '_', and is neither a C keyword nor 'scratch'",
                    name, NAME_LIMIT - 2);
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
