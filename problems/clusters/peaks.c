/* The peaks of the points' density, and the tables by which the fitnesses score sets of them. */
#include "model.h"

_Static_assert((int)SCALES == (int)THRONG_MAX_SCALES, "tasks cannot see the second");

enum { LEAST_GENES = 64 };

/* One scale, while the model is being built. */
typedef struct draft {
    landscape land;
    merge_tree tree;
    ranked_basin *ranking;
    int promising;
} draft;

static int least_of(int a, int b)
{
    return a < b ? a : b;
}

static void free_draft(draft *own)
{
    free_landscape(&own->land);
    free(own->tree.merges);
    free(own->ranking);
    *own = (draft){0};
}

/* A scale must be small beside the set, or it would blur every cluster. Where that leaves room, a
 * finer one looks for groups of a few points. Returns their count. */
static int choose_scales(int count, int scales[SCALES])
{
    const int usual = usual_scale(count);
    int chosen = 0;
    if (count < 8 * NEIGHBOURS && usual > 3)
        scales[chosen++] = usual < 9 ? 2 : usual / 3;
    scales[chosen++] = usual;
    for (int wider = 2 * LINKS; wider <= NEIGHBOURS && wider <= count / 8; wider *= 2)
        scales[chosen++] = wider;
    return chosen;
}

/* A handful of points has no density to speak of, but where they repeat, each is a cluster. */
static bool are_repeated_values(const distinct_points *points)
{
    return points->count < FEWEST_WITH_DENSITY && points->row_count >= 3 * points->count;
}

static void draft_scale(throng_queue *queue, const neighbourhoods *graph, int scale,
                        const density *widest, line_judge *judge, const point_model *model,
                        draft *own)
{
    own->land = survey(queue, graph, scale, true);
    if (scale == 0 && own->land.basin_count < model->peaks.least) {
        free_landscape(&own->land);
        own->land = survey(queue, graph, scale, false);
    }
    own->tree = merge_basins(queue, &own->land, widest, &model->points, judge);
    free(own->land.passes);
    free(own->land.ends);
    own->land.passes = NULL;
    own->land.ends = NULL;
}

static void rank_draft(throng_queue *queue, bool discounts_chance, draft *own)
{
    if (discounts_chance)
        discount_chance(&own->tree, own->land.count);
    own->ranking = rank_basins(queue, &own->tree);
    while (throng_queue_works(queue) && own->promising < own->land.basin_count &&
           own->ranking[own->promising].promise > 0)
        own->promising++;
}

/* Returns how many scales have enough peaks. */
static int draft_scales(throng_queue *queue, const point_tree *tree, const point_model *model,
                        draft drafts[SCALES])
{
    const distinct_points *points = &model->points;
    int scales[SCALES] = {0};
    const int last = choose_scales(points->count, scales) - 1;
    neighbourhoods graph = find_neighbours(queue, tree, scales);
    if (are_repeated_values(points))
        graph.link_count = 0;
    density *widest =
        throng_queue_export(queue, densities_at(&graph, last), (size_t)graph.count, sizeof *widest);
    const bool judges_lines = model->settings.fitness == FITNESS_AUTO;
    line_judge judge =
        judges_lines ? make_line_judge(queue, &graph, widest, points) : (line_judge){0};
    int count = 0;
    for (int scale = 0; scale <= last; scale++) {
        draft_scale(queue, &graph, scale, widest, judges_lines ? &judge : NULL, model,
                    &drafts[count]);
        if (drafts[count].land.basin_count < model->peaks.least)
            free_draft(&drafts[count]);
        else if (drafts[count++].tree.beside_lines > points->count / 2.0 && scales[scale] >= LINKS)
            break; /* a wider scale would blur those lines into one band */
    }
    free(widest);
    release_line_judge(&judge);
    release_neighbours(queue, &graph);
    return count;
}

