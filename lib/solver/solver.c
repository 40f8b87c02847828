/* Creating a solver and setting it up. */
#include "solver.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../context.h"

static throng_status check_suits(const throng_method *method, const throng_problem *problem)
{
    if (has_front(problem))
        return throng_is_among("front", method->kind)
                   ? THRONG_OK
                   : fail_input("%s searches one objective, and this problem has %d", method->name,
                                count_objectives(problem));
    if (strcmp(method->kind, "front") == 0)
        return fail_input("%s needs several objectives", method->name);
    if (searches_kind(method, problem->type.name, problem->given_type))
        return THRONG_OK;
    if (is_real(problem) && throng_is_among("gradient", method->kind))
        return obstacle_to_gradient(problem) ? fail(THRONG_ERROR_INPUT, "%s needs %s", method->name,
                                                    obstacle_to_gradient(problem))
                                             : THRONG_OK;
    if (problem->type.needs_own_method || !throng_is_among(kind_of_space(problem), method->kind)) {
        const throng_problem_type *own = find_type(problem->context, method->kind);
        return fail(THRONG_ERROR_INPUT, "%s does not search %s%s%s", method->name,
                    problem->type.plural, own ? ", only " : "", own ? own->plural : "");
    }
    if (permutes(problem) && problem->space.dim > MAX_ITEMS)
        return fail(THRONG_ERROR_INPUT, "%s takes at most %d %ss", method->name, MAX_ITEMS,
                    problem->space.item);
    return THRONG_OK;
}

/* What counts for more than its type, or NULL. */
static const char *special_kind(const throng_problem *problem)
{
    return has_front(problem) ? "front" : obstacle_to_gradient(problem) ? NULL : "gradient";
}

/* Of the most particular kind that has one. */
static throng_status find_default_method(const throng_problem *problem,
                                         const throng_method **method)
{
    const char *const kinds[] = {special_kind(problem), problem->type.name,
                                 problem->type.needs_own_method ? NULL : kind_of_space(problem)};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (kinds[i] && (*method = default_method(problem->context, kinds[i], problem->given_type)))
            return THRONG_OK;
    return fail(THRONG_ERROR_INPUT, "no algorithm for %s is registered", problem->type.plural);
}

/* A user's source may always take this long to compile. */
static const double least_seconds_to_compile = 5;

compile_limit limit_of(const throng_solver *solver, bool is_search)
{
    const throng_setting *time = &solver->common[OPTION_TIME];
    compile_limit limit = limit_by(solver->control.stop_requested);
    if (!is_search && limit.grace > 0) /* that request was for the search */
        limit.stop_requested = NULL;
    if (solver->control.stop_requested !=
        &solver->control.own_stop) /* the other parts have points to keep */
        limit.grace = SECONDS_OF_GRACE;
    if (is_search && time->present)
        limit.seconds = fmax(time->number, least_seconds_to_compile);
    limit.spent = solver->seconds_compiling;
    return limit;
}

/* Nothing can ask it to stop yet, so it waits only as long as any search would. */
static throng_status read_source(throng_solver *solver)
{
    compile_limit limit = {.seconds = least_seconds_to_compile};
    impose_limit(&limit);
    const throng_status status = learn_entries(solver->problem, &solver->sources);
    lift_limit(&limit);
    solver->seconds_compiling = limit.spent;
    return status;
}

static throng_status choose_method(throng_solver *solver, const char *algorithm)
{
    const throng_problem *problem = solver->problem;
    const registered *item = NULL;
    if (algorithm)
        TRY(find_registered(problem->context, THRONG_ALGORITHMS, algorithm, &item));
    TRY(read_source(solver));
    const char *kind = special_kind(problem) ? special_kind(problem) : problem->type.name;
    if (item && (!item->method.defers || throng_is_among(kind, item->method.kind)))
        solver->method = &item->method;
    else
        TRY(find_default_method(problem, &solver->method));
    return check_suits(solver->method, problem);
}

throng_status throng_solver_create(throng_problem *problem, const char *algorithm,
                                   throng_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!problem || !solver)
        return fail_null();
    throng_solver *created = calloc(1, sizeof *created);
    if (!created)
        return fail_memory();
    retain_problem(problem);
    created->problem = problem;
    init_control(&created->control, problem->context);
    const throng_status status = choose_method(created, algorithm);
    if (status != THRONG_OK) {
        throng_solver_free(created);
        return status;
    }
    const throng_method *method = created->method;
    set_common_defaults(created->common);
    for (int i = 0; i < method->option_count; i++)
        throng_parse_option(&method->options[i], method->options[i].default_value,
                            &created->own[i]);
    *solver = created;
    return THRONG_OK;
}

void throng_solver_free(throng_solver *solver)
{
    if (!solver)
        return;
    release_search(solver);
    for (int i = 0; i < solver->added_count; i++)
        throng_problem_free(solver->added[i].problem);
    free(solver->added);
    free(solver->starts);
    free((void *)solver->score.constraints);
    free_modes(solver->modes);
    release_checkpointer(&solver->checkpoints);
    free(solver->warnings);
    clear_memo(&solver->sources);
    free(solver->source_report);
    throng_problem_free(solver->problem);
    free(solver);
}

