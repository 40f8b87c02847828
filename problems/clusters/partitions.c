#include "partitions.h"

#include "clusters_kernel.h"

/* Without a bound from the user, no more clusters are tried. */
enum { USUAL_MOST = 64 };
enum { MOST_GENERATIONS = 100, PATIENCE_UNDER_A_LIMIT = 30 };

throng_status open_queue_at(const queue_place *place, bool is_on_cpu, throng_queue *queue)
{
    *queue = (throng_queue){
        .task_files = place->task_files, .threads = place->threads, .device = place->device};
    return throng_queue_open(queue, is_on_cpu ? &(throng_backend){0} : &place->backend);
}

/* ---- Rows ---- */

/* After those of clusters_kernel.h. A runner-up is a number and its score. */
enum {
    ROW_FORM = ROW_FITNESS + 1,
    ROW_COUNT,
    ROW_FIT,
    ROW_OVERLAP,
    ROW_RUNNERS_UP,
    ROW_COMPONENTS = ROW_RUNNERS_UP + 2 * THRONG_RUNNERS_UP
};

int partition_row_length(const partition_search *own)
{
    return ROW_COMPONENTS + own->plan.most * component_size(own->plan.form, own->source.dim);
}

static bool is_partition(const partition_search *own, const double *row)
{
    return *row == NO_SCALE && row[ROW_COUNT] >= own->plan.least &&
           row[ROW_COUNT] <= own->plan.most && row[ROW_FORM] <= own->plan.form &&
           row[ROW_FORM] >= (own->plan.form == FORM_CENTRE ? FORM_CENTRE : FORM_ROUND);
}

/* Its components stay in the row. */
static partition partition_in(const double *row)
{
    return (partition){{(component_form)row[ROW_FORM], (int)row[ROW_COUNT]},
                       row[ROW_FIT],
                       row[ROW_OVERLAP],
                       (double *)row + ROW_COMPONENTS};
}

static void write_partition(const point_cloud *cloud, const partition *from, double *row)
{
    *row = NO_SCALE;
    row[ROW_FORM] = from->head.form;
    row[ROW_COUNT] = from->head.count;
    row[ROW_FIT] = from->fit;
    row[ROW_OVERLAP] = from->overlap;
    copy_partition(cloud, from, &(partition){.components = row + ROW_COMPONENTS});
}

static void write_runners_up(const evolution *found, double *row)
{
    throng_runner_up runners_up[THRONG_RUNNERS_UP];
    list_runners_up(found, runners_up);
    for (int place = 0; place < THRONG_RUNNERS_UP; place++) {
        row[ROW_RUNNERS_UP + 2 * place] = runners_up[place].clusters;
        row[ROW_RUNNERS_UP + 2 * place + 1] = runners_up[place].score;
    }
}

void read_runners_up(const double *row, throng_runner_up *runners_up)
{
    for (int place = 0; place < THRONG_RUNNERS_UP; place++) {
        const double *pair = row + ROW_RUNNERS_UP + 2 * place;
        runners_up[place] = *pair >= 1 && *pair <= MAX_CENTRES
                                ? (throng_runner_up){(int)pair[0], pair[1]}
                                : (throng_runner_up){0, NAN};
    }
}

throng_status label_by_partition(const partition_search *own, const double *row, int32_t *labels,
                                 float *strengths)
{
    if (!is_partition(own, row))
        return refuse_solution();
    throng_queue queue;
    TRY(open_queue_at(&own->place, true, &queue));
    partition given = partition_in(row);
    point_cloud all =
        make_cloud(&queue, &own->source, own->source.count, own->plan.form, given.head.count);
    label_cloud(&all, &given, labels, strengths);
    release_cloud(&all);
    throng_queue_close(&queue);
    return queue.status;
}

/* ---- A run's state ---- */

typedef enum next_step { BREED, WIDEN, POLISH, END } next_step;

typedef struct run_state {
    next_step step;
    int sample_size;       /* 0 before the first generation */
    int generations, idle; /* on this sample */
    int polishes;
    uint32_t drawn;
    uint64_t seed;
    double numbers[]; /* these rows, and then a score for each number of components */
} run_state;

