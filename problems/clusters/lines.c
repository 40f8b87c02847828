#include "lines.h"

#include "clusters_kernel.h"

enum { FEW = 24, MANY = 768 };

typedef struct step {
    double distance; /* first, for compare_numbers */
    int point;
} step;

/* From one end of the link into its own side, the nearest points first. The first way to each is
 * about the shortest. */
typedef struct walk {
    int count, waiting;
    step reached[MANY];
    step heap[MANY * LINKS + 1];
} walk;

/* ---- Walks ---- */

static const double *row_at(const line_judge *judge, int point)
{
    return judge->points->rows + (size_t)point * (size_t)judge->points->dim;
}

static double distance_between(const line_judge *judge, const double *a, const double *b)
{
    return sqrt(squared_distance(judge->points->dim, a, b));
}

static void push(walk *own, step next)
{
    int at = own->waiting++;
    for (; at > 0 && own->heap[(at - 1) / 2].distance > next.distance; at = (at - 1) / 2)
        own->heap[at] = own->heap[(at - 1) / 2];
    own->heap[at] = next;
}

static step pop(walk *own)
{
    const step nearest = *own->heap;
    const step last = own->heap[--own->waiting];
    int at = 0;
    for (int child = 1; child < own->waiting; at = child, child = 2 * at + 1) {
        child += own->heap[child + 1].distance < own->heap[child].distance;
        if (own->heap[child].distance >= last.distance)
            break;
        own->heap[at] = own->heap[child];
    }
    own->heap[at] = last;
    return nearest;
}

static void walk_sides(line_judge *judge, meeting at, int most)
{
    const int32_t number = ++judge->walks;
    for (int side = 0; side < 2; side++) {
        walk *own = &judge->sides[side];
        const int root = root_of(at.parents, at.land->basins[at.ends.points[side]]);
        own->count = own->waiting = 0;
        judge->visits[at.ends.points[side]] = number;
        push(own, (step){0, at.ends.points[side]});
        while (own->count < most && own->waiting > 0) {
            const step here = pop(own);
            own->reached[own->count++] = here;
            for (int i = 0; i < judge->link_count; i++) {
                const int next = judge->links[(size_t)here.point * LINKS + i];
                if (judge->visits[next] == number ||
                    root_of(at.parents, at.land->basins[next]) != root)
                    continue;
                const double length =
                    distance_between(judge, row_at(judge, here.point), row_at(judge, next));
                judge->visits[next] = number;
                push(own, (step){here.distance + length, next});
            }
        }
    }
}

/* ---- Shapes, of the first so many points of each walk ---- */

static int taken_of(const line_judge *judge, int side, int most)
{
    return judge->sides[side].count < most ? judge->sides[side].count : most;
}

enum { MEANS = 0, AXES = 2, MIDDLE = 4, VECTORS }; /* the first two for each side */

static double *vector_at(const line_judge *judge, int index)
{
    return judge->vectors + (size_t)index * (size_t)judge->points->dim;
}

static const double *row_reached(const line_judge *judge, int side, int index)
{
    return row_at(judge, judge->sides[side].reached[index].point);
}

static void find_means(const line_judge *judge, int most)
{
    const int dim = judge->points->dim;
    memset(judge->vectors, 0, VECTORS * (size_t)dim * sizeof(double));
    for (int side = 0; side < 2; side++) {
        const int count = taken_of(judge, side, most);
        for (int d = 0; d < dim; d++)
            vector_at(judge, MIDDLE)[d] += row_reached(judge, side, 0)[d] / 2;
        for (int i = 0; i < count; i++)
            for (int d = 0; d < dim; d++)
                vector_at(judge, MEANS + side)[d] += row_reached(judge, side, i)[d] / count;
    }
}

/* From the middle of the link. */
static void aim(const line_judge *judge, int side, const double *to)
{
    const double *from = vector_at(judge, MIDDLE);
    const double length = distance_between(judge, from, to);
    for (int d = 0; d < judge->points->dim; d++)
        vector_at(judge, AXES + side)[d] = (to[d] - from[d]) / length;
}

static double along_axis(const line_judge *judge, int side, const double *row)
{
    double sum = 0;
    for (int d = 0; d < judge->points->dim; d++)
        sum += vector_at(judge, AXES + side)[d] * (row[d] - vector_at(judge, MIDDLE)[d]);
    return sum;
}

typedef struct scatter {
    double along, all; /* sums of squares about the mean */
    int behind;        /* points that lie past its end, toward the other side */
} scatter;