throng_status check_not_begun(const throng_solver *solver)
{
    if (has_begun(solver))
        return fail(THRONG_ERROR_ORDER, "settings cannot change once the search has begun");
    return THRONG_OK;
}

static throng_status locate_option(throng_solver *solver, const char *name,
                                   const throng_option **option, throng_setting **value)
{
    const throng_method *method = solver->method;
    const int own = throng_find_option(method->options, method->option_count, name);
    const int common = throng_find_option(common_options, COMMON_OPTION_COUNT, name);
    if (own >= 0 || common >= 0) {
        *option = own >= 0 ? &method->options[own] : &common_options[common];
        *value = own >= 0 ? &solver->own[own] : &solver->common[common];
        return THRONG_OK;
    }
    throng_set_error(THRONG_ERROR_INPUT, "%s has no option '%s'; known:", method->name, name);
    for (int i = 0; i < method->option_count + COMMON_OPTION_COUNT; i++)
        throng_set_error(THRONG_ERROR_INPUT, "%s%s %s", throng_last_error(), i ? "," : "",
                         i < method->option_count ? method->options[i].name
                                                  : common_options[i - method->option_count].name);
    return THRONG_ERROR_INPUT;
}

throng_status throng_solver_set(throng_solver *solver, const char *option, const char *value)
{
    if (!solver || !option || !value)
        return fail_null();
    TRY(check_not_begun(solver));
    const throng_option *described = NULL;
    throng_setting *stored = NULL;
    TRY(locate_option(solver, option, &described, &stored));
    const throng_problem *problem = solver->problem;
    if (problem->type.needs_f64 && stored == &solver->common[OPTION_PRECISION] &&
        throng_same_name(value, "f32"))
        return fail(THRONG_ERROR_INPUT, "%s is always scored in f64", problem->type.noun);
    TRY(throng_parse_option(described, value, stored));
    for (int i = 0; i < solver->method->option_count; i++)
        solver->has_chosen[i] |= stored == &solver->own[i];
    solver->has_chosen_device |= stored == &solver->common[OPTION_DEVICE];
    solver->is_of_batch |= stored == &solver->common[OPTION_FIRST_RUN];
    return THRONG_OK;
}

throng_status throng_solver_set_number(throng_solver *solver, const char *option, double value)
{
    return throng_solver_set(solver, option, throng_spell(value).text);
}

const char *throng_solver_get(throng_solver *solver, const char *option)
{
    const throng_option *described = NULL;
    throng_setting *stored = NULL;
    if (!solver || !option)
        return NULL;
    if (locate_option(solver, option, &described, &stored) != THRONG_OK)
        return throng_same_name(option, "algorithm") ? solver->method->name : NULL;
    return stored->present ? stored->text : NULL;
}

static throng_status check_start(const throng_problem *problem, const double *point)
{
    TRY(check_point(problem, point));
    return check_within(&problem->space, point);
}

throng_status throng_solver_set_starts(throng_solver *solver, const double *points, int count)
{
    enum { MOST_COORDINATES = 1 << 27 };
    if (!solver || !points)
        return fail_null();
    TRY(check_not_begun(solver));
    const throng_problem *problem = solver->problem;
    const int most =
        is_real(problem) || has_front(problem) ? MOST_COORDINATES / problem->space.dim : 1;
    if (count < 1 || count > most)
        return fail(THRONG_ERROR_INPUT, "this problem takes 1 to %d starts, not %d", most, count);
    for (int row = 0; row < count; row++)
        if (check_start(problem, points + (size_t)row * (size_t)problem->space.dim) != THRONG_OK)
            return count > 1
                       ? fail(THRONG_ERROR_INPUT, "start %d, %s", row + 1, throng_last_error())
                       : THRONG_ERROR_INPUT;
    const size_t bytes = (size_t)count * (size_t)problem->space.dim * sizeof *points;
    double *copy = malloc(bytes);
    if (!copy)
        return fail_memory();
    free(solver->starts);
    solver->starts = memcpy(copy, points, bytes);
    solver->start_count = count;
    return THRONG_OK;
}

throng_status throng_solver_set_start(throng_solver *solver, const double *point)
{
    return solver && point ? throng_solver_set_starts(solver, point, 1) : fail_null();
}

throng_status throng_solver_set_progress(throng_solver *solver, throng_progress_callback callback,
                                         void *user, double interval)
{
    if (!solver)
        return fail_null();
    if (!(interval >= 0))
        return fail(THRONG_ERROR_INPUT, "the progress interval must be 0 or more seconds");
    solver->watcher = callback;
    solver->watcher_user = user;
    solver->watch_interval = interval;
    return THRONG_OK;
}

const char *throng_solver_warnings(const throng_solver *solver)
{
    return solver ? solver->warnings : NULL;
}

const char *throng_solver_source_report(const throng_solver *solver)
{
    return solver ? solver->source_report : NULL;
}
