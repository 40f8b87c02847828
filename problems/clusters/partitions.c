#include "partitions.h"

#include "evolution.h"
#include "valleys.h"

/* Without a bound from the user, no more clusters are tried. */
enum { USUAL_MOST = 64, MOST_WEIGHED = 40, MOST_WEIGHED_FULL_DIM = 32 };

/* A search on a sample of the points. It must not move. */
typedef struct sample_search {
    const distinct_points *points;
    point_cloud cloud;
    evolution found;
} sample_search;

static void search_sample(throng_queue *queue, const distinct_points *points, double size,
                          evolution_plan plan, sample_search *own)
{
    const int count = (int)fmin(points->count, size);
    plan.most =
        (int)fmax(plan.least, fmin(plan.most, count / (plan.form == FORM_CENTRE ? 2.0 : 5.0)));
    own->points = points;
    own->cloud = make_cloud(queue, points->rows, points->count, points->dim, count, plan.form,
                            plan.most, MEMBERS);
    own->found = evolve(&own->cloud, plan);
}

static void end_search(sample_search *own)
{
    release_evolution(&own->found);
    release_cloud(&own->cloud);
}

/* The other numbers that scored best. Their scores count from `shift`. */
static void list_runners_up(const evolution *found, int chosen, double shift,
                            settled_clusters *made)
{
    found->scores[chosen] = -INFINITY;
    for (int place = 0; place < THRONG_RUNNERS_UP; place++) {
        int best = 0;
        for (int count = 1; count <= found->plan.most; count++)
            best = found->scores[count] > found->scores[best] ? count : best;
        made->runners_up[place] =
            (throng_runner_up){best, best ? found->scores[best] - shift : NAN};
        found->scores[best] = -INFINITY;
    }
}

/* Refines the best so many members on all points, and labels those by the best of them. */
static settled_clusters settle(sample_search *own, int finalists)
{
    const distinct_points *points = own->points;
    throng_queue *queue = own->cloud.queue;
    const evolution *found = &own->found;
    partition *best = own->found.members;
    const size_t count = (size_t)points->count;
    settled_clusters made = {
        best->head.count, throng_queue_allocate_on_host(queue, count, sizeof *made.labels),
        .strengths = throng_queue_allocate_on_host(queue, count, sizeof *made.strengths)};
    if (!throng_queue_works(queue))
        return made;
    list_runners_up(found, made.count, score_of_partition(found, best), &made);
    partition *rivals[MEMBERS] = {best};
    int rival_count = 1;
    for (int i = 1; i < finalists; i++)
        if (best[i].head.count == made.count && is_rival(found, &best[i]))
            rivals[rival_count++] = &best[i];
    point_cloud all = make_cloud(queue, points->rows, points->count, points->dim, points->count,
                                 found->plan.form, made.count, rival_count);
    const bool are_centres = best->head.form == FORM_CENTRE;
    if (rival_count > 1)
        refine(&all, rivals, rival_count, 300, 1e-5);
    for (int i = 1; i < rival_count; i++)
        best = rivals[i]->fit > best->fit ? rivals[i] : best;
    refine(&all, &best, 1, are_centres ? 300 : 100, are_centres ? 1e-7 : 1e-5);
    label_cloud(&all, best, made.labels, made.strengths);
    made.fitness = are_centres ? ldexp(best->fit, -2 * points->shift)
                               : best->fit + (double)count * points->dim * points->shift * M_LN2;
    release_cloud(&all);
    return made;
}

static int most_of(partition_request request, int usual, int limit)
{
    return request.most <= limit ? request.most : (int)fmin(limit, fmax(usual, 2 * request.least));
}

settled_clusters find_centres(throng_queue *queue, const distinct_points *points,
                              partition_request request)
{
    const int most = most_of(request, USUAL_MOST, MAX_CENTRES);
    const double size = fmax(2048, 64.0 * most);
    const bool is_sampled = points->count > 4 * size;
    sample_search own;
    search_sample(queue, points, is_sampled ? size : INFINITY,
                  (evolution_plan){FORM_CENTRE, BY_VARIANCE_RATIO, request.least, most,
                                   .patience = is_sampled ? 2 : 8, request.seed},
                  &own);
    /* Minima within a percent of each other come in another order on more points. */
    if (is_sampled && throng_queue_works(queue) && is_rival(&own.found, &own.found.members[1])) {
        point_cloud sample = own.cloud;
        own.cloud = make_cloud(queue, points->rows, points->count, points->dim,
                               (int)fmin(points->count, fmax(0.15 * points->count, 8 * size)),
                               FORM_CENTRE, most, MEMBERS);
        release_cloud(&sample);
        move_to(&own.found, &own.cloud, 2);
    }
    const settled_clusters made = settle(&own, is_sampled ? 4 : MEMBERS);
    end_search(&own);
    return made;
}

