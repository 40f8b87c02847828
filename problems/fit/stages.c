/* The course of a fit: a search, a polish, and intervals. Where the weights follow from the fit or
 * the groups share parameters, descents settle those after each search, and further searches check
 * what they have found. */
#include <limits.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>

#include "bootstrap.h"
#include "shared.h"
#include "weighing.h"

static const double share_of_time_for_search = 0.9;

enum { MOST_SEARCHES = 4, MOST_SAMPLED = 32 };

typedef struct fit_course {
    fit_session session;
    const fit_model *model;
    fit_results *results;
    uint64_t shared;
    bool was_cut;

    /* Of a fit in stages. All but the first go by group. */
    weighing weighing;
    double *fitted;
    double *points;
    double *earlier_rss; /* before its latest search, or NaN if it took no part in that */
    bool *marks;
    dispersion *dispersions;
} fit_course;

/* ---- Lists of groups ---- */

typedef bool group_test(const fit_course *own, int g);

static const fit_minimum *best_of(const fit_course *own, int g)
{
    return own->session.layout->groups[g].elites;
}

static bool has_data(const fit_course *own, int g)
{
    return own->results->groups[g].state == THRONG_FIT_NOT_STARTED;
}

static bool is_unsearched(const fit_course *own, int g)
{
    return has_data(own, g) && !own->session.progress.is_searched[g];
}

static bool has_point(const fit_course *own, int g)
{
    return has_data(own, g) && best_of(own, g)->rss < INFINITY;
}

static bool is_marked(const fit_course *own, int g)
{
    return own->marks[g];
}

static bool was_searched(const fit_course *own, int g)
{
    return has_point(own, g) && !isnan(own->earlier_rss[g]);
}

static bool has_gained(const fit_course *own, int g)
{
    const fit_work *work = &own->session.work;
    const double noise = 1e3 * work->search_noise * sqrt(own->session.layout->groups[g].size);
    return has_point(own, g) &&
           best_of(own, g)->rss + noise * noise < (1 - 10 * work->same) * own->earlier_rss[g];
}

/* Returns how many they are. */
static int list_pending(fit_course *own, group_test *is_wanted)
{
    fit_session *session = &own->session;
    session->pending_count = 0;
    for (int g = 0; throng_queue_works(session->queue) && g < session->layout->group_count; g++)
        if (is_wanted(own, g))
            session->pending[session->pending_count++] = g;
    order_pending(session);
    return session->pending_count;
}

static group_pool pool_at(const fit_course *own, int place)
{
    return (group_pool){own->session.pending + place, own->shared ? own->session.pending_count : 1};
}

static void send_weights(fit_course *own)
{
    const fit_model *model = own->model;
    send_columns(&own->session, model->input_count + model->response_count, model->response_count,
                 roots_of(model, own->session.layout));
}

/* ---- Settling ---- */

static void descend_apart(fit_course *own)
{
    fit_session *session = &own->session;
    const size_t n = (size_t)session->work.parameter_count;
    const size_t bytes = n * sizeof(double);
    double *points =
        throng_queue_allocate_on_host(session->queue, (size_t)session->pending_count, bytes);
    if (!points)
        return;
    for (int at = 0; at < session->pending_count; at++)
        memcpy(points + at * n, own->points + session->pending[at] * n, bytes);
    refit(session, points, false);
    for (int at = 0; throng_queue_works(session->queue) && at < session->pending_count; at++) {
        memcpy(own->points + session->pending[at] * n, points + at * n, bytes);
        session->layout->groups[session->pending[at]].elites[0] = session->refits[at].end;
    }
    free(points);
}

static void mark_unsettled(const fit_session *session)
{
    for (int at = 0; at < session->pending_count; at++)
        session->layout->groups[session->pending[at]].elites[0].settled = false;
}

