#include "weighing.h"

#include "valleys.h"

enum { WEIGHED_POINTS = 3072, MOST_WEIGHED = 40, MOST_FULL_DIM = 32, MOST_GENERATIONS = 100 };

static int count_groups(evolution *own)
{
    throng_queue *queue = own->cloud->queue;
    const size_t size = (size_t)own->cloud->work.count;
    int32_t *labels = throng_queue_allocate_on_host(queue, size, sizeof *labels);
    float *strengths = throng_queue_allocate_on_host(queue, size, sizeof *strengths);
    label_cloud(own->cloud, own->members, labels, strengths);
    const int groups =
        throng_queue_works(queue) ? count_parted_groups(own->cloud, own->members, labels) : 0;
    free(labels);
    free(strengths);
    return groups;
}

/* docs/clustering.md gives the reasons. */
static cluster_choice choose(evolution *own, partition_request request, density_verdict verdict)
{
    enum { CHAIN = 6 };
    const double most_divergence = 0.3;
    const double faint_evidence = 1.2;
    const partition *best = own->members;
    const int gaussians = best->head.count;
    const int groups = count_groups(own);
    const bool describes =
        verdict.log_density - best->fit / own->cloud->work.count < most_divergence;
    const bool are_parted = groups > 1 && groups >= 0.8 * gaussians;
    const bool is_more_than_one = groups > 1 || own->scores[gaussians] - own->scores[1] >
                                                    most_divergence * own->cloud->work.count;
    const bool is_firm = verdict.evidence >= FIRM_EVIDENCE;
    if (request.least == request.most || verdict.clusters < request.least ||
        verdict.clusters > request.most)
        return describes && (are_parted || verdict.clusters != gaussians) ? BY_MIXTURE : BY_DENSITY;
    if (!is_firm && groups == 1 && (gaussians >= CHAIN || (gaussians == 1 && describes)))
        return AS_ONE;
    if (!is_firm && describes && is_more_than_one && gaussians < verdict.clusters)
        return BY_MIXTURE;
    if (groups == 1 && verdict.evidence < faint_evidence)
        return AS_ONE;
    return describes && are_parted && gaussians >= verdict.clusters ? BY_MIXTURE : BY_DENSITY;
}

cluster_choice weigh_mixture(throng_queue *queue, const distinct_points *points,
                             partition_request request, uint64_t seed, density_verdict verdict,
                             partition_search *mixture)
{
    const bool is_given = request.least == request.most;
    if (request.least > MOST_WEIGHED || request.most == 1 || points->count < 10 * request.least)
        return BY_DENSITY;
    /* The sample is too small for a GPU, and so the default's labels are the same everywhere. */
    mixture->place.backend = (throng_backend){0};
    throng_queue on_cpu;
    if ((queue->status = open_queue_at(&mixture->place, true, &on_cpu)) != THRONG_OK)
        return BY_DENSITY;
    plan_partitions(&on_cpu, points, points->dim <= MOST_FULL_DIM ? FORM_FULL : FORM_DIAGONAL,
                    (partition_request){request.least, (int)fmin(request.most, MOST_WEIGHED)},
                    mixture);
    evolution_plan plan = mixture->plan;
    plan.criterion = is_given ? BY_BIC : BY_ICL;
    plan.hint = verdict.clusters;
    /* Fewer points leave time for more members. */
    plan.breeding = (throng_breeding){points->count > WEIGHED_POINTS / 2 ? 8 : 16, 0.6, 0.5};
    plan.seed = seed;
    point_cloud cloud = make_cloud(&on_cpu, &mixture->source,
                                   (int)fmin(points->count, WEIGHED_POINTS), plan.form, plan.most);
    evolution found = open_evolution(&cloud, plan);
    for (int generation = 0, idle = 0; generation < MOST_GENERATIONS && idle < 3; generation++)
        idle = raise_generation(&found, NULL) ? 0 : idle + 1;
    const cluster_choice choice =
        throng_queue_works(&on_cpu) ? choose(&found, request, verdict) : BY_DENSITY;
    if (choice == BY_MIXTURE)
        start_from(&found, mixture);
    release_evolution(&found);
    release_cloud(&cloud);
    throng_queue_close(&on_cpu);
    queue->status = on_cpu.status;
    return choice;
}
