#include "identity.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../checkpoint/lines.h"
#include "../form.h"
#include "../hash.h"
#include "solver.h"

#define SPREAD_HEADING "spread: "
#define OBJECTIVE_NAME "the objective"

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_more(hash, text, strlen(text) + 1);
}

static uint64_t hash_doubles(uint64_t hash, const double *values, size_t count)
{
    return hash_more(hash, values, count * sizeof *values);
}

/* The file that a word of a command names, wherever it lies; or NULL. */
static const char *file_name_in(const char *word)
{
    return *word == '/' ? strrchr(word, '/') + 1 : NULL;
}

/* A family's source is left out, since a release may reword it. */
static uint64_t hash_objective(const throng_problem *problem)
{
    const throng_objective *objective = &problem->objective;
    uint64_t hash = EMPTY_HASH;
    if (objective->project && objective->project->is_on_disk)
        hash = objective->project->digest;
    else if (form_of(objective)->is_compiled)
        hash = hash_text(hash, strcmp(objective->entry, "objective") == 0 ? objective->source.text
                                                                          : objective->entry);
    for (char **word = problem->words; form_of(objective)->is_external && *word; word++)
        hash = hash_text(hash, file_name_in(*word) ? file_name_in(*word) : *word);
    for (int i = 0; i < objective->data_count; i++) {
        const throng_data_array *array = &objective->data[i];
        hash = hash_doubles(hash_text(hash, array->name), array->values,
                            (size_t)array->rows * (size_t)array->columns);
    }
    return hash;
}

static uint64_t hash_variables(const throng_problem *problem)
{
    const size_t dim = (size_t)problem->space.dim;
    uint64_t hash = hash_doubles(hash_doubles(EMPTY_HASH, problem->space.lower, dim),
                                 problem->space.upper, dim);
    for (int d = 0; d < problem->space.dim; d++)
        hash = hash_more(hash, &(unsigned char){throng_problem_variable_flags(problem, d)}, 1);
    return hash;
}

static uint64_t hash_constraints(const job_plan *plan)
{
    const throng_objective *objective = plan->job.objective;
    uint64_t hash = hash_bytes(&objective->inequalities, sizeof objective->inequalities);
    hash = hash_more(hash, &objective->constraints, sizeof objective->constraints);
    return hash_text(hash, plan->formulas ? plan->formulas : "");
}

static void put_option(FILE *out, const throng_option *option, const throng_setting *value)
{
    const bool is_real = value->present && option->type == THRONG_OPTION_REAL;
    const throng_spelling number = throng_spell(value->number);
    fprintf(out, "%s: %s\n", option->name,
            is_real          ? number.text
            : value->present ? value->text
                             : "none");
}

static void put_problem(FILE *out, const throng_solver *solver)
{
    const throng_problem *problem = solver->problem;
    fprintf(out, "kind of problem: %s\ndimension: %d\ndirection: %s\n",
            throng_problem_kind(problem), problem->space.dim,
            sign_of(problem, 0) < 0 ? "maximize" : "minimize");
    for (int m = 1; m < count_objectives(problem); m++)
        fprintf(out, "objective %d: %s\n", m + 1,
                sign_of(problem, m) < 0 ? "maximize" : "minimize");
    put_digest(out, OBJECTIVE_NAME, hash_objective(problem));
    for (char **word = problem->words; form_of(&problem->objective)->is_external && *word; word++) {
        const char *name = file_name_in(*word);
        if (name) {
            fprintf(out, "the objective's file '%.*s", (int)strcspn(name, ":\n"), name);
            put_digest(out, "'", hash_file(*word));
        }
    }
    put_digest(out, "a variable's range or kind", hash_variables(problem));
    put_digest(out, "a constraint", hash_constraints(&solver->plan));
    put_digest(out, "a start",
               hash_doubles(EMPTY_HASH, solver->starts,
                            (size_t)solver->start_count * (size_t)problem->space.dim));
    put_digest(out, "a milestone",
               hash_doubles(EMPTY_HASH, problem->milestones, (size_t)problem->milestone_count));
}

