/* Ask and tell: a batch waits until the caller has told its numbers. */
#include <string.h>

#include "evaluator.h"

static throng_status poll_caller(evaluator *self, bool *has_ended)
{
    *has_ended = self->batch->count == 0 || self->batch->statuses[0] == EVALUATION_DONE;
    return THRONG_OK;
}

void tell_evaluator(evaluator *self, const double *numbers)
{
    evaluation_batch *batch = self->batch;
    memcpy(batch->numbers, numbers, (size_t)(batch->count * batch->width) * sizeof *numbers);
    mark_done(batch, 0, batch->count);
}

throng_status open_caller_evaluator(const evaluator_settings *settings, evaluator **opened)
{
    static const evaluator_type type = {.poll = poll_caller};
    return create_evaluator(&type, sizeof **opened, settings, opened);
}