static scatter scatter_of(const line_judge *judge, int side, int most)
{
    const double *mean = vector_at(judge, MEANS + side);
    const double centre = along_axis(judge, side, mean);
    const double end = along_axis(judge, side, row_reached(judge, side, 0));
    scatter own = {0};
    for (int i = 0; i < taken_of(judge, side, most); i++) {
        const double place = along_axis(judge, side, row_reached(judge, side, i));
        own.along += (place - centre) * (place - centre);
        own.all += squared_distance(judge->points->dim, mean, row_reached(judge, side, i));
        own.behind += place < end;
    }
    return own;
}

bool lie_side_by_side(line_judge *judge, meeting at)
{
    walk_sides(judge, at, FEW);
    find_means(judge, FEW);
    for (int side = 0; side < 2; side++) {
        aim(judge, side, row_reached(judge, side, 0));
        const scatter own = scatter_of(judge, side, FEW);
        if (judge->sides[side].count < FEW || own.along > 0.2 * own.all)
            return false;
    }
    return true;
}

/* They are three times as long as wide, hardly overlap, and bend by less than 60 degrees where they
 * meet. It leaves each one's axis. */
static bool form_a_line(const line_judge *judge, int most)
{
    find_means(judge, most);
    scatter both = {0};
    for (int side = 0; side < 2; side++) {
        aim(judge, side, vector_at(judge, MEANS + side));
        const scatter own = scatter_of(judge, side, most);
        if (own.behind > taken_of(judge, side, most) / 8)
            return false;
        both.along += own.along;
        both.all += own.all;
    }
    return both.along > 0.9 * both.all &&
           squared_distance(judge->points->dim, vector_at(judge, AXES),
                            vector_at(judge, AXES + 1)) > 3;
}

bool lie_end_to_end(line_judge *judge, meeting at)
{
    walk_sides(judge, at, FEW);
    return form_a_line(judge, FEW) || form_a_line(judge, FEW / 2);
}

/* ---- The dip ---- */

/* Places both walks on one line, in order. Where they are straight that is by their axes, which a
 * band's width does not disturb. Farther on it is the way walked, which follows a bend. */
static int place_on_line(const line_judge *judge, int straight, double *places)
{
    int count = 0;
    for (int side = 0; side < 2; side++) {
        const walk *own = &judge->sides[side];
        const double *end = row_reached(judge, side, 0);
        const double detour = /* the link counts in full, though it may run askew */
            distance_between(judge, vector_at(judge, MIDDLE), end) - along_axis(judge, side, end);
        double farthest = -INFINITY;
        for (int i = 0; i < own->count; i++) {
            const double place =
                i < straight
                    ? detour + along_axis(judge, side, row_reached(judge, side, i))
                    : farthest + own->reached[i].distance - own->reached[straight - 1].distance;
            farthest = i < straight ? fmax(farthest, place) : farthest;
            places[count++] = side ? place : -place;
        }
    }
    qsort(places, (size_t)count, sizeof *places, compare_numbers);
    return count;
}

/* The log of the likelihood ratio for a lower rate in the dip than in some stretch that adjoins it,
 * of at most `room` gaps from `edge` on. */
static double contrast_with(const double *edge, int direction, int room, int gaps, double length)
{
    double most = 0;
    for (int wanted = 6; room > 0 && wanted < 2 * room + 6; wanted *= 2) {
        const int others = wanted < room ? wanted : room;
        const double stretch = fmax(fabs(edge[direction * others] - *edge), 1e-9 * length);
        const double rate = (gaps + others) / (length + stretch);
        if (gaps < rate * length)
            most = fmax(most,
                        gaps * log(gaps / length / rate) + others * log(others / stretch / rate));
    }
    return most;
}

dip_verdict judge_dip(line_judge *judge, meeting at)
{
    walk_sides(judge, at, MANY);
    if (judge->sides[0].count < FEW / 2 || judge->sides[1].count < FEW / 2)
        return DIP_BESIDE_FEW;
    int straight = MANY;
    while (straight >= FEW / 2 && !form_a_line(judge, straight))
        straight /= 2;
    if (straight < FEW / 2)
        return DIP_IN_NO_LINE;
    double places[2 * MANY];
    const int count = place_on_line(judge, straight, places);
    const int middle = judge->sides->count;
    /* A dip could have been at any point, so chance reaches the log of their number. */
    const double bound = log(judge->points->count);
    for (int before = 1; before <= middle; before += 1 + before / 2)
        for (int after = 0; middle + after < count; after += 1 + after / 2) {
            const double *first = places + middle - before;
            const double *last = places + middle + after;
            const int gaps = before + after;
            const double length = (*last - *first) / 2; /* a line may thin out to a half */
            if (contrast_with(first, -1, middle - before, gaps, length) > bound &&
                contrast_with(last, 1, count - 1 - middle - after, gaps, length) > bound)
                return DIP_BEYOND_CHANCE;
        }
    return DIP_BY_CHANCE;
}

