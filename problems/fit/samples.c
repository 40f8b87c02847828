/* A long group is first searched on a sample of its rows. That stands for the whole if its best
 * minimum has no near rival, and the other rows fit as well there. A feature that the sample has
 * missed, such as a narrow peak, breaks one of the two unless it is a small part of the sum. */
#include <limits.h>

#include <throng/kernel/philox.h>

#include "session.h"

/* Five times the scatter of a sample's mean square. */
static const double clear_lead = 0.08;

/* One row from each stretch, at random so that no period can fall in step with them. */
static void take_sample(const row_layout *layout, int g, row_layout *sample)
{
    const fit_group *group = &layout->groups[g];
    const int place = sample->group_count++;
    fit_group *own = &sample->groups[place];
    *own = (fit_group){.first_row = place * SAMPLED_ROWS,
                       .rows = SAMPLED_ROWS,
                       .measurements =
                           (int)((int64_t)group->measurements * SAMPLED_ROWS / group->rows),
                       .size = group->size * SAMPLED_ROWS / group->rows};
    for (int rank = 0; rank < FIT_ELITES; rank++)
        own->elites[rank].rss = INFINITY;
    sample->has_offset[place] = layout->has_offset[g];
    for (int at = 0; at < SAMPLED_ROWS; at++) {
        const double within = throng_philox(0, (uint32_t)at, 0, 0, 0).word[0] * 0x1p-32;
        const int64_t row =
            group->first_row + (int64_t)((at + within) * group->rows / SAMPLED_ROWS);
        for (int c = 0; c < layout->column_count; c++)
            sample->cells[c * sample->stride + own->first_row + at] =
                layout->cells[c * layout->stride + row];
    }
}

static bool is_clear(const fit_group *sample)
{
    const fit_minimum *elites = sample->elites;
    bool has_rival = false;
    for (int rank = 1; rank < FIT_ELITES; rank++)
        has_rival |= elites[rank].settled && elites[rank].rss <= (1 + clear_lead) * elites[0].rss;
    return elites[0].rss < INFINITY && !isnan(elites[0].sharpness) && !has_rival &&
           sample->confirmations >= 2;
}

/* Returns their kept points, or NULL. */
static double *search_apart(const fit_session *own, row_layout *sample)
{
    fit_session session = begin_session(own->program, sample, own->fit);
    memcpy(session.work.lower, own->work.lower, sizeof own->work.lower);
    memcpy(session.work.upper, own->work.upper, sizeof own->work.upper);
    memcpy(session.work.start, own->work.start, sizeof own->work.start);
    session.work.free_count = own->work.free_count;
    allocate_search(&session);
    for (; session.pending && session.pending_count < sample->group_count; session.pending_count++)
        session.pending[session.pending_count] = session.pending_count;
    search(&session, INT_MAX, false);
    fetch_groups(&session, NULL);
    double *kept = session.pending_count == 0 ? export_kept_points(&session) : NULL;
    end_session(&session);
    return kept;
}

/* Over all of a group's rows. */
static fit_minimum descend_from(fit_session *own, int g, double *point)
{
    int *pending = own->pending;
    const int pending_count = own->pending_count;
    own->pending = &g;
    own->pending_count = 1;
    refit(own, point, false);
    own->pending = pending;
    own->pending_count = pending_count;
    return is_stopped(own) ? (fit_minimum){.rss = NAN} : own->refits->end;
}

/* Of two that fit a sample equally well, one is its best again, and no alternative to the whole's.
 */
static void drop_near_twin(const fit_work *work, double *kept)
{
    const int n = work->parameter_count;
    double distances[2] = {0};
    for (int twin = 0; twin < 2; twin++)
        for (int j = 0; j < n; j++)
            distances[twin] +=
                fabs(kept[(FIT_ELITES + twin) * n + j] - kept[j]) / (fabs(kept[j]) + 1e-300);
    memcpy(kept + (FIT_ELITES + (distances[1] < distances[0])) * n, kept, (size_t)n * sizeof *kept);
}

/* Returns whether the sample's best ends the group's search. A guess may know better. */
static bool take_over(fit_session *own, int g, const fit_group *sample, double *kept)
{
    const size_t n = (size_t)own->work.parameter_count;
    const fit_minimum end = descend_from(own, g, kept);
    double guess[FIT_MAX_PARAMETERS];
    memcpy(guess, own->work.start, sizeof guess);
    if (own->work.has_start && descend_from(own, g, guess).rss < (1 - own->work.same) * end.rss)
        return false;
    fit_group group = {0};
    throng_queue_read(own->queue, &group, own->work.groups + g, sizeof group);
    const double expected = sample->elites[0].rss * group.rows / SAMPLED_ROWS;
    if (!(end.rss <= (1 + clear_lead / 2) * expected + 1e-24 * group.size &&
          end.rss <= (1 + own->work.same) * group.elites[0].rss))
        return false;
    group.elites[0] = end;
    group.count.evaluations += sample->count.evaluations;
    group.count.invalid += sample->count.invalid;
    group.starts = sample->starts;
    group.confirmations = sample->confirmations;
    group.twins_distance = sample->twins_distance > 100 ? sample->twins_distance : 0;
    if (group.twins_distance > 0)
        drop_near_twin(&own->work, kept);
    throng_queue_write(own->queue, own->work.groups + g, &group, sizeof group);
    throng_queue_write(own->queue, own->work.elite_points + (size_t)g * FIT_KEPT * n, kept,
                       FIT_KEPT * n * sizeof *kept);
    return true;
}

void search_samples(fit_session *own)
{
    const row_layout *layout = own->layout;
    throng_queue *queue = own->queue;
    int count = 0; /* the longest come first */
    while (count < own->pending_count &&
           is_sampled(own->program->model, &layout->groups[own->pending[count]]))
        count++;
    if (count == 0)
        return;
    row_layout sample = {
        throng_queue_allocate_on_host(queue, (size_t)count * SAMPLED_ROWS,
                                      (size_t)layout->column_count * sizeof(double)),
        (int64_t)count * SAMPLED_ROWS,
        layout->column_count,
        throng_queue_allocate_on_host(queue, (size_t)count, sizeof(fit_group)),
        .has_offset = throng_queue_allocate_on_host(queue, (size_t)count, sizeof(bool)),
        layout->has_offsets};
    for (int at = 0; throng_queue_works(queue) && at < count; at++)
        take_sample(layout, own->pending[at], &sample);
    double *kept = throng_queue_works(queue) ? search_apart(own, &sample) : NULL;
    const size_t each = FIT_KEPT * (size_t)own->work.parameter_count;
    int left = 0;
    for (int at = 0; at < own->pending_count; at++) {
        const int g = own->pending[at];
        if (kept && at < count && is_clear(&sample.groups[at]) &&
            take_over(own, g, &sample.groups[at], kept + at * each))
            own->progress.is_searched[g] = true;
        else
            own->pending[left++] = g;
    }
    own->pending_count = left;
    free(kept);
    free_layout(&sample);
}
