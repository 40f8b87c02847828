/* Callbacks and compiled source, on this process's threads. The polling thread is one of them, so a
 * poll takes the whole batch, and the threads look out for an interruption themselves. */
#include <throng/support/error.h>

#include "../cpu/scorer.h"
#include "evaluator.h"

typedef struct thread_evaluator {
    evaluator base;
    host_scorer *scorer;
} thread_evaluator;

static throng_status poll_threads(evaluator *self, bool *has_ended)
{
    *has_ended = true;
    return score_batch(((thread_evaluator *)self)->scorer, self->batch, self->is_interruptible);
}

static void salvage_threads(evaluator *self)
{
    salvage_batch(((thread_evaluator *)self)->scorer, self->batch);
}

static void close_threads(evaluator *self)
{
    scorer_free(((thread_evaluator *)self)->scorer);
}

throng_status open_thread_evaluator(const evaluator_settings *settings, evaluator **opened)
{
    static const evaluator_type type = {
        .poll = poll_threads, .salvage = salvage_threads, .close = close_threads};
    TRY(create_evaluator(&type, sizeof(thread_evaluator), settings, opened));
    return scorer_create(settings->job, &((thread_evaluator *)*opened)->scorer);
}
