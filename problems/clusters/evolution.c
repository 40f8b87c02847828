#include "evolution.h"

#include <throng/kernel/philox.h>

#include "distinct.h"

enum { MOST_NEW = 4, DRAWS = 256, FEWEST_POINTS = 4 };

#define CENTRES_TOLERANCE 1e-4

static double draw(evolution *own)
{
    return (throng_philox(own->plan.seed, own->drawn++, 0, 0, 0).word[0] + 0.5) * 0x1p-32;
}

static int draw_below(evolution *own, int count)
{
    return (int)(draw(own) * count);
}

double score_of_partition(const evolution_plan *plan, const point_cloud *cloud,
                          const partition *candidate)
{
    const double points = cloud->work.count;
    const double dim = cloud->work.dim;
    const int count = candidate->head.count;
    const component_form form = candidate->head.form;
    if (form == FORM_CENTRE && plan->least == plan->most)
        return candidate->fit;
    if (form == FORM_CENTRE) { /* Calinski and Harabasz's */
        double total = 0;
        for (int d = 0; d < dim; d++)
            total += points * cloud->source->variances[d];
        const double within = fmax(-candidate->fit, 1e-15 * total);
        return count > 1 ? (total - within) / (count - 1) / within * (points - count) : 0;
    }
    const double shape = form == FORM_FULL ? dim * (dim + 1) / 2 : form == FORM_DIAGONAL ? dim : 0;
    const double fewest = fmax(FEWEST_POINTS, form == FORM_FULL ? dim + 2 : 0);
    double score = candidate->fit - (plan->criterion == BY_ICL ? candidate->overlap : 0) -
                   0.5 * log(points) * (count * (1 + dim + shape) - (form != FORM_ROUND));
    /* A Gaussian of a few points has a likelihood without limit. */
    for (int c = 0; c < count && form != FORM_ROUND; c++)
        if (component_at(cloud, candidate, c)[COMPONENT_WEIGHT] < fewest)
            score -= 10 * dim * fewest;
    return isnan(score) ? -INFINITY : score;
}

void list_runners_up(const evolution *own, throng_runner_up *runners_up)
{
    const double shift = score_of_partition(&own->plan, own->cloud, own->members);
    for (int place = 0; place < THRONG_RUNNERS_UP; place++) {
        int best = 0;
        for (int count = 1; count <= own->plan.most; count++) {
            bool is_listed = count == own->members->head.count;
            for (int earlier = 0; earlier < place; earlier++)
                is_listed |= runners_up[earlier].clusters == count;
            best = !is_listed && own->scores[count] > own->scores[best] ? count : best;
        }
        runners_up[place] = (throng_runner_up){best, best ? own->scores[best] - shift : 0};
    }
}

void copy_partition(const point_cloud *cloud, const partition *from, partition *to)
{
    *to = (partition){from->head, from->fit, from->overlap, to->components};
    memcpy(to->components, from->components,
           (size_t)from->head.count * (size_t)cloud->work.size * sizeof(double));
}

/* ---- Centres ---- */

static double *mean_at(const evolution *own, const partition *of, int index)
{
    return component_at(own->cloud, of, index) + COMPONENT_MEAN;
}

/* At points that are drawn by their squared distance from the other centres, as in k-means++. */
static void add_centres(evolution *own, partition *child, int count)
{
    const int dim = own->cloud->work.dim;
    double *pool = own->pool;
    const int points = own->cloud->work.count;
    const int drawn = (int)fmin(points, fmax(DRAWS / 4.0, 8 * count));
    double *distances = pool + (size_t)drawn * (size_t)dim;
    for (int i = 0; i < drawn; i++) {
        take_point(own->cloud, drawn < points ? draw_below(own, points) : i,
                   pool + (size_t)i * dim);
        distances[i] = 1e300;
    }
    for (int measured = 0; count > 0; count--) {
        for (; measured < child->head.count; measured++)
            for (int i = 0; i < drawn; i++)
                distances[i] =
                    throng_least(distances[i], squared_distance(dim, pool + (size_t)i * dim,
                                                                mean_at(own, child, measured)));
        double left = 0;
        for (int i = 0; i < drawn; i++)
            left += distances[i];
        left *= draw(own);
        int chosen = 0;
        while (chosen + 1 < drawn && (left -= distances[chosen]) > 0)
            chosen++;
        double *centre = component_at(own->cloud, child, child->head.count++);
        centre[COMPONENT_WEIGHT] = (double)points / child->head.count;
        memcpy(centre + COMPONENT_MEAN, pool + (size_t)chosen * dim, (size_t)dim * sizeof *pool);
    }
}

/* By how much the sum of squares would grow. */
static double merging_cost(const evolution *own, const partition *of, int a, int b)
{
    const double first = component_at(own->cloud, of, a)[COMPONENT_WEIGHT];
    const double second = component_at(own->cloud, of, b)[COMPONENT_WEIGHT];
    return first * second / (first + second + 1e-9) *
           squared_distance(own->cloud->work.dim, mean_at(own, of, a), mean_at(own, of, b));
}

