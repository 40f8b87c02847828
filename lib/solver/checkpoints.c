#include "checkpoints.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/bookkeeping.h>
#include <throng/detail/sizes.h>
#include <throng/support/clock.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../checkpoint/lines.h"
#include "../checkpoint/state.h"
#include "identity.h"
#include "solver.h"

static const section_id progress_section = {"progress", 1};
static const section_id runs_section = {"runs", 1};
_Static_assert(sizeof(throng_run) == 176, "a change needs a new version of its section");

static void forget_found(checkpointer *own)
{
    close_checkpoint(&own->file);
    free(own->found);
    own->found = NULL;
}

void release_checkpointer(checkpointer *own)
{
    forget_found(own);
    free(own->path);
    free(own->journal);
    free(own->identity);
    *own = (checkpointer){0};
}

/* ---- Writing ---- */

static throng_status write_runs(throng_solver *solver, checkpoint_writer *writer)
{
    const throng_job *job = &solver->plan.job;
    TRY(read_coordinates(solver));
    write_section(writer, runs_section, solver->runs, (size_t)job->runs * sizeof *solver->runs);
    save_archive(writer, job, &solver->archive);
    save_host_round(writer, solver);
    save_fronts(writer, &solver->fronts);
    return save_state(writer, job, solver->stepper, solver->session);
}

void begin_checkpoint(const throng_solver *solver, int64_t evaluations, checkpoint_writer *writer)
{
    const job_plan *plan = &solver->plan;
    const throng_setting *time = &solver->common[OPTION_TIME];
    begin_writing(solver->checkpoints.path, writer);
    write_text_section(writer, progress_section,
                       throng_format("back end: %s\nplanned budget: %" PRId64 "\nbudget: %" PRId64
                                     "\nstagnation: %" PRId64 "\ntime limit: %.17g\nseconds: %.17g"
                                     "\nevaluations: %" PRId64 "\nprogram constraints: %d\n"
                                     "ends when confirmed: %d\n",
                                     solver->backend->name, plan->shape.budget, plan->rules.budget,
                                     plan->rules.stagnation, time->present ? time->number : 0,
                                     throng_control_seconds(&solver->control), evaluations,
                                     report_of(solver->host_round.evaluator).constraints,
                                     plan->shape.ends_when_confirmed));
    write_text_section(writer, SETTINGS_SECTION, strdup(solver->checkpoints.identity));
}

void note_writing(checkpointer *own, double began)
{
    const double ended = throng_seconds();
    own->seconds += ended - began;
    own->affordable = ended + WAIT_PER_WRITING * (ended - began);
    own->due = ended + checkpoint_wait(own->interval, ended - began);
}

throng_status write_checkpoint(throng_solver *solver)
{
    const double began = throng_seconds();
    int64_t evaluations = 0;
    for (int i = 0; i < solver->plan.job.runs; i++)
        evaluations += solver->runs[i].evaluations;
    checkpoint_writer writer;
    begin_checkpoint(solver, evaluations, &writer);
    const throng_status status =
        end_writing(&writer, evaluations > 0 ? write_runs(solver, &writer) : THRONG_OK);
    note_writing(&solver->checkpoints, began);
    return status;
}

throng_status release_held_runs(throng_solver *solver)
{
    solver->checkpoints.is_final = true;
    solver->plan.rules.holds = false;
    solver->plan.grace = 0;
    for (throng_run *run = solver->runs; run < solver->runs + solver->plan.job.runs; run++)
        run->stop = run->stop == THRONG_RUN_HELD ? THRONG_RUN_ACTIVE : run->stop;
    return solver->stepper->restore(solver->session, NULL, NULL, NULL);
}

/* A generation that outlasts the grace would be cut by a stop, and leave no checkpoint then. */
bool is_checkpoint_due(throng_solver *solver)
{
    checkpointer *own = &solver->checkpoints;
    const double now = throng_seconds();
    const bool is_slow = own->interval == 0 && now - own->tended > solver->plan.grace;
    own->tended = now;
    return now >= (is_slow ? own->affordable : own->due);
}

throng_status tend_checkpoint(throng_solver *solver, bool is_ending)
{
    checkpointer *own = &solver->checkpoints;
    if (!own->path || own->is_final || own->is_directed || atomic_load(&solver->plan.was_cut) ||
        is_probing(&solver->host_round.probing))
        return THRONG_OK;
    bool any_goes_on = false;
    for (int i = 0; i < solver->plan.job.runs; i++)
        any_goes_on |= throng_goes_on(&solver->plan.rules, &solver->runs[i]);
    if (!is_checkpoint_due(solver) && any_goes_on && !is_ending)
        return THRONG_OK;
    TRY(write_checkpoint(solver));
    return any_goes_on ? THRONG_OK : release_held_runs(solver);
}

