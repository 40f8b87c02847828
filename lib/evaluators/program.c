/* An external program, run by a pool of workers. Its replies say how many numbers a row has. */
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

#include "evaluator.h"

typedef struct program_evaluator {
    evaluator base;
    program_pool *pool;
} program_evaluator;

static program_pool *pool_of(const evaluator *self)
{
    return ((const program_evaluator *)self)->pool;
}

static throng_status submit_to_program(evaluator *self)
{
    const evaluation_batch *batch = self->batch;
    if (batch->origin.number > 0)
        act_as_agent(pool_of(self), batch->origin.number, batch->origin.constraints);
    return submit_to_pool(pool_of(self), batch->points, batch->count);
}

static throng_status take_replies(const program_pool *pool, evaluation_batch *batch)
{
    const int constraints = report_of_pool(pool).constraints;
    TRY(reset_batch(batch, constraints > 0 ? 1 + constraints : 1));
    for (int64_t row = 0; row < batch->count; row++) {
        const program_reply *reply = pool_reply(pool, row);
        if (reply->is_finished)
            batch->statuses[row] = reply->count > 0 ? EVALUATION_DONE : EVALUATION_FAILED;
        if (reply->count > 0)
            memcpy(numbers_of(batch, row), reply->numbers, (size_t)batch->width * sizeof(double));
    }
    return THRONG_OK;
}

static throng_status poll_program(evaluator *self, bool *has_ended)
{
    const throng_status status = poll_pool(pool_of(self), has_ended);
    if (*has_ended)
        TRY(take_replies(pool_of(self), self->batch));
    return status;
}

static void cancel_program(evaluator *self)
{
    cancel_pool(pool_of(self));
}

static void report_on_program(const evaluator *self, evaluator_report *report)
{
    *report = report_of_pool(pool_of(self));
}

static void close_program(evaluator *self)
{
    close_pool(pool_of(self));
}

throng_status open_program_evaluator(const evaluator_settings *settings, evaluator **opened)
{
    static const evaluator_type type = {.submit = submit_to_program,
                                        .poll = poll_program,
                                        .cancel = cancel_program,
                                        .report = report_on_program,
                                        .close = close_program};
    program_evaluator *own = create_evaluator(&type, sizeof *own, settings);
    if (!own)
        return fail_memory();
    *opened = &own->base;
    return open_pool(&settings->program, &own->pool);
}
