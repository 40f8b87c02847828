/* A device callback, or a source that a back end other than the CPU's compiles: one call scores the
 * whole batch. */
#include "../error.h"
#include "evaluator.h"

typedef struct backend_evaluator {
    evaluator base;
    const throng_backend *backend;
} backend_evaluator;

static throng_status poll_backend(evaluator *self, bool *has_ended)
{
    const throng_backend *backend = ((backend_evaluator *)self)->backend;
    evaluation_batch *batch = self->batch;
    TRY(backend->evaluate(self->job, batch->points, batch->count, batch->numbers));
    mark_done(batch, 0, batch->count);
    *has_ended = true;
    return THRONG_OK;
}

throng_status open_backend_evaluator(const evaluator_settings *settings, evaluator **opened)
{
    static const evaluator_type type = {.poll = poll_backend};
    if (!settings->backend)
        return fail(THRONG_ERROR_INPUT, "a device callback needs the cuda back end");
    backend_evaluator *own = create_evaluator(&type, sizeof *own, settings);
    if (!own)
        return fail_memory();
    own->backend = settings->backend;
    *opened = &own->base;
    return THRONG_OK;
}
