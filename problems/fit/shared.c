#include "shared.h"

#include <limits.h>

#include "blocks.h"

enum { POPULATION = 2 * FIT_ELITES, ROOM = FIT_MAX_PARAMETERS };

/* The outer fit, which its tasks take for one group. */
typedef struct joint_fit {
    fit_session *session;
    int n, count;
    uint64_t shared, others; /* free parameters */
    int focus;               /* the place of a group whose parameters are all its own, or NONE */

    /* The groups' points, by place. Each descent's first pass starts from the base, and its later
     * ones from the anchor, which is its best so far. */
    double *base, *anchor, *trial, *best;
    double anchor_rss, best_rss;
    double block[1 + ROOM * (ROOM + 1)]; /* of the latest pass */
    double best_block[1 + ROOM * (ROOM + 1)];

    fit_work work;
    fit_group group;
    int batch;
    bool goes_on;
    fit_refit refit;
    fit_outcome outcomes[POPULATION];
    double elite_points[FIT_KEPT * ROOM], outcome_points[POPULATION * ROOM];
    double results[ROOM * (ROOM + 4)];
    double points[];
} joint_fit;

static size_t all_points_bytes(const joint_fit *own)
{
    return (size_t)own->count * (size_t)own->n * sizeof(double);
}

static const double *slopes_of(const joint_fit *own, int place)
{
    return own->session->slopes + (size_t)place * (block_size(own->n) - 1);
}

/* ---- Passes ---- */

/* One that a bound holds does not follow the shared ones. */
static uint64_t following(const joint_fit *own, const double *point)
{
    const fit_work *work = &own->session->work;
    uint64_t bits = 0;
    for (int j = 0; j < own->n; j++)
        bits |= (uint64_t)(point[j] > work->lower[j] && point[j] < work->upper[j]) << j;
    return bits & own->others;
}

static void refit_trial(joint_fit *own, uint64_t held, bool is_precise)
{
    fit_work *work = &own->session->work;
    work->held = held;
    work->held_place = own->focus;
    work->refits_roughly = !is_precise;
    work->refit_evaluations = is_precise ? 200 : 30;
    refit(own->session, own->trial, true);
    work->held = 0;
    work->held_place = NONE;
    work->refits_roughly = false;
}

static void make_pass(joint_fit *own, const fit_subject *subject, const double *point)
{
    const int n = own->n;
    const bool is_first = subject->count.evaluations == 0 || !(own->anchor_rss < INFINITY);
    memcpy(own->trial, is_first ? own->base : own->anchor, all_points_bytes(own));
    for (int place = 0; place < own->count; place++)
        for (int j = 0; j < n; j++)
            if (place == own->focus || (own->shared >> j & 1))
                own->trial[(size_t)place * n + j] = point[j];
    refit_trial(own, own->shared, subject->is_precise);
    memset(own->block, 0, block_size(n) * sizeof(double));
    *own->block = throng_queue_works(own->session->queue) ? 0 : INFINITY;
    for (int place = 0; place < own->count && *own->block < INFINITY; place++) {
        const bool is_focus = place == own->focus;
        add_group(&own->work, &own->session->refits[place], slopes_of(own, place),
                  own->shared | (is_focus ? own->others : 0),
                  is_focus ? 0 : following(own, own->trial + (size_t)place * n), own->block);
    }
    if (is_first || *own->block < own->anchor_rss) {
        memcpy(own->anchor, own->trial, all_points_bytes(own));
        own->anchor_rss = *own->block;
    }
    if (*own->block < own->best_rss) {
        memcpy(own->best, own->trial, all_points_bytes(own));
        memcpy(own->best_block, own->block, block_size(n) * sizeof(double));
        own->best_rss = *own->block;
    }
}

static double joint_rss(fit_subject *subject, const double *point, double enough, bool stores)
{
    (void)enough, (void)stores;
    joint_fit *own = subject->work->owner;
    make_pass(own, subject, point);
    return *own->block;
}

/* A pass with shares is a second look at the one before. */
static void joint_linearise(fit_subject *subject, const double *point, const double *reach,
                            double *sums)
{
    (void)reach;
    joint_fit *own = subject->work->owner;
    double root[ROOM * ROOM];
    if (!subject->shares)
        make_pass(own, subject, point);
    unfold_block(own->n, own->block, subject->shares, root, sums);
}

static double joint_derive(const fit_subject *subject, int quantity, const double *point,
                           double *slopes)
{
    const joint_fit *own = subject->work->owner;
    return derive_one(own->session->program->model, quantity, point, slopes);
}

/* ---- The outer fit ---- */

