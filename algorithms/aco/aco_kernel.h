/* Ant colony optimisation for real variables: ACO_R (Socha and Dorigo, 2008), along the axes.
 *
 * An archive holds the best points so far, in order. An ant draws a guide from it by the pheromone,
 * a probability for each rank, and samples a normal distribution around that guide. Before each
 * generation the last one's ants and the archive are ranked together, and the archive is rebuilt.
 *
 * Those contenders are numbered ants first, so a new point displaces an equal old one and the
 * colony can cross a plateau. There are two archives, and generations use them in turn.
 */
#ifndef ACO_KERNEL_H
#define ACO_KERNEL_H

#include <throng/method.h>

#define THRONG_METHOD_HAS_WORK

enum { ACO_ARCHIVE, ACO_Q, ACO_XI, ACO_RESTART };
enum { ACO_POINTS, ACO_COSTS, ACO_RANKING, ACO_DEVIATIONS, ACO_WEIGHTS, ACO_PHEROMONE };
enum { ACO_WEIGH, ACO_ACCUMULATE, ACO_RANK, ACO_REBUILD, ACO_STAGE_COUNT };

/* A guide's deviations are measured against so many members at most, so many in one pass. */
enum { ACO_WITNESSES = 64, ACO_AT_ONCE = 8 };

typedef struct aco_colony {
    double best_cost; /* since the last restart */
    int64_t idle;     /* generations since that improved */
} aco_colony;

THRONG_FUNCTION int aco_archive_size(int population, double option)
{
    return option > 1 ? (int)option : option > 0 ? 2 : population > 400 ? population / 8 : 50;
}

THRONG_FUNCTION int aco_size(const throng_search *search)
{
    return aco_archive_size(search->population, throng_number(search, ACO_ARCHIVE));
}

/* How many ranks can be drawn: beyond four standard deviations a weight counts as nothing. */
THRONG_FUNCTION int aco_guide_count(const throng_search *search)
{
    const double reach = 4 * throng_number(search, ACO_Q) * aco_size(search) + 1;
    return reach < aco_size(search) ? (int)reach : aco_size(search);
}

/* Until it is, ants go anywhere. */
THRONG_FUNCTION bool aco_archive_is_full(const throng_search *search)
{
    return search->age * search->population >= aco_size(search);
}

THRONG_FUNCTION throng_real *aco_member(const throng_search *search, int64_t generation, int rank)
{
    return throng_row(search, ACO_POINTS,
                      search->population + (int)(generation & 1) * aco_size(search) + rank);
}

/* ---- Before a generation ---- */

/* Whole numbers add up alike in any order. They are scaled so that their sum fits. */
THRONG_FUNCTION void aco_weigh(const throng_search *search, int rank)
{
    const int guides = aco_guide_count(search);
    const double distance = rank / (throng_number(search, ACO_Q) * aco_size(search));
    const double weight = rank < guides ? exp(-distance * distance / 2) * 0x1p30 / guides : 0;
    if (THRONG_TEAM_LEADER)
        ((uint32_t *)throng_state(search, ACO_WEIGHTS))[rank] = (uint32_t)weight;
}

/* The point that has won a rank, where it lies before the rebuilding. */
THRONG_FUNCTION const throng_real *aco_winner(const throng_search *search, int rank)
{
    const int index = ((const throng_ranked *)throng_state(search, ACO_RANKING))[rank].index;
    const int ants = search->population;
    const int old_archive = (int)(~search->generation & 1) * aco_size(search);
    return throng_row(search, ACO_POINTS, index < ants ? index : index + old_archive);
}

/* xi times the guide's mean distance from the other members, on each axis. In a large archive,
 * members at even intervals from the guide stand for the rest. */
