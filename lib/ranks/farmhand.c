#include "farmhand.h"

#include <stdlib.h>

#include "../clock.h"
#include "../error.h"
#include "../solver/placement.h"

static void score_rows(farmhand *own, int64_t rows, const double *points, parcel *out)
{
    const throng_job *job = &own->scoring.job;
    const size_t row_bytes = (size_t)throng_numbers_per_point(job) * sizeof(double);
    double *numbers = malloc((size_t)rows * row_bytes);
    const throng_status status = !numbers ? fail_memory()
                                 : own->scorer
                                     ? score_batch(own->scorer, points, &rows, numbers, true)
                                     : own->backend->evaluate(job, points, rows, numbers);
    rows = status == THRONG_OK ? rows : 0;
    open_answer(own->search, status, out);
    put_part(out, &rows, sizeof rows);
    put_part(out, numbers, (size_t)rows * row_bytes);
    free(numbers);
}

static void run_program(farmhand *own, program_pool *pool, const farm_task *task,
                        const double *point, parcel *out)
{
    program_reply reply = {0};
    open_answer(own->search, run_alone(pool, task->number, task->constraints, point, &reply), out);
    put_part(out, &reply, sizeof reply);
    put_part(out, reply.numbers, (size_t)reply.count * sizeof *reply.numbers);
    put_text(out, pool_first_failure(pool));
    clear_reply(&reply);
}

static throng_message work(void *user, int slot, throng_message message)
{
    farmhand *own = user;
    const char *next = message.bytes;
    const farm_task *task = take_part(&next);
    const double *points = take_part(&next);
    parcel out;
    if (own->pools)
        run_program(own, own->pools[slot], task, points, &out);
    else
        score_rows(own, task->rows, points, &out);
    return seal_parcel(&out);
}

/* A signal usually comes to all ranks. Rank 0 then lets a short generation end, for the
 * checkpoint's sake, so this rank waits a little longer than that before it gives up by itself. */
static void tend(void *user, bool is_cancelled)
{
    const double patience = 0.3;
    farmhand *own = user;
    if (own->stop_noticed == 0 && atomic_load(own->search->solver->stop_requested))
        own->stop_noticed = clock_seconds();
    if (is_cancelled || (own->stop_noticed > 0 && clock_seconds() > own->stop_noticed + patience))
        atomic_store(&own->is_cancelled, true);
}

static throng_status open_pools(farmhand *own)
{
    pool_settings settings = pool_settings_for(own->search->solver, &own->scoring.job);
    if (!(own->pools = calloc((size_t)settings.workers, sizeof(program_pool *))))
        return fail_memory();
    own->duty.slots = settings.workers;
    settings.workers = 1;
    for (int i = 0; i < own->duty.slots; i++)
        TRY(open_pool(&settings, &own->pools[i]));
    return THRONG_OK;
}

throng_status open_farmhand(spread_search *search, farmhand *own)
{
    throng_solver *solver = search->solver;
    *own = (farmhand){.search = search, .duty = {1, work, tend, own}};
    throng_job *job = &own->scoring.job;
    plan_evaluation(solver, &own->scoring);
    own->scoring.stop_requested = &own->is_cancelled;
    job->f32 = solver->plan.job.f32;
    job->population = solver->plan.job.population;
    job->with_gradient = solver->plan.job.with_gradient;
    if (job->objective->form == THRONG_FORM_COMMAND)
        return open_pools(own);
    TRY(plan_source(solver, false, job));
    TRY(evaluation_backend(solver, &own->backend));
    return same_name(own->backend->name, "cpu") ? scorer_create(job, &own->scorer) : THRONG_OK;
}

void close_farmhand(farmhand *own)
{
    for (int i = 0; own->pools && i < own->duty.slots; i++)
        close_pool(own->pools[i]);
    free(own->pools);
    scorer_free(own->scorer);
}
