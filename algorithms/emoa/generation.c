#include "generation.h"

#include <throng/support/survival.h>

#include "repair.h"
#include "trails.h"

/* The rows that were last asked for: a generation's children, or corrections of some. */
typedef struct asked_batch {
    int64_t generation;
    int32_t corrections, count;
    int32_t slots[];
} asked_batch;

/* How well each operator has done lately, and which one made the child in each slot. */
typedef struct operator_record {
    double uses[OPERATOR_COUNT], survivals[OPERATOR_COUNT];
    unsigned char makers[]; /* from 1; 0 once a child has been judged */
} operator_record;

static bool is_nsga(const throng_shape *shape)
{
    return shape->constants[EMOA_IS_NSGA];
}

bool is_of_permutations(const throng_shape *shape)
{
    return strcmp(shape->kind, "permutation") == 0;
}

/* Fewer at a time make better use of each survivor. */
int count_children(const throng_shape *shape)
{
    return is_nsga(shape) || shape->on_gpu ? shape->population : (shape->population + 1) / 2;
}

static int count_slots(const throng_shape *shape)
{
    return shape->population + count_children(shape);
}

size_t emoa_state_bytes(const throng_shape *shape, int array)
{
    const size_t slots = (size_t)count_slots(shape);
    const size_t for_survival = throng_survival_bytes((int)slots, shape->objective_count);
    const size_t of_twin = (size_t)shape->dim * sizeof(double);
    switch (array) {
    case EMOA_COSTS:
        return slots * (size_t)shape->objective_count * sizeof(double);
    case EMOA_ORDER:
        return slots * sizeof(int32_t);
    case EMOA_POINTS:
        return slots * (size_t)shape->dim * sizeof(double);
    case EMOA_BATCH:
        return sizeof(asked_batch) + (size_t)shape->population * sizeof(int32_t);
    case EMOA_SLOPES:
        return slots * repair_bytes(shape);
    case EMOA_TRAILS:
        return is_nsga(shape) || is_of_permutations(shape) ? 0 : trail_bytes(shape);
    case EMOA_SHARES:
        return sizeof(operator_record) + slots;
    default:
        return of_twin +
               (for_survival > variation_bytes(shape) ? for_survival : variation_bytes(shape));
    }
}

void fill_costs(const throng_shape *shape, int array, void *bytes)
{
    for (size_t i = 0; i < emoa_state_bytes(shape, array) / sizeof(double); i++)
        ((double *)bytes)[i] = INFINITY;
}

static void fill_slot(const throng_host_search *search, int slot, const double *coordinates,
                      const throng_evaluation *evaluation)
{
    const size_t dim = (size_t)search->shape->dim;
    const size_t objectives = (size_t)search->shape->objective_count;
    update_slopes(search, slot, coordinates, evaluation);
    memcpy((double *)search->state[EMOA_POINTS] + (size_t)slot * dim, coordinates,
           dim * sizeof(double));
    memcpy((double *)search->state[EMOA_COSTS] + (size_t)slot * objectives, evaluation->costs,
           objectives * sizeof(double));
}

/* The first generation fills the children's slots too, so that an empty one is never a parent. */
void tell_child(throng_host_search *search, int row, const double *coordinates,
                const throng_evaluation *evaluation)
{
    const asked_batch *batch = search->state[EMOA_BATCH];
    fill_slot(search, batch->slots[row], coordinates, evaluation);
    if (search->generation == 0 && row < count_children(search->shape))
        fill_slot(search, search->shape->population + row, coordinates, evaluation);
}

static void note_parent(const population *own, int child, int parent)
{
    inherit_slopes(own->search, own->order[own->size + child], own->order[parent]);
}

/* ---- NSGA-II and NSGA-III ---- */

/* NSGA-II's parents are in order of merit, so a tournament goes to the lower place. */
static int pick_parent(population *own)
{
    const int place = random_below(own, own->size);
    const int rival = random_below(own, own->size);
    return own->shape->constants[EMOA_RULE] == THRONG_BY_CROWDING && rival < place ? rival : place;
}

static void breed_pairs(population *own, const variation *space, double *spare, double *rows)
{
    for (int child = 0; child < own->children; child += 2) {
        double *x = rows + (size_t)child * (size_t)own->dim;
        const int first = pick_parent(own);
        const int second = pick_parent(own);
        note_parent(own, child, first);
        if (child + 1 < own->children)
            note_parent(own, child + 1, second);
        space->cross(own, first, second, x, child + 1 < own->children ? x + own->dim : spare);
    }
}

/* ---- The default method ---- */

static void survey_objectives(population *own)
{
    for (int m = 0; m < own->objectives; m++) {
        double least = INFINITY;
        double greatest = -INFINITY;
        for (int place = 0; place < own->size; place++) {
            const double cost = costs_at(own, place)[m];
            own->ends[m] = cost < least || place == 0 ? place : own->ends[m];
            least = cost < least ? cost : least;
            greatest = cost > greatest && cost < THRONG_INFEASIBLE_COST ? cost : greatest;
        }
        own->weights[m] = greatest > least ? 1 / (greatest - least) : 0;
    }
}

int pick_neighbour(population *own, int parent)
{
    enum { DRAWS = 8 };
    const double *centre = costs_at(own, parent);
    int nearest = random_below(own, own->size);
    double least = INFINITY;
    for (int draw = 0; draw < DRAWS; draw++) {
        const int place = random_below(own, own->size);
        double square = 0;
        for (int m = 0; m < own->objectives; m++) {
            const double gap = (costs_at(own, place)[m] - centre[m]) * own->weights[m];
            square += gap * gap;
        }
        if (square < least && square > 0) {
            least = square;
            nearest = place;
        }
    }
    return nearest;
}