/* ---- Taking one up ---- */

static throng_status read_progress(checkpointer *own)
{
    const char *text = NULL;
    TRY(read_text_section(&own->file, progress_section, &text));
    saved_progress *saved = own->found = calloc(1, sizeof *saved);
    if (!saved)
        return fail_memory();
    const char *backend = find_value(text, "back end");
    if (!backend || !read_integer(text, "planned budget", 1, &saved->planned_budget) ||
        !read_integer(text, "budget", 1, &saved->budget) ||
        !read_integer(text, "stagnation", 1, &saved->stagnation) ||
        !read_real(text, "time limit", common_options[OPTION_TIME].maximum, &saved->time_limit) ||
        !read_real(text, "seconds", DBL_MAX, &saved->seconds) ||
        !read_integer(text, "evaluations", 0, &saved->evaluations) ||
        !read_integer(text, "program constraints", -1, &saved->program_constraints) ||
        saved->program_constraints > THRONG_MAX_CONSTRAINTS + THRONG_MAX_OBJECTIVES)
        return fail_as_damaged(own->path);
    snprintf(saved->backend, sizeof saved->backend, "%.*s", line_length(backend), backend);
    read_integer(text, "ends when confirmed", 0, &saved->ends_when_confirmed);
    saved->has_constants = read_saved_constants(&own->file, saved->constants);
    return THRONG_OK;
}

/* A limit that the checkpoint lacks stays as it is, to be judged when the search begins. */
static throng_status adopt_limits(throng_solver *solver, const saved_progress *saved)
{
    throng_setting *common = solver->common;
    if (saved->budget < INT64_MAX && integer_or(&common[OPTION_EVALS], 0) < saved->budget)
        common[OPTION_EVALS] = integer_option(saved->budget);
    if (saved->stagnation < INT64_MAX && !common[OPTION_STAGNATION].present)
        common[OPTION_STAGNATION] = integer_option(saved->stagnation);
    if (saved->time_limit > (common[OPTION_TIME].present ? common[OPTION_TIME].number : 0))
        TRY(throng_solver_set_number(solver, "time", saved->time_limit));
    return THRONG_OK;
}

/* So that a method's defaults can change between releases. What cannot be taken is refused later,
 * by name. */
static void adopt_options(throng_solver *solver, const char *settings)
{
    for (int i = 0; i < solver->method->option_count; i++) {
        const throng_option *option = &solver->method->options[i];
        const char *value = solver->has_chosen[i] ? NULL : find_value(settings, option->name);
        char text[THRONG_NAME_LIMIT];
        if (value && snprintf(text, sizeof text, "%.*s", line_length(value), value) > 0)
            throng_parse_option(option, text, &solver->own[i]);
    }
}

/* A search keeps the absolute tolerance that it began with, whatever the default is. */
static void adopt_tolerance(throng_solver *solver, const char *settings)
{
    double tolerance = 0;
    if (has_relative_equalities(solver) &&
        read_real(settings, "equality_tolerance", DBL_MAX, &tolerance))
        throng_solver_set_number(solver, "equality_tolerance", tolerance);
}

throng_status throng_solver_set_checkpoint(throng_solver *solver, const char *path, double interval)
{
    if (!solver || !path)
        return fail_null();
    TRY(check_not_begun(solver));
    if (!(interval >= 0))
        return fail(THRONG_ERROR_INPUT, "the checkpoint interval must be 0 or more seconds");
    checkpointer own = {strdup(path), throng_format("%s.journal", path), .interval = interval};
    checkpoint_file file = {0};
    throng_status status =
        own.path && own.journal ? open_checkpoint(own.path, &file) : fail_memory();
    own.file = file;
    const char *settings = NULL;
    if (own.file.mapping && (status = read_progress(&own)) == THRONG_OK &&
        (status = read_text_section(&own.file, SETTINGS_SECTION, &settings)) == THRONG_OK) {
        read_integer(settings, "population", 1, &own.found->population);
        adopt_problem(solver, settings);
        adopt_options(solver, settings);
        adopt_tolerance(solver, settings);
        status = adopt_limits(solver, own.found);
    }
    release_checkpointer(status == THRONG_OK ? &solver->checkpoints : &own);
    if (status == THRONG_OK)
        solver->checkpoints = own;
    return status;
}