static void put_options(FILE *out, const throng_solver *solver)
{
    static const int fixed[] = {OPTION_SEED,   OPTION_RUNS,         OPTION_FIRST_RUN,
                                OPTION_TARGET, OPTION_TARGET_ERROR, OPTION_SCHEDULE,
                                OPTION_TRACE};
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++)
        put_option(out, &common_options[fixed[i]], &solver->common[fixed[i]]);
    if (has_front(solver->problem))
        fprintf(out, "front_size: %d\n", front_size_of(solver));
    for (int i = 0; i < solver->method->option_count; i++)
        put_option(out, &solver->method->options[i], &solver->own[i]);
}

static void put_search(FILE *out, const throng_solver *solver)
{
    const job_plan *plan = &solver->plan;
    const throng_method *method = &plan->method;
    put_problem(out, solver);
    fprintf(out, "algorithm: %s\nback end: %s\nevaluated by: %s\n", method->name,
            solver->backend->name, solver->placement.host_evaluates ? "the host" : "the back end");
    fprintf(out, "precision: %s\npopulation: %d\nlocal_evals: %d\nequality_tolerance: %s\n",
            plan->job.f32 ? "f32" : "f64", plan->shape.population, plan->rules.rounds - 1,
            plan->job.host_judges ? "relative" : throng_spell(plan->rules.equality_tolerance).text);
    fprintf(out, "local: %s\n",
            plan->rules.descends     ? "lbfgs"
            : plan->rules.rounds > 1 ? "pattern"
                                     : "none");
    put_options(out, solver);
}

static char *describe(const throng_solver *solver, void (*put)(FILE *, const throng_solver *))
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    put(text.stream, solver);
    return throng_close_text(&text);
}

char *describe_search(const throng_solver *solver)
{
    return describe(solver, put_search);
}

char *describe_spread_search(const throng_solver *solver, int islands)
{
    throng_text text;
    if (!throng_open_text(&text))
        return NULL;
    fprintf(text.stream, SPREAD_HEADING "%s\n", solver->common[OPTION_SPREAD].text);
    if (islands > 0)
        fprintf(text.stream, "ranks: %d\nmigration: %s\n", islands,
                solver->common[OPTION_MIGRATION].text);
    put_problem(text.stream, solver);
    fprintf(text.stream, "algorithm: %s\nback end: %s\n", solver->method->name,
            solver->backend->name);
    put_options(text.stream, solver);
    return throng_close_text(&text);
}

char *describe_problem(const throng_solver *solver)
{
    return describe(solver, put_problem);
}

throng_status check_same_problem(const throng_solver *solver, const char *of_rank_0)
{
    char *own = describe_problem(solver);
    if (!own)
        return fail_memory();
    const char *line = first_missing(own, of_rank_0);
    const throng_status status =
        *line ? fail(THRONG_ERROR_INPUT, "the problem differs from rank 0's: %.*s",
                     (int)strcspn(line, ":"), line)
              : THRONG_OK;
    free(own);
    return status;
}

static bool has_objective_of(const char *lines, const throng_problem *problem)
{
    const char *digest = find_value(lines, OBJECTIVE_NAME);
    return digest && *digest && strtoull(digest + 1, NULL, 16) == hash_objective(problem);
}

void adopt_problem(throng_solver *solver, const char *lines)
{
    throng_problem *own = solver->problem;
    if (!own->earlier || !has_objective_of(lines, own->earlier) || has_objective_of(lines, own))
        return;
    retain_problem(solver->problem = own->earlier);
    throng_problem_free(own);
}

static void put_defaults(FILE *out, const throng_solver *solver)
{
    const throng_method *method = solver->method;
    for (int i = 0; i < method->option_count; i++) {
        throng_setting usual = {0};
        throng_parse_option(&method->options[i], method->options[i].default_value, &usual);
        put_option(out, &method->options[i], &usual);
    }
}

throng_status check_same_search(const throng_solver *solver, const char *stored)
{
    const char *path = solver->checkpoints.path;
    const char *now = solver->checkpoints.identity;
    const bool was_spread = throng_has_prefix(stored, SPREAD_HEADING);
    if (was_spread != throng_has_prefix(now, SPREAD_HEADING))
        return fail(
            THRONG_ERROR_INPUT, "the checkpoint '%s' is of a search %s", path,
            was_spread
                ? "that was divided among MPI ranks: resume it with throng-mpi"
                : "that was not divided into runs or islands: resume it with throng, without MPI");
    char *defaults = describe(solver, put_defaults);
    const throng_status status =
        defaults ? check_same_settings(path, now, stored, defaults) : fail_memory();
    free(defaults);
    return status;
}