enum { LEADER, NEWCOMER, FIRST_MEMBER };

static double *row_at(const partition_search *own, run_state *state, int index)
{
    return state->numbers + (size_t)index * (size_t)partition_row_length(own);
}

static size_t state_bytes(const throng_breeder *breeder, int population)
{
    const partition_search *own = (const partition_search *)breeder;
    const size_t rows = FIRST_MEMBER + (size_t)population;
    return sizeof(run_state) +
           (rows * (size_t)partition_row_length(own) + (size_t)own->plan.most + 1) * sizeof(double);
}

static void adopt(const throng_breeder *breeder, throng_host_search *search, const double *row)
{
    const partition_search *own = (const partition_search *)breeder;
    if (is_partition(own, row))
        memcpy(row_at(own, search->state[0], NEWCOMER), row,
               (size_t)partition_row_length(own) * sizeof *row);
}

static void load_members(const partition_search *own, run_state *state, evolution *found)
{
    const int population = found->plan.breeding.population;
    found->drawn = state->drawn;
    for (int i = 0; i < population; i++) {
        const partition saved = partition_in(row_at(own, state, FIRST_MEMBER + i));
        copy_partition(found->cloud, &saved, &found->members[i]);
    }
    memcpy(found->scores, row_at(own, state, FIRST_MEMBER + population),
           ((size_t)own->plan.most + 1) * sizeof *found->scores);
}

static void save_members(const partition_search *own, const evolution *found, run_state *state)
{
    const int population = found->plan.breeding.population;
    state->drawn = found->drawn;
    for (int i = 0; i < population; i++)
        write_partition(found->cloud, &found->members[i], row_at(own, state, FIRST_MEMBER + i));
    memcpy(row_at(own, state, FIRST_MEMBER + population), found->scores,
           ((size_t)own->plan.most + 1) * sizeof *found->scores);
}

/* ---- Steps ---- */

/* Brings forward the members that are not the best again, and so near it that more points might put
 * them first. Returns their count, with the best. */
static int gather_rivals(evolution *found)
{
    partition *best = found->members;
    const double doubt = 2 / sqrt(found->cloud->work.count);
    int count = 1;
    for (int i = 1; best->head.form == FORM_CENTRE && i < found->plan.breeding.population; i++) {
        const partition member = best[i];
        if (member.head.count == best->head.count && fabs(member.fit / best->fit - 1) > 1e-6 &&
            member.fit > (1 + doubt) * best->fit) {
            best[i] = best[count];
            best[count++] = member;
        }
    }
    return count;
}

/* The members are of no use afterwards. */
static partition *polish(evolution *found, point_cloud *all)
{
    const int rivals = (int)fmin(gather_rivals(found), all == found->cloud ? MOST_REFINED : 4);
    partition *best = found->members;
    const bool are_centres = best->head.form == FORM_CENTRE;
    if (rivals > 1)
        refine(all, found->members, rivals, 300, 1e-5);
    for (int i = 0; are_centres && i < rivals && all == found->cloud; i++) {
        move_single_points(all, &found->members[i]);
        measure_fit(all, &found->members[i]);
    }
    for (int i = 1; i < rivals; i++)
        best = found->members[i].fit > best->fit ? &found->members[i] : best;
    refine(all, best, 1, are_centres ? 300 : 100, are_centres ? 1e-7 : 1e-5);
    if (are_centres)
        move_single_points(all, best);
    return best;
}

/* In the units of the points as they were given. */
static double fitness_of(const partition_search *own, point_cloud *all, partition *candidate)
{
    measure_fit(all, candidate);
    const double score = score_of_partition(&own->plan, all, candidate);
    const double unscaled =
        own->plan.form != FORM_CENTRE
            ? score + (double)own->source.count * own->source.dim * own->shift * M_LN2
        : own->plan.least == own->plan.most ? ldexp(score, -2 * own->shift)
                                            : score;
    return fmax(unscaled, -ROW_BOUND);
}