/* Without a focus, the parameters that are not shared are fixed at 0 in it. */
static void set_focus(joint_fit *own, int focus)
{
    const fit_work *inner = &own->session->work;
    own->focus = focus;
    own->work.free_count = __builtin_popcountll(own->shared | (focus != NONE ? own->others : 0));
    for (int j = 0; j < own->n; j++) {
        const bool is_own = focus != NONE || (own->shared >> j & 1);
        own->work.lower[j] = is_own ? inner->lower[j] : 0;
        own->work.upper[j] = is_own ? inner->upper[j] : 0;
        own->work.is_logarithmic[j] = is_own && inner->is_logarithmic[j];
    }
}

static void take_shared(const joint_fit *own, const double *from, double *point)
{
    for (int j = 0; j < own->n; j++)
        point[j] = own->shared >> j & 1 ? from[j] : 0;
}

static void describe_joint_work(joint_fit *own)
{
    const fit_session *session = own->session;
    fit_work *work = &own->work;
    *work = describe_work(session->program);
    work->cells = own->block; /* which no pass reads */
    work->chunk_rows = INT_MAX;
    work->has_exact_slopes = true;
    work->has_start = work->has_states = false;
    work->population = POPULATION;
    work->groups = &own->group;
    work->has_offset = &session->layout->has_offsets;
    work->elite_points = own->elite_points;
    work->batch = &own->batch;
    work->outcomes = own->outcomes;
    work->outcome_points = own->outcome_points;
    work->goes_on = &own->goes_on;
    work->refits = &own->refit;
    work->refit_points = own->elite_points;
    work->residuals = (fit_residuals){joint_rss, joint_linearise, joint_derive};
    work->owner = own;
    work->watch = session->work.watch;
    divide_block(own->results, 1, work);
    set_focus(own, NONE);
}

/* NULL after a failure, or without groups; free() releases it. */
static joint_fit *open_joint(fit_session *session, const double *points)
{
    const int n = session->work.parameter_count;
    const size_t size = (size_t)session->pending_count * (size_t)n;
    joint_fit *own = size > 0 ? throng_queue_allocate_on_host(
                                    session->queue, 1, sizeof *own + 4 * size * sizeof(double))
                              : NULL;
    if (!own)
        return NULL;
    own->session = session;
    own->n = n;
    own->count = session->pending_count;
    own->shared = shared_parameters(session->program->model->request);
    for (int j = 0; j < n; j++)
        own->others |= (uint64_t)(session->work.lower[j] < session->work.upper[j]) << j;
    own->others &= ~own->shared;
    own->base = own->points;
    own->anchor = own->base + size;
    own->trial = own->anchor + size;
    own->best = own->trial + size;
    own->anchor_rss = own->best_rss = INFINITY;
    own->group.rows = 1;
    for (int rank = 0; rank < FIT_ELITES; rank++)
        own->group.elites[rank].rss = INFINITY;
    for (int place = 0; place < own->count; place++) {
        const int g = session->pending[place];
        memcpy(own->base + (size_t)place * n, points + (size_t)g * n, (size_t)n * sizeof *points);
        own->group.measurements += session->layout->groups[g].measurements;
        own->group.size += session->layout->groups[g].size;
    }
    take_shared(own, own->base, own->elite_points);
    describe_joint_work(own);
    return own;
}

/* Gives the groups their parts of the best pass. Returns whether there was one. */
static bool hand_back(joint_fit *own, double *points)
{
    const fit_session *session = own->session;
    const size_t n = (size_t)own->n;
    const bool is_found = own->best_rss < INFINITY;
    if (is_found && memcmp(own->trial, own->best, all_points_bytes(own)) != 0) {
        memcpy(own->trial, own->best, all_points_bytes(own));
        refit_trial(own, own->shared, own->work.stage != FIT_SEARCHING);
    }
    for (int place = 0; place < own->count && throng_queue_works(session->queue); place++) {
        const int g = session->pending[place];
        session->layout->groups[g].elites[0] =
            is_found ? session->refits[place].end : (fit_minimum){.rss = INFINITY};
        if (is_found)
            memcpy(points + g * n, own->trial + place * n, n * sizeof *points);
    }
    return is_found;
}

/* ---- Searching ---- */

/* Keeps it among the first so many, if it fits better than those. */
static void try_seed(joint_fit *own, const double *from, int first)
{
    const int n = own->n;
    double point[ROOM];
    take_shared(own, from, point);
    make_pass(own, &(fit_subject){0}, point);
    fit_minimum *elites = own->group.elites;
    int worst = first;
    for (int rank = first; rank < FIT_ELITES; rank++)
        worst = elites[rank].rss > elites[worst].rss ? rank : worst;
    if (*own->block < elites[worst].rss) {
        elites[worst].rss = *own->block;
        memcpy(own->elite_points + worst * n, point, (size_t)n * sizeof *point);
    }
}

