/* Lays out a method's state, gives it its first content, and checks its stages against it. */

#include <throng/detail/sizes.h>
#include <throng/kernel/algebra.h>
#include <throng/support/error.h>

#include "../cpu/host_method.h"
#include "../memory.h"
#include "solver.h"

static void add_array(throng_job *job, int array, size_t bytes)
{
    job->state_offsets[array] = job->state_bytes;
    job->state_bytes += round_up(bytes, STATE_ALIGNMENT);
}

static void place_arrays(throng_job *job, const throng_shape *shape)
{
    for (int array = 0; array < job->method->state_count; array++)
        add_array(job, array, job->method->state_bytes(shape, array));
    if (job->method->ask)
        add_array(job, ASKED_ROWS, (size_t)job->population * (size_t)job->dim * sizeof(double));
    if (job->rules->rounds > 1) {
        const size_t row_bytes = (size_t)job->dim * shape->real_size;
        add_array(job, THRONG_LOCAL_POINTS, (size_t)job->population * row_bytes);
        add_array(job, THRONG_LOCAL_STEPS,
                  (size_t)job->population *
                      (job->rules->descends ? THRONG_LBFGS_STEP_BYTES(job->dim) : row_bytes));
        add_array(job, THRONG_LOCAL_POLLS, (size_t)job->population * THRONG_POLL_BYTES);
    }
    if (job->with_gradient)
        add_array(job, THRONG_GRADIENTS,
                  (size_t)job->population * (size_t)job->dim * sizeof(double));
}

static bool array_holds(const throng_job *job, const throng_shape *shape, int array, int count,
                        size_t size)
{
    return array >= 0 && array < job->method->state_count &&
           job->method->state_bytes(shape, array) >= (size_t)count * size;
}

static bool stage_is_sound(const throng_job *job, const throng_shape *shape,
                           const throng_stage *stage)
{
    const bool ranks = stage->kind == THRONG_STAGE_RANK;
    if (stage->kind == THRONG_STAGE_CENSUS)
        return !stage->output &&
               array_holds(job, shape, stage->input, stage->count, sizeof(int32_t));
    if (stage->kind == THRONG_STAGE_ALGEBRA)
        return stage->count > 0 && stage->count <= THRONG_MOST_REQUESTS && !stage->output &&
               array_holds(job, shape, stage->input, stage->count, sizeof(throng_algebra));
    if (stage->kind == THRONG_STAGE_GROUP)
        return stage->count > 0 && !stage->input && !stage->output && !stage->tuned &&
               stage->threads > 0 && stage->threads <= 1024 && stage->threads % 32 == 0;
    if (stage->kind == THRONG_STAGE_CHARGE)
        return stage->count > 0 && !stage->output &&
               array_holds(job, shape, stage->input, stage->count, sizeof(int32_t));
    if (stage->kind == THRONG_STAGE_WORK)
        return stage->count > 0 && !stage->input && !stage->output &&
               (!stage->tuned ||
                (job->method->gpu_kernel.text && stage->threads > 0 && stage->threads % 32 == 0));
    return (ranks ? stage->keep > 0 && stage->keep <= stage->count
                  : stage->kind == THRONG_STAGE_SCAN) &&
           stage->count > 0 && stage->input != stage->output &&
           array_holds(job, shape, stage->input, stage->count,
                       ranks ? sizeof(double) : sizeof(uint32_t)) &&
           array_holds(job, shape, stage->output, stage->count,
                       ranks ? sizeof(throng_ranked) : sizeof(uint32_t));
}

static throng_status plan_stages(throng_job *job, const throng_shape *shape)
{
    job->stage_count = job->method->stage_count;
    for (int i = 0; i < job->stage_count; i++) {
        throng_stage *stage = &job->stages[i];
        job->method->describe_stage(shape, i, stage);
        if (stage->kind == THRONG_STAGE_CENSUS) /* for the back ends: how many numbers it reads */
            stage->count = 1 + stage->has_restarts;
        if (!stage_is_sound(job, shape, stage))
            return fail(THRONG_ERROR_INPUT, "stage %d of %s does not fit its kind or its arrays", i,
                        job->method->name);
    }
    return THRONG_OK;
}

static throng_status fill_arrays(job_plan *plan)
{
    throng_job *job = &plan->job;
    const int last = job->method->filled_count - 1;
    if (last < 0)
        return THRONG_OK;
    job->first_state_bytes =
        job->state_offsets[last] + job->method->state_bytes(&plan->shape, last);
    TRY(throng_check_memory((double)job->first_state_bytes));
    if (!(job->first_state = plan->first_state = allocate_aligned(job->first_state_bytes)))
        return fail_memory();
    for (int array = 0; array <= last; array++)
        job->method->fill_state(&plan->shape, array, plan->first_state + job->state_offsets[array]);
    return THRONG_OK;
}

throng_status plan_state(job_plan *plan)
{
    place_arrays(&plan->job, &plan->shape);
    TRY(plan_stages(&plan->job, &plan->shape));
    return fill_arrays(plan);
}
