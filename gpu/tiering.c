#include "tiering.h"

#include "compiler.h"
#include "prebuilt.h"

/* Most searches that end sooner would end before the compiler too. */
static const double seconds_before_compiling = 0.25;
/* Past this, launches cost nothing to speak of, and only a split batch can be scored in slices. */
static const double longest_fused_generation = 0.05;

/* A local step has a finer trace on the split schedule, so its search must not move. */
static bool may_begin_split(const throng_job *job, const gpu_card *card)
{
    const bool is_free = job->schedule == THRONG_SCHEDULE_AUTO && may_score_apart(job);
    return (is_free || search_kind(job, card) == PROGRAM_SPLIT) && job->rules->rounds == 1 &&
           job->memory != THRONG_MEMORY_TEXTURE;
}

/* A batch is a second copy of the points, which must not be what a job fails for. */
static bool has_memory_for_a_batch(const throng_job *job, const gpu_card *card)
{
    const double batch_bytes = (1.0 + job->dim) * job->population * sizeof(double);
    return job->runs * ((double)job->state_bytes + batch_bytes) < 0.75 * (double)card->memory_bytes;
}

static bool may_be_generic(const throng_job *job, const gpu_card *card)
{
    return may_begin_split(job, card) && is_prebuilt(job->method) &&
           lay_out_generic(job, card).threads <= LARGEST_GENERIC_BLOCK;
}

/* Whether a fused launch could outlast a watchdog where a slice would not. */
static bool must_be_timed(const throng_job *job, const gpu_card *card)
{
    const double candidates_at_once = 256.0 * card->processors;
    return card->has_watchdog && may_begin_split(job, card) &&
           (double)job->runs * job->population > candidates_at_once;
}

gpu_layout last_tier(const throng_job *job, const gpu_card *card)
{
    const program_kind kind = search_kind(job, card);
    return kind == PROGRAM_SPLIT && may_be_generic(job, card) ? lay_out_generic(job, card)
                                                              : lay_out(job, card, kind);
}

throng_status build_first_tier(const throng_job *job, const gpu_card *card, gpu_tiering *tiering,
                               gpu_program *first)
{
    const gpu_layout last = last_tier(job, card);
    const bool is_generic = may_be_generic(job, card);
    const bool is_timed = must_be_timed(job, card);
    if (last.kind == PROGRAM_SPLIT || !(is_generic || is_timed) ||
        !has_memory_for_a_batch(job, card))
        return build_program(job, card, last, first);
    gpu_program fused = {.layout = last};
    if (find_compiled(job, card, &last, &fused.code) && !is_timed) {
        *first = fused;
        return THRONG_OK;
    }
    tiering->job = job;
    tiering->card = card;
    tiering->fused = fused;
    atomic_store(&tiering->is_done, fused.code.bytes != NULL);
    return build_program(
        job, card, is_generic ? lay_out_generic(job, card) : lay_out(job, card, PROGRAM_SPLIT),
        first);
}

/* If this fails, the search goes on as it is. */
static void *compile_fused(void *own)
{
    gpu_tiering *tiering = own;
    compile_program(tiering->job, tiering->card, &tiering->fused.layout, &tiering->is_abandoned,
                    &tiering->fused.code);
    atomic_store(&tiering->is_done, true);
    return NULL;
}

void note_burst(gpu_tiering *tiering, int generations, double seconds)
{
    tiering->seconds += seconds;
    tiering->is_quick = seconds < generations * longest_fused_generation;
    if (tiering->job && tiering->is_quick && tiering->seconds >= seconds_before_compiling &&
        !tiering->is_compiling && !atomic_load(&tiering->is_done))
        tiering->is_compiling = pthread_create(&tiering->thread, NULL, compile_fused, tiering) == 0;
}

static void stop_compiling(gpu_tiering *tiering)
{
    atomic_store(&tiering->is_abandoned, true);
    if (tiering->is_compiling)
        pthread_join(tiering->thread, NULL);
    tiering->is_compiling = false;
    tiering->job = NULL;
}

bool take_fused(gpu_tiering *tiering, gpu_program *fused)
{
    if (!tiering->job || !tiering->is_quick || !atomic_load(&tiering->is_done))
        return false;
    stop_compiling(tiering);
    *fused = tiering->fused;
    tiering->fused = (gpu_program){0};
    return fused->code.bytes != NULL;
}

void end_tiering(gpu_tiering *tiering)
{
    stop_compiling(tiering);
    unload_program(&tiering->fused);
}