static void credit_survivors(const population *own, operator_record *record)
{
    const double memory = 0.9;
    for (int kind = 0; kind < OPERATOR_COUNT; kind++) {
        record->uses[kind] *= memory;
        record->survivals[kind] *= memory;
    }
    for (int place = 0; place < own->size + own->children; place++) {
        unsigned char *maker = &record->makers[own->order[place]];
        if (*maker == 0)
            continue;
        record->uses[*maker - 1]++;
        record->survivals[*maker - 1] += place < own->size;
        *maker = 0;
    }
}

/* What their least shares leave goes to the operators by their children's rates of survival. */
static void find_shares(const population *own, const variation *space,
                        const operator_record *record, double *shares)
{
    space->suggest_shares(own, shares);
    double rates[OPERATOR_COUNT];
    double total = 0;
    double left = 1;
    for (int kind = 0; kind < OPERATOR_COUNT; kind++) {
        rates[kind] = (record->survivals[kind] + 0.1) / (record->uses[kind] + 1);
        total += rates[kind];
        left -= shares[kind];
    }
    for (int kind = 0; kind < OPERATOR_COUNT; kind++)
        shares[kind] += left * rates[kind] / total;
}

static void breed_adaptively(population *own, const variation *space, operator_record *record,
                             double *rows)
{
    /* Those have neighbours on one side only, and would lag. At first they would take over. */
    const double share_of_ends = own->generation >= 5 * (int64_t)own->dim ? 0.1 : 0;
    const double share_of_trails = 0.7; /* of those children */
    double shares[OPERATOR_COUNT];
    survey_objectives(own);
    credit_survivors(own, record);
    find_shares(own, space, record, shares);
    const bool has_trails = share_of_ends > 0 && space == &real_variation;
    if (has_trails)
        extend_trails(own);
    for (int child = 0; child < own->children; child++) {
        double *x = rows + (size_t)child * (size_t)own->dim;
        const int end = random_share(own) < share_of_ends ? random_below(own, own->objectives) : -1;
        const int parent = end >= 0 ? own->ends[end] : random_below(own, own->size);
        note_parent(own, child, parent);
        if (has_trails && end >= 0 && random_share(own) < share_of_trails &&
            follow_trail(own, end, x))
            continue;
        int kind = 0;
        for (double left = random_share(own); kind < OPERATOR_COUNT - 1 && left >= shares[kind];)
            left -= shares[kind++];
        record->makers[own->order[own->size + child]] = (unsigned char)(kind + 1);
        space->vary(own, kind, parent, x);
    }
}

/* ---- Any ---- */

static int breed(throng_host_search *search, asked_batch *batch, double *rows)
{
    const throng_shape *shape = search->shape;
    const variation *space = is_of_permutations(shape) ? &permutation_variation : &real_variation;
    double *spare = search->state[EMOA_ROOM];
    population own = {.search = search,
                      .shape = shape,
                      .lower = search->lower,
                      .upper = search->upper,
                      .dim = shape->dim,
                      .objectives = shape->objective_count,
                      .size = shape->population,
                      .children = count_children(shape),
                      .generation = batch->generation,
                      .costs = search->state[EMOA_COSTS],
                      .points = search->state[EMOA_POINTS],
                      .order = search->state[EMOA_ORDER],
                      .room = spare + shape->dim,
                      .counter = (uint64_t)(search->uniform(search) * 0x1p53) << 11};
    if (batch->generation == 0) {
        for (int row = 0; row < own.size; row++) {
            batch->slots[row] = row;
            space->draw(&own, rows + (size_t)row * (size_t)own.dim);
        }
        return own.size;
    }
    const throng_survival survival = {count_slots(shape), own.size, own.objectives,
                                      (throng_survival_rule)shape->constants[EMOA_RULE]};
    throng_survive(own.costs, survival, own.room, search->state[EMOA_ORDER]);
    memcpy(batch->slots, own.order + own.size, (size_t)own.children * sizeof *own.order);
    /* Invalid parents are no guide. Nor are the first ones without bounds, other than the start. */
    if (*costs_at(&own, 0) == INFINITY || (own.generation <= 2 && has_unbounded_variable(&own)))
        for (size_t row = 0; row < (size_t)own.children; row++)
            space->draw(&own, rows + row * (size_t)own.dim);
    else if (is_nsga(shape))
        breed_pairs(&own, space, spare, rows);
    else
        breed_adaptively(&own, space, search->state[EMOA_SHARES], rows);
    return own.children;
}

/* Keeps only those in the batch, and returns how many they are. */
static int correct(const throng_host_search *search, asked_batch *batch, double *rows)
{
    if (search->shape->constants[EMOA_REPAIRED] == 0 ||
        batch->corrections++ >= most_corrections(search, batch->generation))
        return 0;
    int count = 0;
    for (int row = 0; row < batch->count; row++)
        if (write_correction(search, batch->slots[row],
                             rows + (size_t)count * (size_t)search->shape->dim))
            batch->slots[count++] = batch->slots[row];
    return count;
}

int ask_for_children(throng_host_search *search, double *rows)
{
    asked_batch *batch = search->state[EMOA_BATCH];
    if ((batch->count = correct(search, batch, rows)) > 0)
        return batch->count;
    batch->count = breed(search, batch, rows);
    batch->generation++;
    batch->corrections = 0;
    return batch->count;
}