/* The first descents start from the user's guess, and from the best of the groups' own values and
 * their median. Their sums are a mere look, so the descents must better them. */
static void plant_seeds(joint_fit *own)
{
    const int n = own->n;
    const fit_work *inner = &own->session->work;
    double median[ROOM];
    for (int j = 0; j < n; j++) {
        for (int place = 0; place < own->count; place++)
            own->trial[place] = own->base[(size_t)place * n + j];
        median[j] = order_statistic(own->trial, (size_t)own->count, (own->count - 1) / 2.0);
    }
    if (inner->has_start)
        try_seed(own, inner->start, 0);
    const int first = own->group.elites[0].rss < INFINITY;
    try_seed(own, median, first);
    for (int place = 0; place < own->count && !is_stopped(own->session); place++)
        try_seed(own, own->base + (size_t)place * n, first);
    for (int rank = 0; rank < FIT_ELITES && own->group.elites[rank].rss < INFINITY; rank++)
        own->group.elites[rank].rss = 1e300;
}

/* Within two standard errors of the best pass. */
static bool is_near_best(const joint_fit *own, const double *point)
{
    const int n = own->n;
    double rise = 0;
    for (int m = 0; m < n; m++) {
        double along = 0;
        for (int j = m; j < n; j++)
            along += own->best_block[1 + n + m * n + j] * (point[j] - own->best[j]);
        rise += along * along;
    }
    return rise * own->group.measurements <= 4 * own->best_rss;
}

/* A group without a signal ends in another minimum of its noise at each pass, so descents that
 * agree need not have the same sum. They are counted by their place too. */
static void count_confirmations(joint_fit *own, const double *earlier_best, int *count)
{
    *count = is_near_best(own, earlier_best) ? *count : 0;
    for (int i = 0; i < POPULATION; i++)
        *count += own->outcomes[i].is_independent && own->outcomes[i].minimum.rss < INFINITY &&
                  is_near_best(own, own->outcome_points + i * own->n);
    if (*count > own->group.confirmations && !isnan(own->group.elites[0].sharpness))
        own->group.confirmations = *count;
}

/* Its passes are dear, and its seeds are good. So a few fresh starts that agree are enough. */
fit_group search_shared(fit_session *session, double *points)
{
    enum { PASSES_OF_A_REFIT = 10, ENOUGH = 4 };
    joint_fit *own = open_joint(session, points);
    if (!own)
        return (fit_group){0};
    own->work.stage = FIT_SEARCHING;
    own->group.rows = (int)fmin(PASSES_OF_A_REFIT * (double)own->group.measurements, 1e9);
    plant_seeds(own);
    const fit_group *group = &own->group;
    int near = 0;
    do {
        double earlier_best[ROOM];
        memcpy(earlier_best, own->best, (size_t)own->n * sizeof *earlier_best);
        descend_here(&own->work, 0, POPULATION);
        judge_here(&own->work);
        count_confirmations(own, earlier_best, &near);
    } while (own->goes_on && !is_stopped(session) &&
             !(own->work.ends_when_idle && group->confirmations >= ENOUGH &&
               group->confirmations >= group->starts / 4 && !isnan(group->elites[0].sharpness)));
    hand_back(own, points);
    const fit_group account = *group;
    free(own);
    return account;
}

bool descend_shared(fit_session *session, double *points)
{
    joint_fit *own = open_joint(session, points);
    if (!own)
        return false;
    own->work.stage = FIT_REFITTING;
    descend_here(&own->work, 0, 1);
    const bool is_settled = hand_back(own, points) && own->refit.end.settled;
    free(own);
    return is_settled;
}

/* ---- Uncertainty ---- */

static void take_information(joint_fit *own)
{
    memcpy(own->trial, own->base, all_points_bytes(own));
    own->session->work.wants_information = true;
    refit_trial(own, ALL_PARAMETERS, true);
    own->session->work.wants_information = false;
}

/* The outer fit then reads and writes that group's results. */
static void point_at_results(joint_fit *own, int place, fit_results *results)
{
    const size_t n = (size_t)own->n;
    const size_t g = (size_t)own->session->pending[place];
    fit_work *work = &own->work;
    set_focus(own, place);
    divide_block(results->parameters, results->report.group_count, work);
    work->parameters += g * n;
    work->errors += g * n;
    work->flags += g * n;
    work->correlations += g * n * n;
}

/* `others` is the block of all other groups. The place of a jump has no slope, and keeps the error
 * that passes have given it: among the shared parameters, that in `jumps`. */