static throng_status check_limits(const throng_solver *solver, const saved_progress *saved)
{
    const int64_t budget = solver->plan.rules.budget;
    const throng_setting *time = &solver->common[OPTION_TIME];
    if (budget < saved->budget && saved->budget == INT64_MAX)
        return fail(THRONG_ERROR_INPUT, "the checkpoint's search has a time limit alone: give it "
                                        "more time, not a number of evaluations");
    if (budget < saved->budget)
        return fail(THRONG_ERROR_INPUT,
                    "a budget counts from the search's beginning, and can only grow: the "
                    "checkpoint's is %" PRId64 " evaluations",
                    saved->budget);
    if (time->present && time->number < saved->time_limit)
        return fail(THRONG_ERROR_INPUT,
                    "a time limit counts from the search's beginning, and can only grow: the "
                    "checkpoint's is %s s",
                    throng_spell(saved->time_limit).text);
    return THRONG_OK;
}

throng_status check_against_checkpoint(throng_solver *solver, char *identity)
{
    checkpointer *own = &solver->checkpoints;
    free(own->identity);
    if (!(own->identity = identity))
        return fail_memory();
    if (solver->added_count > 0)
        return fail(THRONG_ERROR_INPUT, "a solver of several problems has no checkpoints");
    if (!solver->backend->copy_state || !solver->backend->restore)
        return fail(THRONG_ERROR_INPUT, "the back end '%s' has no checkpoints",
                    solver->backend->name);
    if (!own->found)
        return THRONG_OK;
    const char *stored = NULL;
    TRY(read_text_section(&own->file, SETTINGS_SECTION, &stored));
    TRY(check_same_search(solver, stored));
    return check_limits(solver, own->found);
}

void suit_pool_to_checkpoint(const throng_solver *solver, pool_settings *settings)
{
    const saved_progress *found = solver->checkpoints.found;
    settings->journal = solver->checkpoints.journal;
    settings->done = found ? found->evaluations : -1;
    if (found && settings->constraints < 0)
        settings->constraints = (int)found->program_constraints;
}

static bool is_sound_record(const throng_job *job, const throng_run *run)
{
    const int64_t budget = job->rules->budget;
    return run->evaluations >= 0 && run->evaluations < budget && run->charged >= 0 &&
           run->charged < budget - run->evaluations && run->best_evaluation >= 0 &&
           run->best_evaluation <= run->evaluations && run->invalid >= 0 &&
           run->invalid <= run->evaluations && run->age >= 0 && run->age <= run->generation &&
           run->generation <= run->evaluations && run->wanted > 0 &&
           run->wanted <= largest_batch_size(job) && run->best_candidate >= 0 &&
           run->best_candidate < largest_batch_size(job) && run->round >= 0 &&
           run->round < job->rules->rounds;
}

static throng_status load_records(throng_solver *solver)
{
    const checkpoint_file *file = &solver->checkpoints.file;
    const throng_job *job = &solver->plan.job;
    TRY(copy_rows(file, runs_section, (size_t)job->runs, sizeof(throng_run), solver->runs));
    const bool is_split = strcmp(solver->placement.schedule, "split") == 0;
    for (int i = 0; i < job->runs; i++) {
        throng_run *run = &solver->runs[i];
        if (!is_sound_record(job, run) || (run->round > 0 && !is_split))
            return fail_as_damaged(file->path);
        const bool has_more = job->rules->budget > solver->checkpoints.found->budget;
        if (run->stop == THRONG_RUN_HELD || (run->stop == THRONG_RUN_CONFIRMED && has_more))
            run->stop = THRONG_RUN_ACTIVE;
        throng_size_batch(job->rules, run, run->wanted);
    }
    return THRONG_OK;
}

static throng_status restore_progress(throng_solver *solver)
{
    const checkpoint_file *file = &solver->checkpoints.file;
    run_archive *archive = &solver->archive;
    TRY(load_records(solver));
    TRY(load_archive(file, &solver->plan.job, archive));
    TRY(load_host_round(file, solver));
    TRY(load_fronts(file, solver));
    const void *state = NULL;
    char *copy = NULL;
    throng_status status = load_state(file, &solver->plan.job, &state, &copy);
    if (status == THRONG_OK)
        status = solver->stepper->restore(solver->session, state, archive->best_points,
                                          archive->traces.slots);
    free(copy);
    return status;
}

throng_status take_up_checkpoint(throng_solver *solver)
{
    checkpointer *own = &solver->checkpoints;
    if (!own->path)
        return THRONG_OK;
    if (own->found && own->found->evaluations > 0)
        TRY(restore_progress(solver));
    solver->control.began = throng_seconds() - (own->found ? own->found->seconds : 0);
    own->is_final = false;
    TRY(tend_checkpoint(solver, true)); /* a path that cannot be written shows now */
    forget_found(own);
    return THRONG_OK;
}
