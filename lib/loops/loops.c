#include "loops.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "dependence.h"
#include "writer.h"

enum { MOST_ENTRIES = 2 };

typedef struct sharer {
    const syntax_tree *tree;
    const throng_objective *objective;
    int dim;
    bool on_gpu;
    loop_study studies[MOST_ENTRIES];
    throng_text text, report;
    throng_sharing *sharing;
} sharer;

/* Both plans are made, so that either back end's source tells which is the faster. Returns why
 * nothing can be shared, or NULL. */
static const char *make_plans(const sharer *own, loop_study *study, throng_sharing *sharing)
{
    judge_loops(study);
    const char *obstacle = NULL;
    for (int turn = 0; turn < 2; turn++) {
        EACH_REGION_WITHIN (region, study->entry)
            region->plan = (loop_plan){0};
        sharing->chunks = 0;
        if (turn == own->on_gpu)
            obstacle = plan_for_gpu(study, sharing);
        else
            plan_for_cpu(study, sharing);
    }
    return own->on_gpu ? obstacle : NULL;
}

/* A GPU's gradient is found by the team that uses it, within the method's kernel. */
static void share(sharer *own, jmp_buf *gives_up)
{
    const syntax_node *entries[MOST_ENTRIES] = {
        find_function(own->tree, throng_entry_function(own->objective)),
        own->on_gpu ? NULL : find_function(own->tree, "objective_gradient")};
    const int count = entries[1] ? 2 : 1;
    const char *obstacle = NULL;
    bool is_any_shared = false;
    for (int i = count - 1; i >= 0; i--) {
        loop_study *study = &own->studies[i];
        *study = (loop_study){.tree = own->tree, .gives_up = gives_up};
        study_function(study, entries[i], own->objective, own->dim);
        const int chunks = own->sharing->chunks;
        obstacle = make_plans(own, study, own->sharing);
        own->sharing->chunks = chunks > own->sharing->chunks ? chunks : own->sharing->chunks;
        is_any_shared |= study->entry->plan.is_copied;
    }
    if (is_any_shared)
        write_shared_source(own->text.stream, own->studies, count,
                            own->on_gpu ? &gpu_target : &cpu_target);
    write_report(own->report.stream, own->studies, count, obstacle);
}

static throng_status try_to_share(sharer *own)
{
    jmp_buf gives_up;
    switch (setjmp(gives_up)) {
    case THRONG_OK:
        share(own, &gives_up);
        return THRONG_OK;
    case THRONG_ERROR_MEMORY:
        return THRONG_ERROR_MEMORY;
    default:
        return THRONG_ERROR_UNAVAILABLE;
    }
}

/* Replaces `*text`, unless nothing was written. Returns false without memory. */
static bool take_text(throng_text *stream, char **text)
{
    char *written = stream->stream ? throng_close_text(stream) : NULL;
    const bool is_whole = written != NULL;
    if (is_whole && stream->size > 0) {
        written[stream->size - 1] = '\0'; /* the last line's end */
        free(*text);
        *text = written;
    } else {
        free(written);
    }
    return is_whole;
}

throng_status share_loops(const syntax_tree *tree, const throng_objective *objective, int dim,
                          bool on_gpu, const char *obstacle, throng_prepared_source *source)
{
    sharer own = {tree, objective, dim, on_gpu, .sharing = &source->sharing};
    throng_status status =
        throng_open_text(&own.text) && throng_open_text(&own.report) ? THRONG_OK : fail_memory();
    if (!obstacle && !find_function(tree, throng_entry_function(objective)))
        obstacle = "the objective is not in C source";
    if (status == THRONG_OK && !obstacle &&
        (status = try_to_share(&own)) == THRONG_ERROR_UNAVAILABLE)
        obstacle = throng_last_error();
    if (obstacle && status != THRONG_ERROR_MEMORY) {
        write_refusal(own.report.stream, tree, obstacle);
        source->sharing = (throng_sharing){0};
        status = THRONG_OK;
    }
    for (int i = 0; i < MOST_ENTRIES; i++)
        free_study(&own.studies[i]);
    bool is_whole = take_text(&own.text, &source->text) & take_text(&own.report, &source->report);
    source->is_rewritten |= own.text.size > 0;
    if (!obstacle && !on_gpu) /* each loop that gains from SIMD has been rewritten */
        is_whole &= (source->flags = throng_format(
                         SCALAR_WAVES "%s", source->sharing.chunks ? " -fopenmp" : "")) != NULL;
    return is_whole ? status : fail_memory();
}