/* ---- Breaks ---- */

/* Chance gives a line one end to some 2,000 points, and all pairs of them are measured. */
static int most_ends(const distinct_points *points)
{
    return (int)fmin(512 + points->count / 512.0, 16384);
}

/* Points on a line whose links all lead one way, the plainest first. Returns their count. */
static int find_ends(const line_judge *judge, const density *widest, step *ends)
{
    const int dim = judge->points->dim;
    int count = 0;
    for (int point = 0; judge->link_count > 0 && point < judge->points->count; point++) {
        if (apparent_dimension(widest[point].evenness) > 2.4)
            continue;
        double *mean = memset(judge->vectors, 0, (size_t)dim * sizeof *mean);
        double reach = 0;
        for (int i = 0; i < judge->link_count; i++) {
            const double *other = row_at(judge, judge->links[(size_t)point * LINKS + i]);
            reach += distance_between(judge, row_at(judge, point), other) / judge->link_count;
            for (int d = 0; d < dim; d++)
                mean[d] += other[d] / judge->link_count;
        }
        const double balance = 1 - distance_between(judge, row_at(judge, point), mean) / reach;
        if (balance < 0.25)
            ends[count++] = (step){balance, point};
    }
    qsort(ends, (size_t)count, sizeof *ends, compare_numbers);
    return (int)fmin(count, most_ends(judge->points));
}

/* Whether `b` lies within 45 degrees of straight on from the end `a`, which has no link to it. */
static bool faces(const line_judge *judge, int a, int b)
{
    const int32_t *links = judge->links + (size_t)a * LINKS;
    for (int i = 0; i < judge->link_count; i++)
        if (links[i] == b)
            return false;
    const double *back = row_at(judge, links[judge->link_count - 1]);
    const double behind = distance_between(judge, back, row_at(judge, a));
    const double ahead = distance_between(judge, row_at(judge, a), row_at(judge, b));
    return squared_distance(judge->points->dim, back, row_at(judge, b)) >
           behind * behind + ahead * ahead + M_SQRT2 * behind * ahead;
}

/* Two are a break if each is the other's nearest that it faces. */
static void pair_ends(line_judge *judge, const step *ends, int count, int *nearest)
{
    for (int a = 0; a < count; a++) {
        const int own = ends[a].point;
        double least = INFINITY;
        nearest[a] = a;
        for (int b = 0; b < count; b++) {
            const int other = ends[b].point;
            const double square =
                squared_distance(judge->points->dim, row_at(judge, own), row_at(judge, other));
            if (b != a && square < least && faces(judge, own, other) && faces(judge, other, own)) {
                least = square;
                nearest[a] = b;
            }
        }
        if (nearest[a] < a && nearest[nearest[a]] == a)
            judge->breaks[judge->break_count++] = (point_pair){{own, ends[nearest[a]].point}};
    }
}

line_judge make_line_judge(throng_queue *queue, const neighbourhoods *graph, const density *widest,
                           const distinct_points *points)
{
    const size_t count = (size_t)graph->count;
    line_judge own = {.points = points, .link_count = graph->link_count};
    own.links = throng_queue_export(queue, graph->links, count * LINKS, sizeof *own.links);
    own.visits = throng_queue_allocate_on_host(queue, count, sizeof *own.visits);
    own.sides = throng_queue_allocate_on_host(queue, 2, sizeof *own.sides);
    own.vectors =
        throng_queue_allocate_on_host(queue, VECTORS * (size_t)points->dim, sizeof(double));
    const size_t most = (size_t)most_ends(points);
    own.breaks = throng_queue_allocate_on_host(queue, most, sizeof *own.breaks);
    int *nearest = throng_queue_allocate_on_host(queue, most, sizeof *nearest);
    step *ends = throng_queue_allocate_on_host(queue, count, sizeof *ends);
    if (throng_queue_works(queue))
        pair_ends(&own, ends, find_ends(&own, widest, ends), nearest);
    free(nearest);
    free(ends);
    return own;
}

void release_line_judge(line_judge *judge)
{
    free(judge->links);
    free(judge->visits);
    free(judge->sides);
    free(judge->vectors);
    free(judge->breaks);
}
