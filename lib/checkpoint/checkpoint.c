#include "checkpoint.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/sizes.h>
#include <throng/detail/tally.h>

#include "../clock.h"
#include "../error.h"
#include "../solver/solver.h"
#include "../text.h"
#include "identity.h"

_Static_assert(sizeof(checkpoint_head) == 136 && sizeof(throng_run) == 176 &&
                   sizeof(throng_trace_slot) == 16 && sizeof(clock_reading) == 16,
               "checkpoints hold these: a change needs a new format version, and a migration");

/* By default a checkpoint waits a minute, and at least so many times what the last one took. */
static const double usual_interval = 60;
static const double usual_wait_per_writing = 100;

void release_checkpointer(checkpointer *own)
{
    end_reading(&own->reader);
    free(own->path);
    free(own->journal);
    free(own->identity);
    *own = (checkpointer){0};
}

/* ---- Writing ---- */

static throng_status write_state(const throng_solver *solver, checkpoint_writer *writer)
{
    enum { PIECE = 1 << 22 };
    const size_t size = (size_t)solver->plan.job.runs * solver->plan.job.state_bytes;
    char *piece = malloc(PIECE);
    throng_status status = piece ? THRONG_OK : fail_memory();
    for (size_t at = 0; status == THRONG_OK && !writer->failure && at < size; at += PIECE) {
        const size_t bytes = size - at < PIECE ? size - at : PIECE;
        if ((status = solver->backend->copy_state(solver->session, at, bytes, piece)) == THRONG_OK)
            write_part(writer, piece, bytes);
    }
    free(piece);
    return status;
}

static throng_status write_progress(throng_solver *solver, checkpoint_writer *writer)
{
    const throng_job *job = &solver->plan.job;
    result_store *out = &solver->readout;
    const size_t runs = (size_t)job->runs;
    const size_t slots = runs * (size_t)job->rules->trace_length;
    TRY(read_coordinates(solver));
    write_part(writer, solver->runs, runs * sizeof *solver->runs);
    write_part(writer, out->best_outcomes, runs * sizeof *out->best_outcomes);
    write_part(writer, out->best_points, runs * (size_t)job->dim * sizeof *out->best_points);
    write_part(writer, out->traces.slots, slots * sizeof *out->traces.slots);
    write_part(writer, out->traces.readings, slots * sizeof *out->traces.readings);
    return write_state(solver, writer);
}

void begin_checkpoint(const throng_solver *solver, int64_t evaluations, checkpoint_writer *writer)
{
    const checkpointer *own = &solver->checkpoints;
    const job_plan *plan = &solver->plan;
    checkpoint_head head = {
        .planned_budget = plan->shape.budget,
        .budget = plan->rules.budget,
        .stagnation = plan->rules.stagnation,
        .time_limit = solver->common[OPTION_TIME].present ? solver->common[OPTION_TIME].number : 0,
        .seconds = clock_seconds() - solver->began,
        .evaluations = evaluations,
        .trace_length = plan->rules.trace_length,
        .program_constraints = report_of(solver->handout.evaluator).constraints,
        .identity_bytes = (int64_t)strlen(own->identity) + 1};
    snprintf(head.backend, sizeof head.backend, "%s", solver->backend->name);
    begin_writing(own->path, writer);
    write_part(writer, &head, sizeof head);
    write_part(writer, own->identity, (size_t)head.identity_bytes);
}

void note_writing(checkpointer *own, double began)
{
    const double ended = clock_seconds();
    own->seconds += ended - began;
    own->affordable = ended + usual_wait_per_writing * (ended - began);
    own->due =
        own->interval > 0 ? ended + own->interval : fmax(ended + usual_interval, own->affordable);
}

