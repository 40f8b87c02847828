/* The search of a fit's groups, round by round. */
#include <throng/support/clock.h>

#include "session.h"

void allocate_search(fit_session *own)
{
    throng_queue *queue = own->queue;
    fit_work *work = &own->work;
    begin_stage(own, FIT_SEARCHING);
    const size_t n = (size_t)work->parameter_count;
    const size_t groups = (size_t)own->layout->group_count;
    /* One group more, so that they also hold the launches of a smaller population. */
    const size_t candidates =
        (size_t)(own->most_groups + (own->most_groups < (int)groups)) * (size_t)work->population;
    work->elite_points = throng_queue_allocate(queue, groups * FIT_KEPT * n, sizeof(double));
    work->outcomes = throng_queue_allocate(queue, candidates, sizeof *work->outcomes);
    work->outcome_points = throng_queue_allocate(queue, candidates * n, sizeof(double));
    own->progress.is_searched = throng_queue_allocate_on_host(queue, groups, 1);
}

/* One that cannot be written is no reason to lose the fit. */
static void tend_checkpoint(fit_session *own, bool is_first)
{
    throng_fit *fit = own->fit;
    if (!is_first || !fit->checkpoint.path ||
        (throng_seconds() < fit->checkpoint.due &&
         throng_control_stop_due(fit->control) != THRONG_STOP_REQUESTED))
        return;
    own->progress.seconds = throng_control_seconds(fit->control);
    if (use_checkpoint(&fit->checkpoint, SAVE, own->program, &own->work, &own->progress) !=
        THRONG_OK)
        set_note(&fit->results, throng_last_error());
}

/* All groups take a round before any takes the next, so a time limit treats them alike. */
void search(fit_session *own, int most_rounds, bool is_first)
{
    const throng_fit *fit = own->fit;
    const int group_count = own->layout->group_count;
    begin_stage(own, FIT_SEARCHING);
    own->work.must_stop = false;
    for (int round = 1; own->pending_count > 0; round++) {
        int kept = 0;
        for (int first = 0; first < own->pending_count;) {
            if (is_stopped(own)) {
                tend_checkpoint(own, is_first);
                return;
            }
            const double began = throng_seconds();
            const int count = descend(own, first);
            const bool was_cut = is_stopped(own);
            tend_checkpoint(own, is_first); /* before descents that were cut short can count */
            judge(own, count);
            end_batch(own, count, began);
            for (int i = 0; i < count; i++) {
                own->progress.is_searched[own->pending[first + i]] = (char)!own->goes_on[i];
                if (own->goes_on[i] && round < most_rounds)
                    own->pending[kept++] = own->pending[first + i];
            }
            first += count;
            const int searched = group_count - (kept + own->pending_count - first);
            if (fit->callback && own->layout == own->program->layout &&
                fit->callback(searched, group_count, fit->user) != 0)
                throng_control_request_stop(fit->control, true);
            if (was_cut)
                return;
        }
        own->pending_count = kept;
    }
}

static size_t point_bytes(const fit_session *own)
{
    return (size_t)own->work.parameter_count * sizeof(double);
}

double *export_kept_points(fit_session *own)
{
    double *kept =
        throng_queue_export(own->queue, own->work.elite_points,
                            (size_t)own->layout->group_count * FIT_KEPT, point_bytes(own));
    if (throng_queue_works(own->queue))
        return kept;
    free(kept);
    return NULL;
}

void fetch_groups(fit_session *own, double *points)
{
    const size_t groups = (size_t)own->layout->group_count;
    const size_t n = (size_t)own->work.parameter_count;
    throng_queue_read(own->queue, own->layout->groups, own->work.groups,
                      groups * sizeof(fit_group));
    double *kept = points ? export_kept_points(own) : NULL;
    for (size_t g = 0; kept && g < groups; g++)
        if (own->layout->groups[g].elites[0].rss < INFINITY)
            memcpy(points + g * n, kept + g * FIT_KEPT * n, point_bytes(own));
    free(kept);
}

void send_groups(fit_session *own, const double *points, bool begins_anew)
{
    const size_t groups = (size_t)own->layout->group_count;
    const size_t n = (size_t)own->work.parameter_count;
    for (int at = 0; begins_anew && at < own->pending_count; at++) {
        fit_group *group = &own->layout->groups[own->pending[at]];
        group->idle_rounds = group->starts = group->confirmations = 0;
        group->twins_distance = 0;
        for (int rank = 1; rank < FIT_ELITES; rank++)
            group->elites[rank].rss = INFINITY;
    }
    throng_queue_write(own->queue, own->work.groups, own->layout->groups,
                       groups * sizeof(fit_group));
    double *kept = export_kept_points(own);
    for (size_t g = 0; kept && g < groups; g++)
        memcpy(kept + g * FIT_KEPT * n, points + g * n, point_bytes(own));
    throng_queue_write(own->queue, own->work.elite_points, kept,
                       groups * FIT_KEPT * point_bytes(own));
    free(kept);
}
