/* A long group is first searched on two samples of its rows. The first is even. The second is drawn
 * where the first one's minimum fits worst, so it holds what that has missed, such as a narrow
 * peak. They stand for the whole if that minimum has no near rival, the other rows fit as well
 * there, and the second sample finds no better. Otherwise the search of all rows begins with the
 * best that they found. */
#include <float.h>
#include <limits.h>

#include <throng/kernel/philox.h>

#include "session.h"

/* Five times the scatter of a sample's mean square. */
static const double clear_lead = 0.08;

/* Samples of some groups, and what their searches found. All arrays go by place. */
typedef struct sample_search {
    row_layout layout;
    double *kept;      /* FIT_KEPT points for each, or NULL after a stop */
    fit_refit *refits; /* at the points that were known */
} sample_search;

static sample_search begin_samples(const fit_session *own, int count)
{
    throng_queue *queue = own->queue;
    const row_layout *layout = own->layout;
    return (sample_search){
        .layout = {throng_queue_allocate_on_host(queue, (size_t)count * SAMPLED_ROWS,
                                                 (size_t)layout->column_count * sizeof(double)),
                   (int64_t)count * SAMPLED_ROWS, layout->column_count,
                   throng_queue_allocate_on_host(queue, (size_t)count, sizeof(fit_group)),
                   .has_offset = throng_queue_allocate_on_host(queue, (size_t)count, sizeof(bool)),
                   layout->has_offsets}};
}

static void end_samples(sample_search *samples)
{
    free(samples->kept);
    free(samples->refits);
    free_layout(&samples->layout);
}

static void add_group(const row_layout *layout, int g, row_layout *sample)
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
}

/* As row `at` of the sample's latest group. */
static void copy_row(const row_layout *layout, int64_t row, row_layout *sample, int at)
{
    const int64_t to = sample->groups[sample->group_count - 1].first_row + at;
    for (int c = 0; c < layout->column_count; c++)
        sample->cells[c * sample->stride + to] = layout->cells[c * layout->stride + row];
}

/* From 0 to 1: one from each stretch, at random so that no period can fall in step with them. */
static double stratum(int at)
{
    return (at + throng_philox(0, (uint32_t)at, 0, 0, 0).word[0] * 0x1p-32) / SAMPLED_ROWS;
}

static void sample_evenly(const row_layout *layout, int g, row_layout *sample)
{
    const fit_group *group = &layout->groups[g];
    add_group(layout, g, sample);
    for (int at = 0; at < SAMPLED_ROWS; at++)
        copy_row(layout, group->first_row + (int64_t)(stratum(at) * group->rows), sample, at);
}

static double squared_residual(const fit_session *own, const double *fitted, int64_t row)
{
    const fit_model *model = own->program->model;
    const double *measured = measured_of(model, own->layout);
    const double *roots = roots_of(model, own->layout);
    double sum = 0;
    for (int r = 0; r < model->response_count; r++, row += own->layout->stride) {
        const double residual = roots[row] > 0 ? roots[row] * (measured[row] - fitted[row]) : 0;
        sum += residual * residual;
    }
    return sum;
}

/* A third of a row's chance is even, and a third is its share of the squares: so rows that hold
 * much of the sum are there, however few. The last third goes by fourth powers, so that such rows
 * draw descents from afar. */