/* Leaves those pending whose weights have changed. */
static void reweigh_pending(fit_course *own, double stride)
{
    fit_session *session = &own->session;
    predict(session, own->points, own->fitted);
    int kept = 0;
    for (int at = 0; throng_queue_works(session->queue) && at < session->pending_count;) {
        const group_pool pool = pool_at(own, at);
        const bool has_changed =
            has_point(own, *pool.groups) && reweigh(&own->weighing, pool, own->fitted, stride);
        for (int i = 0; has_changed && i < pool.count; i++)
            session->pending[kept++] = pool.groups[i];
        at += pool.count;
    }
    session->pending_count = kept;
    send_weights(own);
}

/* Weights that go to and fro are moved ever less. */
static void settle(fit_course *own)
{
    enum { FREE_TURNS = 25, MOST_TURNS = 200 };
    fit_session *session = &own->session;
    for (int turn = 0; session->pending_count > 0; turn++) {
        if (!own->shared)
            descend_apart(own);
        else if (!descend_shared(session, own->points))
            mark_unsettled(session);
        if (!is_reweighted(own->model))
            return;
        if (turn == MOST_TURNS || is_stopped(session)) {
            mark_unsettled(session);
            return;
        }
        reweigh_pending(own, turn < FREE_TURNS ? 1 : 0.5 * FREE_TURNS / turn);
    }
}

/* ---- Searches ---- */

static void limit_time(const fit_course *own, double share)
{
    throng_control_set_time_limit(own->session.fit->control,
                                  share * time_limit(own->model->request));
}

/* Of the pending groups. */
static void search_groups(fit_course *own, double share_of_time, int most_rounds, bool is_first)
{
    limit_time(own, share_of_time);
    search_samples(&own->session);
    search(&own->session, most_rounds, is_first);
    own->was_cut |= own->session.pending_count > 0;
    limit_time(own, 1);
}

/* A point with the shared parameters' values fixes those, and NULL frees them again. */
static void fix_shared(fit_course *own, const double *point)
{
    const fit_request *request = own->model->request;
    fit_work *work = &own->session.work;
    for (int j = 0; j < request->parameter_count; j++) {
        const bool is_fixed = point && (own->shared >> j & 1);
        work->lower[j] = is_fixed ? point[j] : request->parameters[j].lower;
        work->upper[j] = is_fixed ? point[j] : request->parameters[j].upper;
        work->start[j] = is_fixed ? point[j] : request->start[j];
    }
    work->free_count = point ? own_parameter_count(request) : free_parameter_count(request);
}

static const double *first_point(const fit_course *own)
{
    int g = 0;
    while (g + 1 < own->session.layout->group_count && !has_point(own, g))
        g++;
    return own->points + (size_t)g * (size_t)own->session.work.parameter_count;
}

/* Of the pending groups, from the points that they have. */
static void search_again(fit_course *own, int most_rounds)
{
    fit_session *session = &own->session;
    for (int g = 0; g < session->layout->group_count; g++)
        own->earlier_rss[g] = NAN;
    for (int at = 0; at < session->pending_count; at++)
        own->earlier_rss[session->pending[at]] = best_of(own, session->pending[at])->rss;
    send_groups(session, own->points, true);
    fix_shared(own, first_point(own));
    search_groups(own, share_of_time_for_search, most_rounds, false);
    fix_shared(own, NULL);
    fetch_groups(session, own->points);
}

static bool lacks_point(const fit_course *own, int g)
{
    return has_data(own, g) && !has_point(own, g);
}

/* Whether most fresh starts of its latest search reached its best. */
static bool is_easy(const fit_course *own, int g)
{
    const fit_group *group = &own->session.layout->groups[g];
    return has_point(own, g) && group->confirmations > group->starts / 2;
}

static bool is_hard(const fit_course *own, int g)
{
    return has_data(own, g) && !is_easy(own, g);
}

/* Where the whole sample was easy, a few starts will do for each other group that proves easy too.
 */
