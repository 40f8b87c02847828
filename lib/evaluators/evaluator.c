#include "evaluator.h"

#include <math.h>
#include <stdlib.h>

#include <throng/support/error.h>

#include "../form.h"

throng_status create_evaluator(const evaluator_type *type, size_t size,
                               const evaluator_settings *settings, evaluator **created)
{
    if (!(*created = calloc(1, size)))
        return fail_memory();
    **created = (evaluator){type, settings->job, settings->is_interruptible, NULL};
    return THRONG_OK;
}

throng_status open_evaluator(const evaluator_settings *settings, evaluator **opened)
{
    return form_of(settings->job->objective)->open(settings, opened);
}

void close_evaluator(evaluator *self)
{
    if (self && self->type->close)
        self->type->close(self);
    free(self);
}

throng_status submit_batch(evaluator *self, evaluation_batch *batch)
{
    TRY(reset_batch(batch, throng_numbers_per_point(self->job)));
    self->batch = batch;
    const throng_status status = self->type->submit ? self->type->submit(self) : THRONG_OK;
    if (status != THRONG_OK)
        self->batch = NULL;
    return status;
}

throng_status await_batch(evaluator *self)
{
    throng_status status = THRONG_OK;
    for (bool has_ended = !self->batch; !has_ended;) {
        status = self->type->poll(self, &has_ended);
        has_ended |= status != THRONG_OK;
        if (!has_ended && self->type->cancel && self->is_interruptible &&
            self->job->interrupted(self->job))
            self->type->cancel(self);
    }
    self->batch = NULL;
    return status;
}

throng_status evaluate_batch(evaluator *self, evaluation_batch *batch)
{
    TRY(submit_batch(self, batch));
    return await_batch(self);
}

evaluator_report report_of(const evaluator *self)
{
    return self && self->type->report ? self->type->report(self)
                                      : (evaluator_report){-1, NAN, NULL};
}