static void sample_by_residuals(const fit_session *own, int g, const double *fitted, double rss,
                                row_layout *sample)
{
    const fit_group *group = &own->layout->groups[g];
    const int64_t end = (int64_t)group->first_row + group->rows;
    const double scale = 1 / (rss + DBL_MIN);
    double squares = DBL_MIN;
    double fourths = DBL_MIN;
    for (int64_t row = group->first_row; row < end; row++) {
        const double square = scale * squared_residual(own, fitted, row);
        squares += square;
        fourths += square * square;
    }
    add_group(own->layout, g, sample);
    const double chances[] = {1.0 / group->rows, 1 / squares, 1 / fourths};
    double covered = 0;
    int64_t next = group->first_row;
    for (int at = 0; at < SAMPLED_ROWS; at++) {
        for (const double wanted = 3 * stratum(at); covered <= wanted && next < end; next++) {
            const double square = scale * squared_residual(own, fitted, next);
            covered += chances[0] + square * (chances[1] + square * chances[2]);
        }
        copy_row(own->layout, next - 1, sample, at);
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

/* `known` is NULL, or a point for each sample, whose sum is wanted. */
static void search_apart(const fit_session *own, sample_search *samples, double *known)
{
    if (!throng_queue_works(own->queue))
        return;
    fit_session session = begin_session(own->program, &samples->layout, own->fit);
    memcpy(session.work.lower, own->work.lower, sizeof own->work.lower);
    memcpy(session.work.upper, own->work.upper, sizeof own->work.upper);
    memcpy(session.work.start, own->work.start, sizeof own->work.start);
    session.work.free_count = own->work.free_count;
    allocate_search(&session);
    for (; session.pending && session.pending_count < samples->layout.group_count;
         session.pending_count++)
        session.pending[session.pending_count] = session.pending_count;
    session.work.held = ALL_PARAMETERS;
    if (known)
        refit(&session, known, false);
    session.work.held = 0;
    search(&session, INT_MAX, false);
    fetch_groups(&session, NULL);
    samples->kept = session.pending_count == 0 ? export_kept_points(&session) : NULL;
    samples->refits = session.refits;
    session.refits = NULL;
    end_session(&session);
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

/* A group's even sample, and the best minimum so far over all its rows. */
typedef struct finalist {
    const fit_group *sample;
    double *kept;
    fit_minimum end;
    bool is_final;
} finalist;

static fit_group read_group(const fit_session *own, int g)
{
    fit_group group = {0};
    throng_queue_read(own->queue, &group, own->work.groups + g, sizeof group);
    return group;
}

/* Replaces the finalist, if a descent from the point ends lower. */
static void try_point(fit_session *own, int g, finalist *found, double *point)
{
    const fit_minimum end = descend_from(own, g, point);
    if (!(end.rss < (1 - own->work.same) * found->end.rss))
        return;
    found->end = end;
    found->is_final = false;
    memcpy(found->kept, point, (size_t)own->work.parameter_count * sizeof *point);
}

static finalist try_on_all_rows(fit_session *own, int g, const fit_group *sample, double *kept)
{
    finalist found = {sample, kept, .end = descend_from(own, g, kept)};
    const fit_group *group = &own->layout->groups[g];
    const double expected = sample->elites[0].rss * group->rows / SAMPLED_ROWS;
    found.is_final =
        is_clear(sample) && found.end.rss <= (1 + clear_lead / 2) * expected + 1e-24 * group->size;
    double guess[FIT_MAX_PARAMETERS];
    memcpy(guess, own->work.start, sizeof guess);
    if (own->work.has_start)
        try_point(own, g, &found, guess);
    return found;
}

/* Those that beat the finalist on the second sample by more than its own minimum there would: that
 * gains a chi-square with a degree for each parameter. */
static void try_rivals(fit_session *own, int g, finalist *found, const sample_search *second,
                       int place)
{
    const size_t n = (size_t)own->work.parameter_count;
    const fit_group *sample = &second->layout.groups[place];
    const double by_chance = (4.0 * own->work.free_count + 20) / SAMPLED_ROWS;
    const double to_beat = (1 - by_chance) * second->refits[place].end.rss - 1e-24 * sample->size;
    for (int rank = 0; rank < FIT_ELITES && sample->elites[rank].rss < to_beat; rank++)
        try_point(own, g, found, second->kept + (size_t)(place * FIT_KEPT + rank) * n);
}

/* A resumed search comes here again, and must then stay as it is. */
static void take_over(fit_session *own, int g, const finalist *found)
{
    const size_t n = (size_t)own->work.parameter_count;
    const fit_group *sample = found->sample;
    const bool is_final = found->is_final;
    fit_group group = read_group(own, g);
    if (is_final ? found->end.rss > (1 + own->work.same) * group.elites[0].rss
                 : found->end.rss >= (1 - own->work.same) * group.elites[0].rss)
        return;
    group.elites[0] = found->end;
    group.count.evaluations += sample->count.evaluations;
    group.count.invalid += sample->count.invalid;
    group.starts = is_final ? sample->starts : 0;
    group.confirmations = is_final ? sample->confirmations : 0;
    group.twins_distance = is_final && sample->twins_distance > 100 ? sample->twins_distance : 0;
    if (group.twins_distance > 0)
        drop_near_twin(&own->work, found->kept);
    throng_queue_write(own->queue, own->work.groups + g, &group, sizeof group);
    throng_queue_write(own->queue, own->work.elite_points + (size_t)g * FIT_KEPT * n, found->kept,
                       (is_final ? FIT_KEPT : 1) * n * sizeof(double));
    own->progress.is_searched[g] = (char)is_final;
}

/* Draws the pending groups' second samples, and copies their points to `known`. */
static void sample_again(fit_session *own, const finalist *finalists, sample_search *second,
                         double *known)
{
    throng_queue *queue = own->queue;
    const size_t n = (size_t)own->work.parameter_count;
    double *points =
        throng_queue_allocate_on_host(queue, (size_t)own->layout->group_count, n * sizeof(double));
    double *fitted =
        throng_queue_allocate_on_host(queue, (size_t)own->layout->stride,
                                      (size_t)own->program->model->response_count * sizeof(double));
    for (int at = 0; throng_queue_works(queue) && at < own->pending_count; at++) {
        memcpy(points + (size_t)own->pending[at] * n, finalists[at].kept, n * sizeof *points);
        memcpy(known + (size_t)at * n, finalists[at].kept, n * sizeof *known);
    }
    predict(own, points, fitted);
    for (int at = 0; throng_queue_works(queue) && at < own->pending_count; at++)
        sample_by_residuals(own, own->pending[at], fitted, finalists[at].end.rss, &second->layout);
    free(points);
    free(fitted);
}

/* The pending groups are the finalists'. */
static void challenge(fit_session *own, finalist *finalists)
{
    sample_search second = begin_samples(own, own->pending_count);
    double *known = throng_queue_allocate_on_host(
        own->queue, (size_t)own->pending_count, (size_t)own->work.parameter_count * sizeof(double));
    sample_again(own, finalists, &second, known);
    search_apart(own, &second, known);
    for (int at = 0; at < own->pending_count; at++) {
        if (second.kept)
            try_rivals(own, own->pending[at], &finalists[at], &second, at);
        finalists[at].is_final &= second.kept && !is_stopped(own);
        take_over(own, own->pending[at], &finalists[at]);
    }
    free(known);
    end_samples(&second);
}

void search_samples(fit_session *own)
{
    throng_queue *queue = own->queue;
    int *const pending = own->pending;
    const int pending_count = own->pending_count;
    int count = 0; /* the longest come first */
    while (count < pending_count &&
           is_sampled(own->program->model, &own->layout->groups[pending[count]]))
        own->progress.is_searched[pending[count++]] = false;
    if (count == 0)
        return;
    sample_search first = begin_samples(own, count);
    finalist *finalists = throng_queue_allocate_on_host(queue, (size_t)count, sizeof *finalists);
    own->pending = throng_queue_allocate_on_host(queue, (size_t)count, sizeof(int));
    own->pending_count = 0;
    for (int at = 0; throng_queue_works(queue) && at < count; at++)
        sample_evenly(own->layout, pending[at], &first.layout);
    search_apart(own, &first, NULL);
    for (int at = 0; first.kept && at < count; at++) {
        if (!(first.layout.groups[at].elites[0].rss < INFINITY))
            continue;
        const finalist found =
            try_on_all_rows(own, pending[at], &first.layout.groups[at],
                            first.kept + (size_t)at * FIT_KEPT * (size_t)own->work.parameter_count);
        if (found.end.rss < INFINITY) {
            finalists[own->pending_count] = found;
            own->pending[own->pending_count++] = pending[at];
        }
    }
    if (own->pending_count > 0)
        challenge(own, finalists);
    free(own->pending);
    own->pending = pending;
    own->pending_count = 0;
    for (int at = 0; at < pending_count; at++)
        if (at >= count || !own->progress.is_searched[pending[at]])
            pending[own->pending_count++] = pending[at];
    free(finalists);
    end_samples(&first);
}