/* Writes the best member as the leader, after polishing it if that is the step. */
static void name_leader(const partition_search *own, evolution *found, run_state *state)
{
    point_cloud *sample = found->cloud;
    const bool is_sampled = sample->work.count < own->source.count;
    point_cloud whole = {0};
    if (is_sampled)
        whole = make_cloud(sample->queue, &own->source, own->source.count, own->plan.form,
                           found->members->head.count);
    whole.search = sample->search;
    point_cloud *all = is_sampled ? &whole : sample;
    double *row = row_at(own, state, LEADER);
    write_runners_up(found, row);
    if (own->start)
        memcpy(row + ROW_RUNNERS_UP, own->start + ROW_RUNNERS_UP,
               (ROW_COMPONENTS - ROW_RUNNERS_UP) * sizeof *row);
    partition best = state->step == POLISH ? *polish(found, all) : *found->members;
    const double fitness = fitness_of(own, all, &best);
    /* A polished row knows more runners-up, and must not lose to its like by rounding. */
    row[ROW_FITNESS] = fitness - (state->step == POLISH ? 0 : 1e-13 * fabs(fitness));
    write_partition(all, &best, row);
    sample->was_cut_short |= whole.was_cut_short;
    if (is_sampled)
        release_cloud(&whole);
}

/* Minima within a percent of each other come in another order on more points. */
static void plan_next_step(const partition_search *own, evolution *found, run_state *state)
{
    const int all = own->source.count;
    const int widest = (int)fmin(all, fmax(0.1 * all, 4.0 * own->sample_size));
    /* The longer gains have gone on, the likelier is another. */
    const int patience = state->polishes > 0
                             ? PATIENCE_UNDER_A_LIMIT
                             : own->patience + (state->generations - state->idle) / 4;
    if (state->idle < patience && (state->polishes > 0 || state->generations < MOST_GENERATIONS)) {
        state->step = BREED;
    } else if (state->sample_size < widest && gather_rivals(found) > 1) {
        state->step = WIDEN;
        state->sample_size = widest;
        state->generations = state->idle = 0;
    } else {
        state->step = POLISH;
    }
}

static void take_step(const partition_search *own, evolution *found, run_state *state)
{
    if (state->drawn > 0)
        load_members(own, state, found);
    if (state->step == POLISH) {
        name_leader(own, found, state);
        state->polishes++;
        state->idle = 0;
        state->step = END;
        return;
    }
    double *offered = row_at(own, state, NEWCOMER);
    const double *start = state->drawn > 0 || offered[ROW_COUNT] > 0 ? offered : own->start;
    const partition newcomer = start ? partition_in(start) : (partition){0};
    bool has_gained = true;
    if (state->step == WIDEN)
        refit_members(found);
    else
        has_gained = raise_generation(found, newcomer.head.count > 0 ? &newcomer : NULL);
    if (!throng_queue_works(found->cloud->queue))
        return;
    offered[ROW_COUNT] = 0;
    state->generations++;
    state->idle = has_gained ? 0 : state->idle + 1;
    save_members(own, found, state);
    if (has_gained)
        name_leader(own, found, state);
    plan_next_step(own, found, state);
}

/* Returns whether the step is whole. */
static bool step_on(throng_queue *queue, const partition_search *own, throng_breeding breeding,
                    const throng_host_search *search, run_state *state)
{
    evolution_plan plan = own->plan;
    plan.breeding = breeding;
    plan.seed = state->seed;
    point_cloud cloud = make_cloud(queue, &own->source, state->sample_size, plan.form, plan.most);
    cloud.search = search;
    evolution found = open_evolution(&cloud, plan);
    if (throng_queue_works(queue))
        take_step(own, &found, state);
    release_evolution(&found);
    release_cloud(&cloud);
    return !cloud.was_cut_short;
}

/* A step works on a copy of the state. So one that a stop cuts short is made again after a resume,
 * and one that a GPU fails at is made on the CPU. */