typedef struct neighbour {
    int index;
    double cost;
} neighbour;

static neighbour cheapest_for(const evolution *own, const partition *of, int index)
{
    neighbour best = {index == 0, INFINITY};
    for (int other = 0; other < of->head.count; other++) {
        const double cost = other == index ? INFINITY : merging_cost(own, of, index, other);
        best = cost < best.cost ? (neighbour){other, cost} : best;
    }
    return best;
}

/* Ward's merges never bring a third centre nearer, so only the pair's neighbours look again. */
static void merge_down(const evolution *own, partition *child, int count)
{
    const int dim = own->cloud->work.dim;
    neighbour cheapest[2 * MAX_CENTRES + MOST_NEW] = {0};
    for (int c = 0; c < child->head.count && child->head.count > count; c++)
        cheapest[c] = cheapest_for(own, child, c);
    while (child->head.count > count) {
        int first = 0;
        for (int c = 1; c < child->head.count; c++)
            first = cheapest[c].cost < cheapest[first].cost ? c : first;
        const int a = first < cheapest[first].index ? first : cheapest[first].index;
        const int b = first + cheapest[first].index - a;
        double *kept = component_at(own->cloud, child, a);
        double *gone = component_at(own->cloud, child, b);
        kept[COMPONENT_WEIGHT] += gone[COMPONENT_WEIGHT];
        const double share = gone[COMPONENT_WEIGHT] / (kept[COMPONENT_WEIGHT] + 1e-9);
        for (int d = COMPONENT_MEAN; d < COMPONENT_MEAN + dim; d++)
            kept[d] += share * (gone[d] - kept[d]);
        const int last = --child->head.count;
        memmove(gone, component_at(own->cloud, child, last),
                (COMPONENT_MEAN + (size_t)dim) * sizeof *gone);
        cheapest[b] = cheapest[last];
        for (int c = 0; c < last; c++)
            if (c == a || cheapest[c].index == a || cheapest[c].index == b)
                cheapest[c] = cheapest_for(own, child, c);
            else if (cheapest[c].index == last)
                cheapest[c].index = b;
    }
}

static void inherit(const evolution *own, const partition *parent, double share, partition *child)
{
    for (int c = 0; c < parent->head.count; c++) {
        double *centre = component_at(own->cloud, child, child->head.count++);
        memcpy(centre, component_at(own->cloud, parent, c),
               (COMPONENT_MEAN + (size_t)own->cloud->work.dim) * sizeof *centre);
        centre[COMPONENT_WEIGHT] *= share;
    }
}

/* ---- Generations ---- */

static int within_plan(const evolution *own, double count)
{
    return (int)fmin(fmax(round(count), own->plan.least), own->plan.most);
}

static component_form form_in_turn(const evolution *own, int turn)
{
    const int forms = (int)own->plan.form;
    return forms == FORM_CENTRE ? FORM_CENTRE : (component_form)(forms - turn % forms);
}

/* The numbers are spread evenly in their logarithm. Returns the form that it is to have. */
static component_form found(evolution *own, int place, partition *child)
{
    const evolution_plan *plan = &own->plan;
    const double ratio = fmin(plan->most, fmax(16, 2 * plan->least)) / plan->least;
    const double usual = plan->least * pow(ratio, place / fmax(1, plan->breeding.population - 1));
    const int count = within_plan(own, plan->hint > 0 && place % 4 == 2 ? plan->hint : usual);
    add_centres(own, child, (int)fmin(2 * count, own->cloud->work.count));
    merge_down(own, child, count);
    return form_in_turn(own, place);
}

static component_form breed(evolution *own, partition *child)
{
    const throng_breeding *rates = &own->plan.breeding;
    const partition *mother = &own->members[(int)(rates->population * pow(draw(own), 3))];
    const partition *father = &own->members[draw_below(own, rates->population)];
    const bool is_crossed = father != mother && draw(own) < rates->crossover;
    const double mutation = is_crossed ? rates->mutation : rates->mutation > 0; /* or a clone */
    const double step =
        draw(own) < mutation ? ceil(0.3 * mother->head.count * pow(draw(own), 2)) : 0;
    const int count = within_plan(own, mother->head.count + (draw(own) < 0.5 ? -step : step));
    inherit(own, mother, is_crossed ? 0.5 : 1, child);
    if (is_crossed)
        inherit(own, father, 0.5, child);
    const int fresh =
        count >= mother->head.count && draw(own) < mutation ? 1 + draw_below(own, 2) : 0;
    const int wanted = (int)fmax(fresh, count - child->head.count);
    if (wanted > 0)
        add_centres(own, child, wanted);
    merge_down(own, child, count);
    return draw(own) < 0.7 ? mother->head.form : form_in_turn(own, draw_below(own, FORM_FULL));
}

/* The best with its two nearest centres merged, which is the likeliest gain and the rarest draw. */
static component_form simplify(const evolution *own, partition *child)
{
    inherit(own, own->members, 1, child);
    merge_down(own, child, child->head.count - 1);
    return own->members->head.form;
}