static void search_the_rest(fit_course *own)
{
    fit_work *work = &own->session.work;
    const int population = work->population;
    if (list_pending(own, has_point) == list_pending(own, is_easy)) {
        work->population = 2 * FIT_ELITES;
        list_pending(own, lacks_point);
        search_again(own, 1);
        work->population = population;
        list_pending(own, is_hard);
    } else {
        list_pending(own, lacks_point);
    }
    search_again(own, INT_MAX);
}

/* The pending groups join the sample, whose groups are marked, and are fitted apart. */
static void fit_sample_apart(fit_course *own)
{
    fit_session *session = &own->session;
    for (int at = 0; at < session->pending_count; at++)
        own->marks[session->pending[at]] = true;
    send_groups(session, own->points, true);
    session->work.search_budget -= session->work.search_budget / 2;
    search_groups(own, share_of_time_for_search / 4, INT_MAX, false);
    session->work.search_budget = describe_work(session->program).search_budget;
    fetch_groups(session, own->points);
}

static bool is_in_sample(const fit_course *own, int g)
{
    return own->marks[g] && has_point(own, g);
}

/* Until their own parameters have no more to gain at the shared values that it finds. Then the
 * other groups' points are of no use. */
static void search_sample(fit_course *own, bool ends_when_idle)
{
    fit_session *session = &own->session;
    for (int g = 0; g < session->layout->group_count; g++)
        if (!own->marks[g])
            session->layout->groups[g].elites[0].rss = INFINITY;
    for (int turn = 1; list_pending(own, is_in_sample) > 0; turn++) {
        limit_time(own, share_of_time_for_search / 2);
        const fit_group account = search_shared(session, own->points);
        own->results->report.starts = account.starts;
        own->results->report.confirmations = account.confirmations;
        own->results->is_unconfirmed = is_unconfirmed(&account);
        search_again(own, INT_MAX);
        if (list_pending(own, has_gained) == 0 || turn == MOST_SEARCHES || !ends_when_idle)
            break;
    }
}

static double mean_square(const fit_course *own, int g)
{
    return best_of(own, g)->rss / own->session.layout->groups[g].measurements;
}

/* Lists the few groups outside the sample that fit worst, if they fit far worse than chance would
 * have it. They may be the only ones with a signal. Returns how many they are. */
static int list_misfits(fit_course *own)
{
    enum { MOST_MISFITS = 8 };
    fit_session *session = &own->session;
    const int count = list_pending(own, has_data);
    double *misses = own->earlier_rss;
    for (int at = 0; at < count; at++)
        misses[at] = mean_square(own, session->pending[at]);
    const double usual = count > 0 ? order_statistic(misses, (size_t)count, floor(count / 2.0)) : 0;
    size_t others = 0;
    for (int at = 0; at < count; at++)
        if (!own->marks[session->pending[at]])
            misses[others++] = mean_square(own, session->pending[at]);
    const double worst = others > MOST_MISFITS
                             ? order_statistic(misses, others, (double)(others - MOST_MISFITS))
                             : 0;
    session->pending_count = 0;
    for (int at = 0; at < count && session->pending_count < MOST_MISFITS; at++) {
        const int g = session->pending[at];
        const fit_group *group = &session->layout->groups[g];
        const double noise = 1e3 * session->work.search_noise;
        const double chance = usual * (1 + 8 * sqrt(2.0 / group->measurements)) +
                              noise * noise * group->size / group->measurements;
        if (!own->marks[g] && mean_square(own, g) >= worst && mean_square(own, g) > chance)
            session->pending[session->pending_count++] = g;
    }
    return session->pending_count;
}

/* Whether more groups have a point than in `other`, or as many with a lower sum. */
static bool is_better_than(const fit_course *own, const fit_group *other)
{
    double gain = 0;
    int more = 0;
    for (int g = 0; g < own->session.layout->group_count; g++) {
        const double sums[] = {best_of(own, g)->rss, other[g].elites[0].rss};
        more += (sums[0] < INFINITY) - (sums[1] < INFINITY);
        gain += sums[0] + sums[1] < INFINITY ? sums[1] - sums[0] : 0;
    }
    return more != 0 ? more > 0 : gain > 0;
}

