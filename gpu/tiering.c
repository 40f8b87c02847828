#include "tiering.h"

#include "compiler.h"
#include "prebuilt.h"

/* Most searches that end sooner would end before the compiler too. */
static const double seconds_before_compiling = 0.25;
/* Past this, launches cost nothing to speak of, and only a split batch can be scored in slices. */
static const double longest_fused_generation = 0.01;

static bool may_be_generic(const throng_job *job, const gpu_card *card)
{
    const bool may_split = job->schedule == THRONG_SCHEDULE_AUTO && may_score_apart(job);
    return (may_split || search_kind(job, card) == PROGRAM_SPLIT) && is_prebuilt(job->method) &&
           job->rules->rounds == 1 && job->memory != THRONG_MEMORY_TEXTURE &&
           lay_out_generic(job, card).threads <= LARGEST_GENERIC_BLOCK;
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
    first->layout = last_tier(job, card);
    if (first->layout.is_generic || !may_be_generic(job, card))
        return build_program(job, card, first->layout, first);
    if (find_compiled(job, card, &first->layout, &first->code))
        return THRONG_OK;
    tiering->job = job;
    tiering->card = card;
    tiering->fused.layout = first->layout;
    return build_program(job, card, lay_out_generic(job, card), first);
}

/* If this fails, the search goes on as it is. */
static void *compile_fused(void *own)
{
    gpu_tiering *tiering = own;
    compile_aside(tiering->job, tiering->card, &tiering->fused.layout, &tiering->is_abandoned,
                  &tiering->fused.code);
    atomic_store(&tiering->is_done, true);
    return NULL;
}

void note_burst(gpu_tiering *tiering, int generations, double seconds)
{
    tiering->seconds += seconds;
    if (tiering->job && !tiering->is_compiling && tiering->seconds >= seconds_before_compiling &&
        seconds < generations * longest_fused_generation)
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
    if (!tiering->is_compiling || !atomic_load(&tiering->is_done))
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