throng_status write_checkpoint(throng_solver *solver)
{
    const double began = clock_seconds();
    int64_t evaluations = 0;
    for (int i = 0; i < solver->plan.job.runs; i++)
        evaluations += solver->runs[i].evaluations;
    checkpoint_writer writer;
    begin_checkpoint(solver, evaluations, &writer);
    const throng_status status =
        end_writing(&writer, evaluations > 0 ? write_progress(solver, &writer) : THRONG_OK);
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
    return solver->backend->restore(solver->session, NULL, NULL, NULL);
}

/* A generation that outlasts the grace would be cut by a stop, and leave no checkpoint then. */
bool is_checkpoint_due(throng_solver *solver)
{
    checkpointer *own = &solver->checkpoints;
    const double now = clock_seconds();
    const bool is_slow = own->interval == 0 && now - own->tended > solver->plan.grace;
    own->tended = now;
    return now >= (is_slow ? own->affordable : own->due);
}

throng_status tend_checkpoint(throng_solver *solver, bool is_ending)
{
    checkpointer *own = &solver->checkpoints;
    if (!own->path || own->is_final || own->is_directed || atomic_load(&solver->plan.was_cut))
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

static bool is_sound_head(const checkpoint_head *head)
{
    return head && memchr(head->backend, '\0', sizeof head->backend) && head->planned_budget > 0 &&
           head->budget > 0 && head->stagnation > 0 && head->time_limit >= 0 &&
           head->time_limit <= common_options[OPTION_TIME].maximum && head->seconds >= 0 &&
           head->seconds < INFINITY && head->evaluations >= 0 && head->trace_length >= 0 &&
           head->program_constraints >= -1 && head->program_constraints <= THRONG_MAX_CONSTRAINTS &&
           head->identity_bytes > 0;
}

/* A limit that the checkpoint lacks stays as it is, to be judged when the search begins. */
static throng_status adopt_limits(throng_solver *solver, const checkpoint_head *head)
{
    option_value *common = solver->common;
    if (head->budget < INT64_MAX && integer_or(&common[OPTION_EVALS], 0) < head->budget)
        common[OPTION_EVALS] = integer_option(head->budget);
    if (head->stagnation < INT64_MAX && !common[OPTION_STAGNATION].present)
        common[OPTION_STAGNATION] = integer_option(head->stagnation);
    if (head->time_limit > (common[OPTION_TIME].present ? common[OPTION_TIME].number : 0))
        TRY(throng_solver_set_number(solver, "time", head->time_limit));
    return THRONG_OK;
}

throng_status throng_solver_set_checkpoint(throng_solver *solver, const char *path, double interval)
{
    if (!solver || !path)
        return fail_null();
    TRY(check_not_begun(solver));
    if (!(interval >= 0))
        return fail(THRONG_ERROR_INPUT, "the checkpoint interval must be 0 or more seconds");
    checkpointer own = {strdup(path), format_text("%s.journal", path), .interval = interval};
    throng_status status =
        own.path && own.journal ? begin_reading(path, &own.reader) : fail_memory();
    if (own.reader.mapping) {
        own.found = read_part(&own.reader, 1, sizeof *own.found);
        status = is_sound_head(own.found) ? adopt_limits(solver, own.found) : fail_as_damaged(path);
    }
    release_checkpointer(status == THRONG_OK ? &solver->checkpoints : &own);
    if (status == THRONG_OK)
        solver->checkpoints = own;
    return status;
}

static throng_status check_limits(const throng_solver *solver, const checkpoint_head *head)
{
    const int64_t budget = solver->plan.rules.budget;
    const option_value *time = &solver->common[OPTION_TIME];
    if (budget < head->budget && head->budget == INT64_MAX)
        return fail(THRONG_ERROR_INPUT, "the checkpoint's search has a time limit alone: give it "
                                        "more time, not a number of evaluations");
    if (budget < head->budget)
        return fail(THRONG_ERROR_INPUT,
                    "a budget counts from the search's beginning, and can only grow: the "
                    "checkpoint's is %" PRId64 " evaluations",
                    head->budget);
    if (time->present && time->number < head->time_limit)
        return fail(THRONG_ERROR_INPUT,
                    "a time limit counts from the search's beginning, and can only grow: the "
                    "checkpoint's is %s s",
                    spell_number(head->time_limit).text);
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
    own->reader.next = (const char *)(own->found + 1);
    const char *stored = read_part(&own->reader, (size_t)own->found->identity_bytes, 1);
    if (!stored || stored[own->found->identity_bytes - 1])
        return fail_as_damaged(own->path);
    TRY(check_same_search(own->path, stored, own->identity));
    return check_limits(solver, own->found);
}

void suit_pool_to_checkpoint(const throng_solver *solver, pool_settings *settings)
{
    const checkpoint_head *found = solver->checkpoints.found;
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
           run->wanted <= job->population && run->best_candidate >= 0 &&
           run->best_candidate < job->population && run->round >= 0 &&
           run->round < job->rules->rounds;
}

static bool are_sound_traces(const throng_trace_slot *slots, const clock_reading *readings,
                             size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slots[i].evaluation < 0 || readings[i].evaluations < 0)
            return false;
    return true;
}