/* Searches again with the misfits in the sample, and keeps the better outcome. Returns whether that
 * is the new one. */
static bool search_with_misfits(fit_course *own, bool ends_when_idle)
{
    fit_session *session = &own->session;
    const size_t count = (size_t)session->layout->group_count;
    const size_t point_bytes = (size_t)session->work.parameter_count * sizeof(double);
    fit_group *groups = throng_queue_allocate_on_host(session->queue, count, sizeof *groups);
    double *points = throng_queue_allocate_on_host(session->queue, count, point_bytes);
    bool is_better = false;
    if (throng_queue_works(session->queue)) {
        memcpy(groups, session->layout->groups, count * sizeof *groups);
        memcpy(points, own->points, count * point_bytes);
        fit_sample_apart(own);
        search_sample(own, ends_when_idle);
        search_the_rest(own);
        is_better = is_better_than(own, groups);
    }
    for (size_t g = 0; !is_better && throng_queue_works(session->queue) && g < count; g++) {
        groups[g].count = session->layout->groups[g].count;
        session->layout->groups[g] = groups[g];
        memcpy((char *)own->points + g * point_bytes, (char *)points + g * point_bytes,
               point_bytes);
    }
    free(groups);
    free(points);
    return is_better;
}

/* The shared parameters are searched on a sample of the groups. Returns whether that was all. */
static bool search_jointly(fit_course *own)
{
    fit_session *session = &own->session;
    const bool ends_when_idle = session->work.ends_when_idle;
    const int count = list_pending(own, has_data);
    session->pending_count = count < MOST_SAMPLED ? count : MOST_SAMPLED;
    for (int at = 0; at < session->pending_count; at++) { /* out of step with a plate's rows */
        const double place = (at + fmod(at * M_SQRT2, 1)) * count / session->pending_count;
        session->pending[at] = session->pending[(int)fmax(place, at)];
    }
    order_pending(session);
    session->work.ends_when_idle = true;
    fit_sample_apart(own);
    search_sample(own, ends_when_idle);
    if (list_pending(own, has_point) == 0 || list_pending(own, lacks_point) == 0)
        return true;
    search_the_rest(own);
    for (int turn = 1; turn < MOST_SEARCHES && !own->was_cut && list_misfits(own) > 0; turn++)
        if (!search_with_misfits(own, ends_when_idle))
            break;
    return false;
}

/* ---- In stages ---- */

/* Where a second search follows, `--evals` and `--time` prolong that one. */
static void search_first(fit_course *own)
{
    fit_work *work = &own->session.work;
    const fit_work asked = *work;
    if (is_reweighted(own->model)) {
        work->ends_when_idle = true;
        work->search_budget -= work->search_budget / 2;
    }
    list_pending(own, is_unsearched);
    search_groups(own, share_of_time_for_search, INT_MAX, true);
    work->ends_when_idle = asked.ends_when_idle;
    work->search_budget = asked.search_budget;
}

/* The shared parameters move little once all groups have joined, so one round checks the hard ones.
 */
static void search_in_stages(fit_course *own)
{
    fit_session *session = &own->session;
    bool is_final = !is_reweighted(own->model);
    if (own->shared) {
        is_final &= search_jointly(own);
    } else {
        search_first(own);
        fetch_groups(session, own->points);
    }
    list_pending(own, has_point);
    settle(own);
    group_test *is_due = is_reweighted(own->model) ? has_data : is_hard;
    for (int searches = 2; !is_final && !own->was_cut && !is_stopped(session); searches++) {
        if (list_pending(own, is_due) == 0)
            return;
        search_again(own, is_reweighted(own->model) ? INT_MAX : 1);
        is_final = list_pending(own, has_gained) == 0 || searches == MOST_SEARCHES ||
                   !session->work.ends_when_idle;
        for (int g = 0; g < session->layout->group_count; g++)
            own->marks[g] = has_gained(own, g);
        is_due = own->shared ? is_due : is_marked;
        list_pending(own, own->shared ? has_point : was_searched);
        settle(own);
    }
}