static void assess_group(joint_fit *own, int place, const double *others, const double *jumps)
{
    const int n = own->n;
    const fit_work *work = &own->work;
    double root[ROOM * ROOM];
    double sums[FIT_SUMS(ROOM + 1)];
    double earlier[ROOM];
    for (int j = 0; j < n; j++)
        earlier[j] = own->shared >> j & 1 ? jumps[j] : work->errors[j];
    memcpy(own->block, others, block_size(n) * sizeof(double));
    add_group(work, &own->session->refits[place], slopes_of(own, place), own->shared | own->others,
              0, own->block);
    unfold_block(n, own->block, NULL, root, sums);
    assess_here(work, sums, *work->has_offset ? root : NULL);
    for (int j = 0; j < n; j++)
        if (sums[FIT_SUMS(j + 1) - 1] == 0 && earlier[j] > 0 && earlier[j] < INFINITY) {
            work->errors[j] = earlier[j];
            work->flags[j] &= ~(unsigned)FIT_UNDETERMINED;
        }
}

/* `later` gets a block for each place, of the groups from there on. */
static void assess_groups(joint_fit *own, double *later, int *ranks, fit_results *results)
{
    const fit_session *session = own->session;
    const size_t size = block_size(own->n);
    const int measurements = own->group.measurements;
    int own_ranks = 0;
    for (int place = own->count - 1; place >= 0; place--) {
        double *block =
            memcpy(later + place * size, later + (place + 1) * size, size * sizeof *later);
        own_ranks += ranks[place] =
            add_group(&own->work, &session->refits[place], slopes_of(own, place), own->shared,
                      own->others, block);
    }
    own->work.stage = FIT_POLISHING;
    own->work.held = ALL_PARAMETERS;
    own->group.elites[0].rss = *later;
    own->group.measurements = measurements - own_ranks;
    double earlier[1 + ROOM * (ROOM + 1)] = {0};
    double jumps[ROOM] = {0};
    for (int j = 0; j < own->n; j++)
        if ((own->shared >> j & 1) && later[1 + own->n + j * (own->n + 1)] == 0) {
            descend_here(&own->work, 0, 1);
            memcpy(jumps, own->work.errors, (size_t)own->n * sizeof *jumps);
            take_information(own);
            break;
        }
    for (int place = 0; place < own->count; place++) {
        double *others = later + (place + 1) * size;
        const int g = session->pending[place];
        add_block(own->n, earlier, others);
        point_at_results(own, place, results);
        own->group.measurements = measurements - own_ranks + ranks[place];
        assess_group(own, place, others, jumps);
        session->layout->groups[g].rank = own->group.rank;
        session->layout->groups[g].condition = own->group.condition;
        results->groups[g].degrees_of_freedom = own->group.measurements - own->group.rank;
        add_group(&own->work, &session->refits[place], slopes_of(own, place), own->shared,
                  own->others, earlier);
    }
}

void assess_shared(fit_session *session, double dispersion, fit_results *results)
{
    throng_queue *queue = session->queue;
    joint_fit *own = open_joint(session, results->parameters);
    if (!own)
        return;
    own->work.dispersions = &dispersion;
    own->work.budget = INT64_MAX;
    take_information(own);
    double *later = throng_queue_allocate_on_host(queue, (size_t)own->count + 1,
                                                  block_size(own->n) * sizeof(double));
    int *ranks = throng_queue_allocate_on_host(queue, (size_t)own->count, sizeof(int));
    if (throng_queue_works(queue))
        assess_groups(own, later, ranks, results);
    free(later);
    free(ranks);
    free(own);
}

/* Each group in turn is the focus. The shared parameters' ends are those of the first. */
void profile_shared(fit_session *session, double dispersion, double quantile, fit_results *results)
{
    joint_fit *own = open_joint(session, results->parameters);
    if (!own)
        return;
    const size_t ends = 2 * (size_t)own->work.estimate_count;
    const double *first = results->intervals + ends * (size_t)*session->pending;
    own->work.stage = FIT_PROFILING;
    own->work.dispersions = &dispersion;
    own->work.quantiles = &quantile;
    own->group.measurements = results->groups[*session->pending].degrees_of_freedom;
    own->group.elites[0].rss = 0;
    for (int place = 0; place < own->count; place++)
        own->group.elites[0].rss += session->layout->groups[session->pending[place]].elites[0].rss;
    for (int place = 0; place < own->count; place++) {
        point_at_results(own, place, results);
        own->work.intervals = results->intervals + ends * (size_t)session->pending[place];
        for (int end = 0; end < (int)ends; end++)
            if (place > 0 && end / 2 < own->n && (own->shared >> end / 2 & 1))
                own->work.intervals[end] = first[end];
            else
                descend_here(&own->work, end, 1);
    }
    free(own);
}