/* Twice what looks promising. A power of two, since a GPU compiles for each length of row. */
static int choose_gene_count(const point_model *model, const draft *drafts)
{
    const int most = model->settings.fitness == FITNESS_DUNN ? MAX_DUNN_GENES : MAX_GENES;
    int genes = LEAST_GENES;
    for (int scale = 0; scale < model->peaks.scale_count; scale++)
        while (genes < most &&
               (genes < 2 * drafts[scale].promising || genes < 2 * model->peaks.least))
            genes *= 2;
    return genes;
}

/* Returns their evidence of any structure. */
static double adopt_drafts(throng_queue *queue, draft *drafts, point_model *model)
{
    throng_peaks *peaks = &model->peaks;
    const cluster_settings *settings = &model->settings;
    double evidence = 0;
    for (int scale = 0; scale < peaks->scale_count; scale++)
        evidence = fmax(evidence, drafts[scale].tree.evidence);
    /* Where no pass is firm, the mixture has a say in which are real. */
    const bool discounts_chance = settings->fitness == FITNESS_AUTO &&
                                  settings->least < settings->most && evidence >= FIRM_EVIDENCE;
    for (int scale = 0; scale < peaks->scale_count; scale++)
        rank_draft(queue, discounts_chance, &drafts[scale]);
    peaks->genes = choose_gene_count(model, drafts);
    const size_t join_size = (size_t)peaks->genes * JOIN_COLUMNS;
    model->joins = throng_queue_allocate_on_host(queue, SCALES * join_size, sizeof *model->joins);
    for (int scale = 0; throng_queue_works(queue) && scale < peaks->scale_count; scale++) {
        draft *own = &drafts[scale];
        const int count = peaks->scales[scale].peaks =
            least_of(own->land.basin_count, peaks->genes);
        peaks->scales[scale].promising = least_of(own->promising, count);
        draw_regions(queue, &own->tree, own->ranking, count, model->joins + scale * join_size,
                     &own->land);
        model->lands[scale] = own->land;
        own->land = (landscape){0};
    }
    /* Any split beats none under the default fitness, so it must first be shown to be real. */
    const bool may_split = evidence > 1 || settings->fitness >= FITNESS_DUNN;
    allow_clusters(model, may_split ? settings->most : peaks->least);
    return evidence;
}

void allow_clusters(point_model *model, int most)
{
    model->peaks.most = most;
    for (int scale = 0; scale < model->peaks.scale_count; scale++) {
        model->scale_table[scale][SCALE_PEAKS] = model->peaks.scales[scale].peaks;
        model->scale_table[scale][SCALE_LEAST] = model->peaks.least;
        model->scale_table[scale][SCALE_MOST] = most;
    }
}

static void allocate_measures(throng_queue *queue, point_model *model, int rows, int columns)
{
    model->measure_rows = rows;
    model->measure_columns = columns;
    model->measures =
        throng_queue_allocate_on_host(queue, (size_t)rows * (size_t)columns, sizeof(double));
}

static void measure_for_dunn(throng_queue *queue, const point_tree *tree, point_model *model)
{
    const throng_peaks *peaks = &model->peaks;
    allocate_measures(queue, model, 2 * peaks->scale_count * peaks->genes, peaks->genes);
    for (int scale = 0; throng_queue_works(queue) && scale < peaks->scale_count; scale++)
        measure_regions(queue, tree, model->lands[scale].basins, peaks->scales[scale].peaks,
                        peaks->genes, model->measures + 2 * scale * peaks->genes * peaks->genes);
}

static void copy_for_dbcv(throng_queue *queue, const distinct_points *points, point_model *model)
{
    allocate_measures(queue, model, points->dim + model->peaks.scale_count, points->count);
    double *next = model->measures;
    for (int row = 0; throng_queue_works(queue) && row < model->measure_rows; row++)
        for (int i = 0; i < points->count; i++)
            *next++ = row < points->dim ? points->rows[i * points->dim + row]
                                        : model->lands[row - points->dim].basins[i];
}