static void send_dispersions(fit_course *own, bool of_profiles)
{
    fit_session *session = &own->session;
    const size_t groups = (size_t)session->layout->group_count;
    double *factors = throng_queue_allocate_on_host(session->queue, groups, sizeof *factors);
    for (size_t g = 0; factors && g < groups; g++)
        factors[g] = of_profiles ? own->dispersions[g].of_profiles : own->dispersions[g].of_errors;
    throng_queue_release(session->queue, session->work.dispersions);
    session->work.dispersions =
        throng_queue_import(session->queue, factors, groups, sizeof *factors);
    free(factors);
}

/* A polish that holds every parameter only assesses the point. */
static void assess_settled(fit_course *own)
{
    fit_session *session = &own->session;
    fit_group *groups = session->layout->groups;
    list_pending(own, has_point);
    predict(session, own->points, own->fitted);
    for (int at = 0; throng_queue_works(session->queue) && at < session->pending_count;) {
        const group_pool pool = pool_at(own, at);
        const dispersion found = sum_up(&own->weighing, pool, own->fitted, own->results);
        for (int i = 0; i < pool.count; i++, at++) {
            own->dispersions[pool.groups[i]] = found;
            own->marks[pool.groups[i]] = groups[pool.groups[i]].elites[0].settled;
        }
    }
    send_groups(session, own->points, false);
    send_dispersions(own, false);
    fix_shared(own, first_point(own));
    session->work.held = ALL_PARAMETERS;
    session->work.wants_information = true;
    list_pending(own, has_point);
    visit_pending(session, FIT_POLISHING);
    session->work.held = 0;
    session->work.wants_information = false;
    fix_shared(own, NULL);
    fetch_groups(session, NULL);
    for (int at = 0; at < session->pending_count; at++)
        groups[session->pending[at]].elites[0].settled = own->marks[session->pending[at]];
}

static throng_status prepare_stages(fit_course *own, row_layout *layout)
{
    const size_t groups = (size_t)layout->group_count;
    TRY(open_weighing(own->model, layout, &own->weighing));
    own->points = own->results->parameters;
    own->fitted =
        calloc((size_t)layout->stride * (size_t)own->model->response_count + 1, sizeof(double));
    own->earlier_rss = calloc(groups, sizeof *own->earlier_rss);
    own->dispersions = calloc(groups, sizeof *own->dispersions);
    own->marks = calloc(groups, sizeof *own->marks);
    int *listed = calloc(groups, sizeof *listed);
    int count = 0;
    for (int g = 0; listed && g < layout->group_count; g++)
        if (has_data(own, g))
            listed[count++] = g;
    for (int at = 0; at < count; at += own->shared ? count : 1)
        weigh_first(&own->weighing, (group_pool){listed + at, own->shared ? count : 1});
    const bool has_memory =
        own->fitted && own->earlier_rss && own->dispersions && own->marks && listed;
    free(listed);
    return has_memory ? THRONG_OK : fail_memory();
}

/* ---- The end ---- */

static void profile_apart(fit_course *own, student_table *table)
{
    fit_session *session = &own->session;
    fit_work *work = &session->work;
    const size_t groups = (size_t)session->layout->group_count;
    const size_t ends = 2 * groups * (size_t)work->estimate_count;
    double *quantiles = throng_queue_allocate_on_host(session->queue, groups, sizeof(double));
    for (size_t g = 0; quantiles && g < groups; g++)
        quantiles[g] = quantile_of(own->model->request, table, &own->results->groups[g]);
    work->quantiles = throng_queue_import(session->queue, quantiles, groups, sizeof(double));
    work->intervals =
        throng_queue_import(session->queue, own->results->intervals, ends, sizeof(double));
    if (own->dispersions)
        send_dispersions(own, true);
    visit_pending(session, FIT_PROFILING);
    throng_queue_read(session->queue, own->results->intervals, work->intervals,
                      ends * sizeof(double));
    free(quantiles);
}

