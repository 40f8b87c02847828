/* A device callback, or a source that a back end other than the CPU's compiles: one call scores the
 * whole batch. */
#include <throng/support/error.h>

#include "../calls.h"
#include "evaluator.h"

typedef struct backend_evaluator {
    evaluator base;
    const throng_backend *backend;
    call_group launches;
} backend_evaluator;

static throng_status poll_backend(evaluator *self, bool *has_ended)
{
    const backend_evaluator *own = (backend_evaluator *)self;
    evaluation_batch *batch = self->batch;
    call_slot *slot = own->launches.slots;
    begin_series(slot);
    note_call(slot, batch);
    const throng_status status =
        own->backend->evaluate(self->job, batch->points, batch->count, batch->numbers);
    end_series(slot);
    TRY(status);
    mark_done(batch, 0, batch->count);
    *has_ended = true;
    return THRONG_OK;
}

static void close_backend(evaluator *self)
{
    close_calls(&((backend_evaluator *)self)->launches);
}

throng_status open_backend_evaluator(const evaluator_settings *settings, evaluator **opened)
{
    static const evaluator_type type = {.poll = poll_backend, .close = close_backend};
    if (!settings->backend)
        return fail(THRONG_ERROR_INPUT, "a device callback needs the cuda back end");
    TRY(create_evaluator(&type, sizeof(backend_evaluator), settings, opened));
    backend_evaluator *own = (backend_evaluator *)*opened;
    own->backend = settings->backend;
    return open_calls(&own->launches, settings->job, 1, NO_POINT);
}