double decode_row(const point_model *model, const double *row, double *scratch)
{
    const int genes = model->peaks.genes;
    const int scales = model->peaks.scale_count;
    throng_data data = {.scales = {model->scale_table[0], scales, SCALE_COLUMNS},
                        .joins = {model->joins, scales * genes, JOIN_COLUMNS}};
    data.scratch = scratch;
    return density_fitness(row, 1 + genes, &data);
}

/* How many of a scale's most promising peaks score best together, whatever number is asked for. */
static int estimate_clusters(throng_queue *queue, const point_model *bounded)
{
    point_model unbounded = *bounded;
    const point_model *model = &unbounded;
    unbounded.peaks.least = 1;
    allow_clusters(&unbounded, MAX_GENES);
    enum { MOST_TRIED = 128 };
    const size_t width = 1 + (size_t)model->peaks.genes;
    double *row = throng_queue_allocate_on_host(queue, 2 * width, sizeof *row);
    int clusters = model->peaks.least;
    double best = -INFINITY;
    for (int scale = 0; row && scale < model->peaks.scale_count; scale++) {
        memset(row, 0, width * sizeof *row);
        *row = scale;
        for (int count = 1; count <= least_of(model->peaks.scales[scale].peaks, MOST_TRIED);
             count++) {
            row[count] = 1;
            const double fitness = decode_row(model, row, row + width);
            clusters = fitness > best ? count : clusters;
            best = fmax(best, fitness);
        }
    }
    free(row);
    return clusters;
}

/* Where the density is p, the jth neighbour lies at Gamma(j + 1/d) / Gamma(j) of the radius whose
 * ball has the volume 1 / (n p). */
static double mean_log_density(const landscape *land, int dim)
{
    double reach = 0;
    double gamma_ratio = tgamma(1 + 1.0 / dim);
    for (int j = 1; j <= land->scale; gamma_ratio *= (j + 1.0 / dim) / j, j++)
        reach += gamma_ratio / land->scale;
    double log_radii = 0;
    for (int i = 0; i < land->count; i++)
        log_radii += log((double)height_of(land->levels[i]));
    const double log_ball = dim / 2.0 * log(M_PI) - log(tgamma(fmin(dim / 2.0 + 1, 170)));
    return dim * (log(reach) - log_radii / land->count) - log_ball - log(land->count);
}

density_verdict find_peaks(throng_queue *queue, point_model *model)
{
    distinct_points *points = &model->points;
    const point_tree tree = order_by_tree(queue, points);

    draft drafts[SCALES] = {0};
    model->peaks.least = model->settings.least;
    model->peaks.scale_count = draft_scales(queue, &tree, model, drafts);
    density_verdict verdict = {0};
    verdict.evidence = adopt_drafts(queue, drafts, model);
    for (int scale = 0; scale < SCALES; scale++)
        free_draft(&drafts[scale]);

    if (model->settings.fitness == FITNESS_DUNN)
        measure_for_dunn(queue, &tree, model);
    else if (model->settings.fitness == FITNESS_DBCV)
        copy_for_dbcv(queue, points, model);
    else
        allocate_measures(queue, model, 1, 1);
    release_tree(queue, &tree);
    if (!throng_queue_works(queue) || !model->joins)
        return verdict;
    verdict.log_density = mean_log_density(
        &model->lands[model->peaks.scale_count > 1 && points->count < 8 * NEIGHBOURS], points->dim);
    verdict.clusters = verdict.evidence > 1 ? estimate_clusters(queue, model) : 1;
    return verdict;
}

void give_one_peak(throng_queue *queue, point_model *model)
{
    model->peaks = (throng_peaks){.genes = 1, .scale_count = 1, .scales = {{1, 1}}, .least = 1};
    model->joins = throng_queue_allocate_on_host(queue, JOIN_COLUMNS, sizeof *model->joins);
    allow_clusters(model, 1);
    allocate_measures(queue, model, 1, 1);
}