static bool has_errors(const fit_course *own, int g)
{
    return has_point(own, g) && own->session.layout->groups[g].rank >= 0;
}

static void find_uncertainty(fit_course *own)
{
    fit_session *session = &own->session;
    fit_results *results = own->results;
    const fit_request *request = own->model->request;
    throng_queue_read(session->queue, results->parameters, session->work.parameters,
                      results->block_bytes);
    if (list_pending(own, own->shared ? has_point : has_errors) == 0)
        return;
    const int first = *session->pending;
    for (int at = 0; at < session->pending_count; at++) {
        const fit_group *group = &session->layout->groups[session->pending[at]];
        results->groups[session->pending[at]].degrees_of_freedom =
            group->measurements - group->rank;
    }
    if (own->shared)
        assess_shared(session, own->dispersions[first].of_errors, results);
    student_table table = {.confidence = request->options[FIT_OPTION_CONFIDENCE].number};
    if (intervals_of(request) == BY_BOOTSTRAP)
        bootstrap(session, &table, results);
    else if (intervals_of(request) == BY_PROFILE && own->shared)
        profile_shared(session, own->dispersions[first].of_profiles,
                       quantile_of(request, &table, &results->groups[first]), results);
    else if (intervals_of(request) == BY_PROFILE)
        profile_apart(own, &table);
}

static throng_stop reason_to_stop(fit_course *own)
{
    const fit_session *session = &own->session;
    const fit_work work = describe_work(session->program);
    if (own->was_cut || is_stopped(session))
        return throng_control_stop_due(session->fit->control) == THRONG_STOP_REQUESTED
                   ? THRONG_STOP_REQUESTED
                   : THRONG_STOP_TIME;
    list_pending(own, has_data);
    for (int i = 0; i < session->pending_count; i++)
        if (!(best_of(own, session->pending[i])->rss <= work.target))
            return work.budget == INT64_MAX || work.free_count == 0 ? THRONG_STOP_STAGNATION
                                                                    : THRONG_STOP_EVALUATIONS;
    return session->pending_count > 0 ? THRONG_STOP_TARGET : THRONG_STOP_FAILED;
}

static void take_course(fit_course *own, throng_fit *fit, fit_program *program, double began)
{
    fit_session *session = &own->session;
    *session = begin_session(program, program->layout, fit);
    allocate_search(session);
    double *block =
        throng_queue_import(session->queue, own->results->parameters, 1, own->results->block_bytes);
    if (block)
        divide_block(block, program->layout->group_count, &session->work);
    if (fit->checkpoint.path)
        session->queue->status =
            use_checkpoint(&fit->checkpoint, RESTORE, program, &session->work, &session->progress);
    throng_control_start(fit->control, program->backend, session->queue->device,
                         session->progress.seconds + throng_seconds() - began);
    if (!throng_queue_works(session->queue)) {
        end_session(session);
        return;
    }
    if (is_staged(own->model)) {
        search_in_stages(own);
        assess_settled(own);
    } else {
        search_first(own);
        list_pending(own, has_data);
        visit_pending(session, FIT_POLISHING);
        fetch_groups(session, NULL);
    }
    find_uncertainty(own);
    own->results->report.stop = reason_to_stop(own);
    end_session(session);
    own->results->report.seconds = throng_control_seconds(fit->control);
    own->results->report.joules = throng_control_joules(fit->control);
}

throng_status fit_groups(throng_fit *fit, fit_program *program)
{
    const double began = throng_seconds();
    fit_course own = {.model = program->model,
                      .results = &fit->results,
                      .shared = shared_parameters(&fit->request)};
    if (is_staged(own.model))
        program->queue.status = prepare_stages(&own, program->layout);
    if (throng_queue_works(&program->queue))
        take_course(&own, fit, program, began);
    release_weighing(&own.weighing);
    free(own.fitted);
    free(own.earlier_rss);
    free(own.marks);
    free(own.dispersions);
    throng_queue_close(&program->queue);
    return program->queue.status;
}