static component_form largest_form(const distinct_points *points, int most_full)
{
    return points->dim > 1 && points->dim <= most_full ? FORM_FULL : FORM_DIAGONAL;
}

settled_clusters find_mixture(throng_queue *queue, const distinct_points *points,
                              partition_request request)
{
    const int most = most_of(request, USUAL_MOST, MAX_GAUSSIANS);
    sample_search own;
    search_sample(queue, points, fmax(8192, 128.0 * most),
                  (evolution_plan){largest_form(points, MAX_FULL_DIM), BY_BIC, request.least, most,
                                   .patience = 5, request.seed},
                  &own);
    const settled_clusters made = settle(&own, 1);
    end_search(&own);
    return made;
}

/* ---- The default's choice ---- */

enum { WEIGHED_POINTS = 3072 };

static int count_groups(sample_search *own)
{
    throng_queue *queue = own->cloud.queue;
    const size_t size = (size_t)own->cloud.work.count;
    int32_t *labels = throng_queue_allocate_on_host(queue, size, sizeof *labels);
    float *strengths = throng_queue_allocate_on_host(queue, size, sizeof *strengths);
    label_cloud(&own->cloud, own->found.members, labels, strengths);
    const int groups = throng_queue_works(queue)
                           ? count_parted_groups(&own->cloud, own->found.members, labels)
                           : 0;
    free(labels);
    free(strengths);
    return groups;
}

/* docs/clustering.md gives the reasons. */
static cluster_choice choose(sample_search *own, partition_request request, density_verdict verdict)
{
    enum { CHAIN = 6 };
    const double most_divergence = 0.3;
    const double faint_evidence = 1.2;
    const double firm_evidence = 1.5;
    const partition *best = own->found.members;
    const int gaussians = best->head.count;
    const int groups = count_groups(own);
    const bool describes =
        verdict.log_density - best->fit / own->cloud.work.count < most_divergence;
    const bool are_parted = groups > 1 && groups >= 0.8 * gaussians;
    const bool is_firm = verdict.evidence >= firm_evidence;
    if (request.least == request.most || verdict.clusters < request.least ||
        verdict.clusters > request.most)
        return describes && (are_parted || verdict.clusters != gaussians) ? BY_MIXTURE : BY_DENSITY;
    if (!is_firm && groups == 1 && gaussians >= CHAIN)
        return AS_ONE;
    if (!is_firm && describes && gaussians > 1 && gaussians < verdict.clusters)
        return BY_MIXTURE;
    if (groups == 1 && verdict.evidence < faint_evidence)
        return AS_ONE;
    return describes && are_parted && gaussians >= verdict.clusters ? BY_MIXTURE : BY_DENSITY;
}

cluster_choice weigh_mixture(throng_queue *queue, const distinct_points *points,
                             partition_request request, density_verdict verdict,
                             settled_clusters *mixture)
{
    const bool is_given = request.least == request.most;
    if (request.least > MOST_WEIGHED || request.most == 1 || points->count < 10 * request.least)
        return BY_DENSITY;
    sample_search own;
    search_sample(queue, points, WEIGHED_POINTS,
                  (evolution_plan){largest_form(points, MOST_WEIGHED_FULL_DIM),
                                   is_given ? BY_BIC : BY_ICL, request.least,
                                   (int)fmin(request.most, MOST_WEIGHED), verdict.clusters,
                                   is_given ? 4 : 3, request.seed},
                  &own);
    const cluster_choice choice =
        throng_queue_works(queue) ? choose(&own, request, verdict) : BY_DENSITY;
    if (choice == BY_MIXTURE)
        *mixture = settle(&own, 1);
    end_search(&own);
    return choice;
}