THRONG_FUNCTION void aco_measure(const throng_search *search, int rank)
{
    const int size = aco_size(search);
    const int witnesses = size < ACO_WITNESSES ? size : ACO_WITNESSES;
    const throng_real share =
        (throng_real)(throng_number(search, ACO_XI) / (witnesses > 1 ? witnesses - 1 : 1));
    const throng_real *guide = aco_winner(search, rank);
    throng_real *deviations = throng_row(search, ACO_DEVIATIONS, rank);
    for (int first = 0; first < witnesses; first += ACO_AT_ONCE) {
        const throng_real *others[ACO_AT_ONCE];
        for (int i = 0; i < ACO_AT_ONCE; i++) {
            const int step = first + i < witnesses ? first + i : 0; /* the guide adds nothing */
            const int other = rank + (size > witnesses ? step * size / ACO_WITNESSES : step);
            others[i] = aco_winner(search, other < size ? other : other - size);
        }
        THRONG_EACH_COORDINATE (d, search) {
            const throng_real so_far = deviations[d];
            throng_real sum = 0;
            for (int i = 0; i < ACO_AT_ONCE; i++)
                sum += fabs(others[i][d] - guide[d]);
            deviations[d] = throng_fma(share, sum, first > 0 ? so_far : 0);
        }
    }
}

THRONG_FUNCTION void aco_rebuild(const throng_search *search, int rank)
{
    const throng_ranked *ranking = (const throng_ranked *)throng_state(search, ACO_RANKING);
    double *costs = (double *)throng_state(search, ACO_COSTS);
    if (THRONG_TEAM_LEADER) /* a restart empties the archive */
        costs[search->population + rank] = search->age > 0 ? ranking[rank].cost : INFINITY;
    const throng_real *winner = aco_winner(search, rank);
    throng_real *member = aco_member(search, search->generation, rank);
    THRONG_EACH_COORDINATE (d, search)
        member[d] = winner[d];
    if (rank < aco_guide_count(search) && aco_archive_is_full(search))
        aco_measure(search, rank);
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int item)
{
    if (stage == ACO_WEIGH)
        aco_weigh(search, item);
    else
        aco_rebuild(search, item);
}

/* ---- The ants ---- */

/* The pheromone is kept as running sums of the weights. */
THRONG_FUNCTION int aco_draw_guide(const throng_search *search, int candidate)
{
    const uint32_t *sums = (const uint32_t *)throng_state(search, ACO_PHEROMONE);
    int count = aco_guide_count(search);
    const uint32_t word = throng_random(search, search->generation, candidate, 0).word[0];
    const int drawn = throng_below(word, (int)throng_gather_word(search, sums, count - 1));
    int rank = 0;
    for (; count > 1; count -= count / 2) {
        const int middle = rank + count / 2;
        rank = (int)throng_gather_word(search, sums, middle - 1) <= drawn ? middle : rank;
    }
    return rank;
}

THRONG_FUNCTION void throng_start(const throng_search *search, int candidate,
                                  throng_real *__restrict__ x)
{
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate)
        x[d] = throng_anywhere(search, d, throng_noise_word(&noise, d, 0));
}

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    if (!aco_archive_is_full(search)) {
        throng_start(search, candidate, x);
        return;
    }
    const int rank = aco_draw_guide(search, candidate);
    const throng_real *guide = aco_member(search, search->generation, rank);
    const throng_real *deviations = throng_row(search, ACO_DEVIATIONS, rank);
    THRONG_EACH_COORDINATE_WITH_NOISE (d, noise, search, candidate) {
        const throng_real normal =
            throng_normal(throng_noise_word(&noise, d, 0), throng_noise_word(&noise, d, 1));
        const throng_real drawn = throng_fma(normal, throng_gather(search, deviations, d),
                                             throng_gather(search, guide, d));
        /* Reflected: held at a wall, the archive would pile up there and lose that axis. */
        const throng_real wall =
            throng_clamp(drawn, throng_lower(search, d), throng_upper(search, d));
        x[d] = wall + (wall - drawn);
    }
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    throng_real *ant = throng_row(search, ACO_POINTS, candidate);
    THRONG_EACH_COORDINATE (d, search)
        ant[d] = x[d];
    if (THRONG_TEAM_LEADER)
        ((double *)throng_state(search, ACO_COSTS))[candidate] = cost;
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)candidate;
    aco_colony *colony = (aco_colony *)throng_variables(search);
    if (search->age == 0 || cost < colony->best_cost) {
        colony->best_cost = cost;
        colony->idle = 0;
        return false;
    }
    /* A few ants need many generations to renew the archive once. */
    const int renewal = (aco_size(search) - 1) / search->population + 1;
    return (double)++colony->idle == throng_number(search, ACO_RESTART) * renewal;
}

#endif