static int ask(const throng_breeder *breeder, throng_breeding breeding, throng_host_search *search,
               double *rows)
{
    const partition_search *own = (const partition_search *)breeder;
    run_state *kept = search->state[0];
    if (kept->sample_size == 0) {
        kept->sample_size = own->sample_size;
        kept->seed = (uint64_t)(search->uniform(search) * 0x1p53);
    }
    if (kept->step == END && (kept->polishes > 1 || search->shape->ends_when_confirmed))
        return 0;
    /* The clock starts after the first ask, which under a limit is therefore of one child alone. */
    const bool is_prelude = search->generation == 0 && search->shape->has_limit;
    if (is_prelude)
        breeding.population = 1;
    const int wanted = kept->step == POLISH ? 1 : breeding.population;
    const size_t bytes = state_bytes(breeder, breeding.population);
    run_state *state = malloc(bytes);
    int count = 0;
    for (int attempt = 0; state && attempt < 2 && count == 0; attempt++) {
        throng_queue queue;
        if (open_queue_at(&own->place, attempt > 0, &queue) != THRONG_OK)
            continue;
        const bool is_whole = step_on(&queue, own, breeding, search, memcpy(state, kept, bytes));
        throng_queue_close(&queue);
        count = throng_queue_works(&queue) ? wanted : 0;
        if (count > 0 && is_whole && !is_prelude)
            memcpy(kept, state, bytes);
    }
    const size_t length = (size_t)partition_row_length(own);
    for (double *row = rows; row < rows + (size_t)count * search->shape->dim;
         row += search->shape->dim)
        memset(mempcpy(row, row_at(own, state, LEADER), length * sizeof *row), 0,
               ((size_t)search->shape->dim - length) * sizeof *row);
    free(state);
    return count;
}

/* ---- Plans ---- */

void plan_partitions(throng_queue *queue, const distinct_points *points, component_form form,
                     partition_request request, partition_search *own)
{
    const bool are_centres = form == FORM_CENTRE;
    const int limit = are_centres ? MAX_CENTRES : MAX_GAUSSIANS;
    const double most =
        request.most <= limit ? request.most : fmin(limit, fmax(USUAL_MOST, 2 * request.least));
    const double size = are_centres ? fmax(2048, 64 * most) : fmax(8192, 128 * most);
    const bool is_sampled = points->count > (are_centres ? 4 : 1) * size;
    const bool is_full_too_large = points->dim == 1 || points->dim > MAX_FULL_DIM;
    own->breeder = (throng_breeder){are_centres ? 16 : 8, state_bytes, ask, adopt};
    own->source = measure_source(queue, points->rows, points->count, points->dim);
    own->shift = points->shift;
    own->sample_size = is_sampled ? (int)size : points->count;
    own->patience = !are_centres ? 5 : is_sampled ? 2 : 8;
    own->plan = (evolution_plan){
        .form = form == FORM_FULL && is_full_too_large ? FORM_DIAGONAL : form,
        .criterion = are_centres ? BY_VARIANCE_RATIO : BY_BIC,
        .least = request.least,
        .most = (int)fmax(request.least, fmin(most, points->count / (are_centres ? 2.0 : 5.0)))};
}

void start_from(const evolution *earlier, partition_search *own)
{
    own->plan.least = own->plan.most = earlier->members->head.count;
    own->sample_size = earlier->cloud->work.count;
    own->patience = 1;
    own->start = throng_queue_allocate_on_host(
        earlier->cloud->queue, (size_t)partition_row_length(own), sizeof *own->start);
    if (!own->start)
        return;
    write_partition(earlier->cloud, earlier->members, own->start);
    write_runners_up(earlier, own->start);
}

double digest_of(const partition_search *own)
{
    uint64_t hash =
        ((uint64_t)own->plan.least << 32 | (uint64_t)own->plan.most) * 4 + own->plan.form;
    for (int d = 0; d < own->source.dim; d++)
        hash = mix_into_hash(mix_into_hash(hash, own->source.origin[d]), own->source.variances[d]);
    return (double)(hash >> 11);
}

void release_partitions(partition_search *own)
{
    free(own->source.origin);
    free(own->start);
}
