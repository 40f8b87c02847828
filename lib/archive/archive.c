#include "archive.h"

#include <stdlib.h>
#include <string.h>

#include <throng/detail/constraints.h>
#include <throng/support/error.h>

double archive_bytes(const throng_job *job)
{
    const double step = sizeof(clock_reading) + sizeof(throng_trace_slot) + 3 * sizeof(double);
    return job->runs * (sizeof(best_evaluation) + (double)job->dim * sizeof(double) +
                        job->rules->trace_length * step);
}

throng_status open_archive(const throng_job *job, run_archive *archive)
{
    const size_t runs = (size_t)job->runs;
    const size_t steps = runs * (size_t)job->rules->trace_length + 1;
    trace_store *traces = &archive->traces;
    if (!(archive->best_points = calloc(runs * (size_t)job->dim, sizeof *archive->best_points)) ||
        !(archive->best_evaluations = calloc(runs, sizeof *archive->best_evaluations)) ||
        !(traces->readings = calloc(steps, sizeof *traces->readings)) ||
        !(traces->slots = calloc(steps, sizeof *traces->slots)) ||
        !(traces->evaluations = calloc(steps, sizeof *traces->evaluations)) ||
        !(traces->values = calloc(steps, sizeof *traces->values)) ||
        !(traces->seconds = calloc(steps, sizeof *traces->seconds)))
        return fail_memory();
    return THRONG_OK;
}

void release_archive(run_archive *archive)
{
    free(archive->best_points);
    free(archive->best_evaluations);
    free(archive->traces.readings);
    free(archive->traces.slots);
    free(archive->traces.evaluations);
    free(archive->traces.values);
    free(archive->traces.seconds);
    *archive = (run_archive){0};
}

void keep_evaluation(run_archive *archive, int run, const throng_evaluation *best)
{
    archive->best_evaluations[run] = (best_evaluation){best->value, best->violation};
}

bool is_infeasible(const throng_job *job, const throng_run *run)
{
    return job->rules->is_constrained && run->best_cost >= THRONG_INFEASIBLE_COST &&
           run->best_cost < INFINITY;
}

void present_archive(const throng_job *job, const throng_run *runs, int index, run_archive *archive,
                     throng_result *result)
{
    const double cost = runs[index].best_cost;
    best_evaluation best = {NAN, NAN};
    if (is_infeasible(job, &runs[index])) {
        best = archive->best_evaluations[index];
        best.violation = best.violation > 0 ? best.violation : throng_violation_of(cost);
    } else if (cost < INFINITY) {
        best = (best_evaluation){job->rules->sign * cost, 0};
    }
    result->best_point =
        cost < INFINITY ? archive->best_points + (size_t)index * (size_t)job->dim : NULL;
    result->best_value = result->search_value = best.value;
    result->violation = best.violation;
    result->feasible = best.violation == 0;
    present_trace(job, runs, index, &archive->traces, result);
}

/* ---- Checkpoints ---- */

static const section_id points_section = {"best points", 1};
static const section_id evaluations_section = {"best evaluations", 1};
static const section_id trace_section = {"trace", 1};
static const section_id times_section = {"trace times", 1};

enum { STEP_BYTES = 16 }; /* of both kinds of trace, which begin with a count */
_Static_assert(sizeof(best_evaluation) == 16 && sizeof(throng_trace_slot) == STEP_BYTES &&
                   sizeof(clock_reading) == STEP_BYTES,
               "a change needs a new version of their sections, and a migration");

void save_archive(checkpoint_writer *writer, const throng_job *job, const run_archive *archive)
{
    const size_t runs = (size_t)job->runs;
    const size_t steps = runs * (size_t)job->rules->trace_length;
    write_section(writer, points_section, archive->best_points,
                  runs * (size_t)job->dim * sizeof(double));
    write_section(writer, evaluations_section, archive->best_evaluations,
                  runs * sizeof(best_evaluation));
    write_section(writer, trace_section, archive->traces.slots, steps * STEP_BYTES);
    write_section(writer, times_section, archive->traces.readings, steps * STEP_BYTES);
}

/* A larger budget has a longer trace. */
static throng_status load_trace(const checkpoint_file *file, section_id id, const throng_job *job,
                                void *trace)
{
    section found;
    TRY(read_section(file, id, &found));
    const size_t runs = (size_t)job->runs;
    const size_t saved = found.size / runs;
    const size_t room = (size_t)job->rules->trace_length * STEP_BYTES;
    if (found.size % (runs * STEP_BYTES) != 0 || saved > room)
        return fail_as_damaged(file->path);
    for (size_t at = 0; at < found.size; at += STEP_BYTES)
        if (*(const int64_t *)(found.bytes + at) < 0)
            return fail_as_damaged(file->path);
    for (size_t run = 0; run < runs; run++)
        memcpy((char *)trace + run * room, found.bytes + run * saved, saved);
    return THRONG_OK;
}

throng_status load_archive(const checkpoint_file *file, const throng_job *job, run_archive *archive)
{
    const size_t runs = (size_t)job->runs;
    TRY(copy_rows(file, points_section, runs, (size_t)job->dim * sizeof(double),
                  archive->best_points));
    TRY(copy_rows(file, evaluations_section, runs, sizeof(best_evaluation),
                  archive->best_evaluations));
    TRY(load_trace(file, trace_section, job, archive->traces.slots));
    return load_trace(file, times_section, job, archive->traces.readings);
}