/* A larger budget has a longer trace. */
static void copy_traces(const throng_job *job, void *to, const void *from, size_t length)
{
    const size_t size = sizeof(throng_trace_slot);
    for (size_t run = 0; run < (size_t)job->runs; run++)
        memcpy((char *)to + run * (size_t)job->rules->trace_length * size,
               (const char *)from + run * length * size, length * size);
}

static throng_status restore_progress(throng_solver *solver)
{
    checkpointer *own = &solver->checkpoints;
    const throng_job *job = &solver->plan.job;
    const size_t runs = (size_t)job->runs;
    const size_t length = (size_t)own->found->trace_length;
    if (length > (size_t)job->rules->trace_length)
        return fail_as_damaged(own->path);
    const throng_run *records = read_part(&own->reader, runs, sizeof *records);
    const point_outcome *outcomes = read_part(&own->reader, runs, sizeof *outcomes);
    const double *points = read_part(&own->reader, runs * (size_t)job->dim, sizeof *points);
    const void *slots = read_part(&own->reader, runs * length, sizeof(throng_trace_slot));
    const void *readings = read_part(&own->reader, runs * length, sizeof(clock_reading));
    const char *state = read_part(&own->reader, runs, job->state_bytes);
    const bool hands_out = strcmp(solver->placement.schedule, "split") == 0;
    bool is_sound = records && outcomes && points && slots && readings && state &&
                    are_sound_traces(slots, readings, runs * length);
    for (size_t i = 0; is_sound && i < runs; i++)
        is_sound = is_sound_record(job, &records[i]) && (records[i].round == 0 || hands_out);
    if (!is_sound)
        return fail_as_damaged(own->path);

    result_store *out = &solver->readout;
    for (size_t i = 0; i < runs; i++) {
        throng_run *run = &solver->runs[i];
        *run = records[i];
        run->stop = run->stop == THRONG_RUN_HELD ? THRONG_RUN_ACTIVE : run->stop;
        throng_allow(job->rules, run, run->wanted);
        out->best_outcomes[i] = outcomes[i];
    }
    copy_traces(job, out->traces.slots, slots, length);
    copy_traces(job, out->traces.readings, readings, length);
    return solver->backend->restore(solver->session, state, points, out->traces.slots);
}

throng_status take_up_checkpoint(throng_solver *solver)
{
    checkpointer *own = &solver->checkpoints;
    if (!own->path)
        return THRONG_OK;
    if (own->found && own->found->evaluations > 0)
        TRY(restore_progress(solver));
    solver->began = clock_seconds() - (own->found ? own->found->seconds : 0);
    own->is_final = false;
    TRY(tend_checkpoint(solver, true)); /* a path that cannot be written shows now */
    own->found = NULL;
    end_reading(&own->reader);
    return THRONG_OK;
}
