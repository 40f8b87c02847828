#include "farm_worker.h"

#include <stdlib.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>

#include "../solver/placement.h"

static throng_message work(void *user, int slot, throng_message message)
{
    const farm_worker *own = user;
    const char *next = message.bytes;
    const farm_task *task = take_part(&next);
    evaluation_batch batch = {take_part(&next), task->rows, .origin = task->origin};
    message_writer out;
    open_answer(own->search, evaluate_batch(own->evaluators[slot], &batch), &out);
    put_part(&out, &batch.width, sizeof batch.width);
    put_part(&out, batch.statuses, (size_t)batch.count * sizeof *batch.statuses);
    put_part(&out, batch.numbers, (size_t)(batch.count * batch.width) * sizeof *batch.numbers);
    put_text(&out, report_of(own->evaluators[slot]).first_failure);
    release_batch(&batch);
    return close_message(&out);
}

/* A signal usually comes to all ranks. Rank 0 then lets a short generation end, for the
 * checkpoint's sake, so this rank waits a little longer than that before it gives up by itself. */
static void tend(void *user, bool is_cancelled)
{
    const double patience = 0.3;
    farm_worker *own = user;
    if (own->stop_noticed == 0 && atomic_load(own->search->solver->control.stop_requested))
        own->stop_noticed = throng_seconds();
    if (is_cancelled || (own->stop_noticed > 0 && throng_seconds() > own->stop_noticed + patience))
        atomic_store(&own->is_cancelled, true);
}

/* Each of a program's workers is a slot. Any other objective has one, with all the threads. */
static throng_status open_slots(farm_worker *own, evaluator_settings settings)
{
    if (!(own->evaluators = calloc((size_t)settings.program.workers, sizeof(evaluator *))))
        return fail_memory();
    own->service.slots = settings.program.workers;
    own->uses_a_card = settings.backend != NULL;
    settings.program.workers = 1;
    settings.is_interruptible = true;
    for (int i = 0; i < own->service.slots; i++)
        TRY(open_evaluator(&settings, &own->evaluators[i]));
    return THRONG_OK;
}

throng_status open_farm_worker(spread_search *search, farm_worker *own)
{
    throng_solver *solver = search->solver;
    *own = (farm_worker){.search = search, .service = {1, work, tend, own}};
    throng_job *job = &own->scoring.job;
    plan_evaluation(solver, &own->scoring);
    own->scoring.stop_requested = &own->is_cancelled;
    job->f32 = solver->plan.job.f32;
    job->population = solver->plan.job.population;
    job->with_gradient = solver->plan.job.with_gradient;
    TRY(plan_source(solver, false, job));
    const throng_backend *backend = NULL;
    TRY(evaluation_backend(solver, &backend));
    return open_slots(own, evaluator_settings_for(solver, job, backend));
}

void close_farm_worker(farm_worker *own)
{
    for (int i = 0; own->evaluators && i < own->service.slots; i++)
        close_evaluator(own->evaluators[i]);
    free(own->evaluators);
}
