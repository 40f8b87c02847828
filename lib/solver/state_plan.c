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
    if (job->method->ask) {
        add_array(job, ASKED_ROWS, host_array_bytes(job, ASKED_ROWS));
        add_array(job, HOST_TURN, host_array_bytes(job, HOST_TURN));
    }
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
    if (shape->objective_count > 1 && !job->method->ask)
        add_array(job, THRONG_COSTS,
                  (size_t)job->population * (size_t)shape->objective_count * sizeof(double));
}

static throng_status check_array(const throng_job *job, const char *role, int array, int count,
                                 size_t size)
{
    if (array < 0 || array >= job->method->state_count)
        return fail_input("its %s, %d, is no state array", role, array);
    const size_t bytes = job->method->state_bytes(job->shape, array);
    if (bytes < (size_t)count * size)
        return fail_input("its %s '%s' has %zu bytes, not %d times %zu", role,
                          job->method->state_names[array], bytes, count, size);
    return THRONG_OK;
}

static throng_status check_survival(const throng_job *job, const throng_stage *stage)
{
    if (job->shape->objective_count < 2 || job->method->survival_rule >= THRONG_BY_HYPERVOLUME ||
        stage->keep < 1 || stage->keep > stage->count)
        return fail_input("it needs several objectives, a rule that a GPU has, and rows to keep");
    TRY(check_array(job, "input", stage->input, stage->count,
                    (size_t)job->shape->objective_count * sizeof(double)));
    TRY(check_array(job, "output", stage->output, stage->count, sizeof(int32_t)));
    return check_array(job, "array of points", job->method->points_array, stage->count,
                       (size_t)job->dim * sizeof(double));
}

static throng_status check_stage(const throng_job *job, const throng_stage *stage)
{
    /* The bytes of an item in its input and its output; 0 if it has none. */
    static const size_t sizes[][2] = {[THRONG_STAGE_RANK] = {sizeof(double), sizeof(throng_ranked)},
                                      [THRONG_STAGE_SCAN] = {sizeof(uint32_t), sizeof(uint32_t)},
                                      [THRONG_STAGE_CHARGE] = {sizeof(int32_t), 0},
                                      [THRONG_STAGE_CENSUS] = {sizeof(int32_t), 0},
                                      [THRONG_STAGE_ALGEBRA] = {sizeof(throng_algebra), 0}};
    if (stage->kind == THRONG_STAGE_SURVIVAL)
        return check_survival(job, stage);
    if ((size_t)stage->kind >= sizeof sizes / sizeof *sizes)
        return fail_input("its kind is unknown");
    const size_t *size = sizes[stage->kind];
    const bool is_group = stage->kind == THRONG_STAGE_GROUP;
    if (stage->count < 1 ||
        (stage->kind == THRONG_STAGE_ALGEBRA && stage->count > THRONG_MOST_REQUESTS))
        return fail_input("its count cannot be %d", stage->count);
    if (stage->kind == THRONG_STAGE_RANK && (stage->keep < 1 || stage->keep > stage->count))
        return fail_input("keep must be from 1 to its count, not %d", stage->keep);
    if ((!size[0] && stage->input) ||
        (size[1] ? stage->input == stage->output : stage->output != 0))
        return fail_input("its input and output are the same, or its kind takes none");
    if (stage->tuned && !size[0] && (is_group || !job->method->gpu_kernel.text))
        return fail_input("only work can be tuned, and that needs a gpu_kernel");
    if ((is_group || (stage->tuned && !size[0])) &&
        (stage->threads < 1 || stage->threads > 1024 || stage->threads % 32))
        return fail_input("its threads must be a multiple of 32, up to 1024");
    TRY(size[0] ? check_array(job, "input", stage->input, stage->count, size[0]) : THRONG_OK);
    return size[1] ? check_array(job, "output", stage->output, stage->count, size[1]) : THRONG_OK;
}

static throng_status plan_stages(throng_job *job, const throng_shape *shape)
{
    job->stage_count = job->method->stage_count;
    for (int i = 0; i < job->stage_count; i++) {
        throng_stage *stage = &job->stages[i];
        job->method->describe_stage(shape, i, stage);
        if (stage->kind == THRONG_STAGE_CENSUS) /* for the back ends: how many numbers it reads */
            stage->count = 1 + stage->has_restarts;
        if (check_stage(job, stage) != THRONG_OK)
            return fail_input("stage %d of %s: %s", i, job->method->name, throng_last_error());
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
