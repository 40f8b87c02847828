/* Children of permutations. Pinned items stay where they are, so the operators work on a list of
 * the other items' places. */
#include "population.h"

typedef struct free_places {
    int32_t *places;
    int count;
} free_places;

/* For two lists, and a mark for each place. */
size_t variation_bytes(const throng_shape *shape)
{
    return 3 * (size_t)shape->dim * sizeof(int32_t);
}

static int32_t *room_for(const population *own, int list)
{
    return (int32_t *)own->room + (size_t)list * (size_t)own->dim;
}

static bool is_pinned(const population *own, int item)
{
    return own->lower[item] == own->upper[item];
}

static free_places list_parent(const population *own, int place, int list)
{
    free_places listed = {room_for(own, list), 0};
    for (int item = 0; item < own->dim; item++)
        if (!is_pinned(own, item))
            listed.places[listed.count++] = (int32_t)parent_at(own, place)[item];
    return listed;
}

static void write_child(const population *own, free_places listed, double *x)
{
    for (int item = 0, next = 0; item < own->dim; item++)
        x[item] = is_pinned(own, item) ? own->lower[item] : listed.places[next++];
}

static void exchange(free_places listed, int i, int j)
{
    const int32_t held = listed.places[i];
    listed.places[i] = listed.places[j];
    listed.places[j] = held;
}

static void reverse(free_places listed, int first, int last)
{
    while (first < last)
        exchange(listed, first++, last--);
}

static void draw(population *own, double *x)
{
    int32_t *is_taken = memset(room_for(own, 2), 0, (size_t)own->dim * sizeof *is_taken);
    for (int item = 0; item < own->dim; item++)
        is_taken[(int)own->lower[item]] |= is_pinned(own, item);
    free_places listed = {room_for(own, 0), 0};
    for (int place = 0; place < own->dim; place++)
        if (!is_taken[place]) {
            listed.places[listed.count++] = place;
            exchange(listed, listed.count - 1, random_below(own, listed.count));
        }
    write_child(own, listed, x);
}

typedef struct stretch {
    int first, last;
} stretch;

/* Of two items or more, if there are so many. */
static stretch pick_stretch(population *own, int count)
{
    if (count < 2)
        return (stretch){0, count - 1};
    const int a = random_below(own, count);
    const int b = (a + 1 + random_below(own, count - 1)) % count;
    return a < b ? (stretch){a, b} : (stretch){b, a};
}

/* Order crossover (Davis, 1985): a stretch of one parent, and the rest in the other's order. */
static free_places cross_in_order(population *own, int first, int second)
{
    const free_places child = list_parent(own, first, 0);
    const free_places other = list_parent(own, second, 1);
    const stretch kept = pick_stretch(own, child.count);
    int32_t *is_taken = memset(room_for(own, 2), 0, (size_t)own->dim * sizeof *is_taken);
    for (int i = kept.first; i <= kept.last; i++)
        is_taken[child.places[i]] = true;
    for (int from = 0, to = 0; from < other.count; from++) {
        to = to == kept.first ? kept.last + 1 : to;
        if (!is_taken[other.places[from]])
            child.places[to++] = other.places[from];
    }
    return child;
}

static void cross(population *own, int first, int second, double *x, double *twin)
{
    const double *options = own->shape->options;
    const bool crosses = random_share(own) < options[NSGA_CROSSOVER];
    for (int side = 0; side < 2; side++) {
        const int parent = side ? second : first;
        const free_places child = crosses ? cross_in_order(own, parent, side ? first : second)
                                          : list_parent(own, parent, 0);
        for (int left = (int)(options[NSGA_MUTATION] + random_share(own)); left > 0; left--) {
            const stretch turned = pick_stretch(own, child.count);
            reverse(child, turned.first, turned.last);
        }
        write_child(own, child, side ? twin : x);
    }
}

/* The first suits tours, the second assignments, and the third schedules. */
enum { REVERSAL, EXCHANGE, INSERTION, CROSSOVER };

static void suggest_shares(const population *own, double *least)
{
    (void)own;
    for (int kind = 0; kind < OPERATOR_COUNT; kind++)
        least[kind] = 0.1;
}

static void vary(population *own, int kind, int parent, double *x)
{
    const free_places child = kind == CROSSOVER
                                  ? cross_in_order(own, parent, pick_neighbour(own, parent))
                                  : list_parent(own, parent, 0);
    for (bool goes_on = kind != CROSSOVER && child.count > 1; goes_on;
         goes_on = random_share(own) < 0.25) {
        const stretch moved = pick_stretch(own, child.count);
        if (kind == EXCHANGE) {
            exchange(child, moved.first, moved.last);
            continue;
        }
        reverse(child, moved.first, moved.last);
        const int forwards = random_below(own, 2);
        if (kind == INSERTION)
            reverse(child, moved.first + !forwards, moved.last - forwards);
    }
    write_child(own, child, x);
}

const variation permutation_variation = {draw, cross, suggest_shares, vary};