static void converge(evolution *own, partition *children, int count)
{
    if (own->plan.form == FORM_CENTRE)
        refine(own->cloud, children, count, 100, CENTRES_TOLERANCE);
    else
        refine(own->cloud, children, count, 50, fmax(3e-4, 0.1 / own->cloud->work.count));
}

/* Each begins as centres. */
static void raise_children(evolution *own, partition *children, int first, int end, bool are_first)
{
    component_form forms[MOST_REFINED];
    for (int i = first; i < end; i++) {
        children[i].head = (partition_head){FORM_CENTRE, 0};
        const bool is_simpler = i == 0 && own->members->head.count > own->plan.least;
        forms[i - first] = are_first    ? found(own, i, &children[i])
                           : is_simpler ? simplify(own, &children[i])
                                        : breed(own, &children[i]);
    }
    if (own->plan.form == FORM_CENTRE)
        return;
    refine(own->cloud, children + first, end - first, are_first ? 8 : 3, CENTRES_TOLERANCE);
    for (int i = first; i < end; i++)
        make_gaussians(own->cloud, &children[i], forms[i - first]);
}

static bool are_alike(const evolution *own, const partition *a, const partition *b)
{
    const double blur = a->head.form == FORM_CENTRE ? -2 * CENTRES_TOLERANCE * a->fit
                                                    : 2e-3 * own->cloud->work.count;
    return a->head.count == b->head.count && a->head.form == b->head.form &&
           fabs(a->fit - b->fit) <= blur;
}

/* The best of those from `first` to `end` survive, but one that is like a better one comes last. */
static void select_survivors(evolution *own, int first, int end)
{
    double *scores = own->standings;
    for (int i = 0; i < end; i++) {
        scores[i] = i < first ? NAN : score_of_partition(&own->plan, own->cloud, &own->members[i]);
        if (i >= first)
            own->scores[own->members[i].head.count] =
                fmax(own->scores[own->members[i].head.count], scores[i]);
    }
    for (int place = 0; place < own->plan.breeding.population; place++) {
        int best = place;
        for (int i = place + 1; i < end; i++)
            best =
                scores[i] > scores[best] || (isnan(scores[best]) && !isnan(scores[i])) ? i : best;
        const partition chosen = own->members[best];
        own->members[best] = own->members[place];
        own->members[place] = chosen;
        scores[best] = scores[place];
        for (int i = place + 1; i < end; i++)
            if (!isnan(scores[i]) && are_alike(own, &chosen, &own->members[i]))
                scores[i] = -INFINITY;
    }
}

static void forget_scores(evolution *own)
{
    for (int count = 0; count <= own->plan.most; count++)
        own->scores[count] = -INFINITY;
}

bool raise_generation(evolution *own, const partition *newcomer)
{
    if (!throng_queue_works(own->cloud->queue))
        return false;
    const int population = own->plan.breeding.population;
    const int bred = population - (newcomer != NULL);
    const bool is_first = own->drawn == 0;
    const partition before = *own->members;
    partition *children = own->members + population;
    for (int first = 0; first < bred; first += MOST_REFINED)
        raise_children(own, children, first, (int)fmin(first + MOST_REFINED, bred), is_first);
    if (newcomer)
        copy_partition(own->cloud, newcomer, &children[bred]);
    converge(own, children, population);
    if (!throng_queue_works(own->cloud->queue))
        return false;
    select_survivors(own, is_first ? population : 0, 2 * population);
    return is_first || !are_alike(own, &before, own->members);
}

void refit_members(evolution *own)
{
    converge(own, own->members, own->plan.breeding.population);
    if (!throng_queue_works(own->cloud->queue))
        return;
    forget_scores(own);
    select_survivors(own, 0, own->plan.breeding.population);
}

evolution open_evolution(point_cloud *cloud, evolution_plan plan)
{
    throng_queue *queue = cloud->queue;
    const size_t places = 2 * (size_t)plan.breeding.population;
    const size_t each = (2 * (size_t)plan.most + MOST_NEW) * (size_t)cloud->work.size;
    evolution own = {.cloud = cloud, .plan = plan};
    own.members = throng_queue_allocate_on_host(queue, places, sizeof *own.members);
    own.scores = throng_queue_allocate_on_host(queue, (size_t)plan.most + 1, sizeof(double));
    own.standings = throng_queue_allocate_on_host(queue, places, sizeof(double));
    own.block = throng_queue_allocate_on_host(queue, places, each * sizeof(double));
    own.pool = throng_queue_allocate_on_host(queue, DRAWS + 16 * (size_t)plan.most,
                                             ((size_t)cloud->work.dim + 1) * sizeof(double));
    if (!throng_queue_works(queue))
        return own;
    for (size_t i = 0; i < places; i++)
        own.members[i].components = own.block + i * each;
    forget_scores(&own);
    return own;
}

void release_evolution(evolution *own)
{
    free(own->members);
    free(own->scores);
    free(own->standings);
    free(own->block);
    free(own->pool);
}
