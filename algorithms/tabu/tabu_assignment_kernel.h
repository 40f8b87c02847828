/* Robust tabu search (Taillard, 1991) for quadratic assignment.
 *
 * A generation is a stint of every walk, made in a stage from the matrices alone. The core then
 * scores each walk's best permutation afresh, so no reported value comes from a delta.
 *
 * Entry (i, j) of a walk's board is what item i would cost at item j's place, with half of what a
 * swap owes for the flow between the two. With d the diagonal, swapping i and j gains
 *
 *     d[i] + d[j] - (i, j) - (j, i)
 *
 * A move adds the product of two vectors to the whole board and mends O(n) entries, so no delta is
 * ever summed again. Costs come in layers: one if either matrix is symmetric, or else two.
 *
 * Pairs are kept as (i, i + 1 + k) around a circle, so that the triangle becomes a rectangle. One
 * plane has their entries (i, j), and a second their entries (j, i).
 */
#ifndef TABU_ASSIGNMENT_KERNEL_H
#define TABU_ASSIGNMENT_KERNEL_H

#ifndef TABU_POOL_H
#include "tabu_pool.h"
#endif

/* A step in i or k moves so far within a plane: lanes run along k on a CPU and along i on a GPU. */
enum { TABU_LAYERS = TABU_OWN_CONSTANTS, TABU_I_STEP, TABU_K_STEP, TABU_PLANE, TABU_STINT };
enum { TABU_BOARDS = TABU_OWN_ARRAYS };
enum { TABU_RENEW, TABU_WALK, TABU_CHARGE, TABU_ASSIGNMENT_STAGES };

enum { TABU_PADDING = 16, TABU_K_BITS = 12, TABU_NO_MOVE = 1 << 30 };

typedef struct tabu_board {
    throng_real *entries;
    /* Vectors over the free items, each twice over so that i + 1 + k needs no wrapping. */
    throng_real *diagonal, *flow_gaps, *distance_gaps;
    int *free_at; /* the move from which item i may return to item j's place; laid out as entries */
    int *places;
} tabu_board;

THRONG_FUNCTION int tabu_vector_length(int free_count)
{
    return 2 * free_count + TABU_PADDING;
}

THRONG_FUNCTION size_t tabu_board_bytes(const size_t real_size, int n, int free_count, int plane)
{
    const size_t reals = 2 * (size_t)plane + 5 * (size_t)tabu_vector_length(free_count);
    return (reals * real_size + (2 * (size_t)plane + (size_t)n) * sizeof(int) + 127) / 128 * 128;
}

THRONG_FUNCTION size_t tabu_own_board_bytes(const throng_search *search)
{
    return tabu_board_bytes(sizeof(throng_real), search->dim, tabu_free_count(search),
                            throng_constant(search, TABU_PLANE));
}

THRONG_FUNCTION char *tabu_stored_board(const throng_search *search, int walker)
{
    return (char *)throng_state(search, TABU_BOARDS) +
           (size_t)walker * tabu_own_board_bytes(search);
}

THRONG_FUNCTION tabu_board tabu_board_in(const throng_search *search, char *bytes)
{
    const int length = tabu_vector_length(tabu_free_count(search));
    tabu_board board;
    board.entries = (throng_real *)bytes;
    board.diagonal = board.entries + 2 * throng_constant(search, TABU_PLANE);
    board.flow_gaps = board.diagonal + length;
    board.distance_gaps = board.flow_gaps + 2 * length;
    board.free_at = (int *)(board.distance_gaps + 2 * length);
    board.places = board.free_at + 2 * throng_constant(search, TABU_PLANE);
    return board;
}

THRONG_FUNCTION int tabu_pair_index(const throng_search *search, int i, int k)
{
    return i * throng_constant(search, TABU_I_STEP) + k * throng_constant(search, TABU_K_STEP);
}

/* Items that face each other across the circle are a pair once. */
THRONG_FUNCTION int tabu_entry_index(const throng_search *search, int i, int j)
{
    const int count = tabu_free_count(search);
    const int ahead = j > i ? j - i : j - i + count;
    return 2 * ahead < count + (i < j) ? tabu_pair_index(search, i, ahead - 1)
                                       : throng_constant(search, TABU_PLANE) +
                                             tabu_pair_index(search, j, count - ahead - 1);
}

/* ---- The matrices: each layer's flows and distances, without diagonals, and then those ---- */

THRONG_FUNCTION const throng_real *tabu_matrix_row(const throng_search *search, int matrix, int row)
{
    return (const throng_real *)throng_state(search, TABU_MATRICES) +
           (matrix * search->dim + row) * search->dim;
}

THRONG_FUNCTION throng_real tabu_flow(const throng_search *search, int layer, int item, int other)
{
    return tabu_matrix_row(search, 2 * layer, item)[other];
}

THRONG_FUNCTION throng_real tabu_distance(const throng_search *search, int layer, int place,
                                          int other)
{
    return tabu_matrix_row(search, 2 * layer + 1, place)[other];
}

/* Times the distance both ways, this is half of what a pair's swap owes for their own flow. */
THRONG_FUNCTION throng_real tabu_flow_between(const throng_search *search, int item, int other)
{
    return throng_constant(search, TABU_LAYERS) == 1
               ? tabu_flow(search, 0, item, other)
               : (tabu_flow(search, 0, item, other) + tabu_flow(search, 1, item, other)) / 2;
}

THRONG_FUNCTION throng_real tabu_distance_between(const throng_search *search, int place, int other)
{
    return throng_constant(search, TABU_LAYERS) == 1
               ? tabu_distance(search, 0, place, other)
               : tabu_distance(search, 0, place, other) + tabu_distance(search, 1, place, other);
}

THRONG_FUNCTION throng_real tabu_cost_alone(const throng_search *search, int item, int place)
{
    const throng_real *diagonals =
        tabu_matrix_row(search, 2 * throng_constant(search, TABU_LAYERS), 0);
    return diagonals[item] * diagonals[search->dim + place];
}

/* ---- What one thread does for free item j ---- */

THRONG_FUNCTION void tabu_set_twice(const throng_search *search, throng_real *vector, int j,
                                    throng_real value)
{
    vector[j] = vector[j + tabu_free_count(search)] = value;
}

/* Leaves the board with all but the sums over other items, which tabu_build adds. */
THRONG_FUNCTION void tabu_clear(const throng_search *search, const tabu_board *board, int j)
{
    const int count = tabu_free_count(search);
    const int plane = throng_constant(search, TABU_PLANE);
    const int item = tabu_item(search, j);
    const int place = board->places[item];
    for (int k = 0; k < plane / count; k++) {
        const int index = tabu_pair_index(search, j, k);
        const int other = tabu_item(search, (j + 1 + k) % count);
        const int other_place = board->places[other];
        const bool is_pair = 2 * (k + 1) < count + (j + 1 + k < count);
        const throng_real owed = tabu_flow_between(search, item, other) *
                                 tabu_distance_between(search, place, other_place);
        board->entries[index] =
            is_pair ? tabu_cost_alone(search, item, other_place) + owed : INFINITY;
        board->entries[plane + index] = tabu_cost_alone(search, other, place) + owed;
        board->free_at[index] = board->free_at[plane + index] = 0;
    }
    tabu_set_twice(search, board->diagonal, j, tabu_cost_alone(search, item, place));
}

THRONG_FUNCTION throng_real tabu_set_gaps(const throng_search *search, const tabu_board *board,
                                          int layer, int j, throng_real flow, throng_real distance,
                                          throng_real diagonal)
{
    const int offset = layer * tabu_vector_length(tabu_free_count(search));
    tabu_set_twice(search, board->flow_gaps + offset, j, flow);
    tabu_set_twice(search, board->distance_gaps + offset, j, distance);
    return throng_fma(flow, distance, diagonal);
}

/* Readies the product that adds one item's flows to the board. */
THRONG_FUNCTION void tabu_build(const throng_search *search, const tabu_board *board, int added,
                                int j)
{
    const int item = tabu_item(search, j);
    throng_real diagonal = board->diagonal[j];
    for (int layer = 0; layer < throng_constant(search, TABU_LAYERS); layer++)
        diagonal = tabu_set_gaps(
            search, board, layer, j, tabu_flow(search, layer, added, item),
            tabu_distance(search, layer, board->places[added], board->places[item]), diagonal);
    tabu_set_twice(search, board->diagonal, j, diagonal);
}

typedef struct tabu_move {
    int r, s; /* among the free items */
    int r_item, s_item;
    int r_place, s_place; /* before the move */
} tabu_move;

THRONG_FUNCTION tabu_move tabu_decode(const throng_search *search, const tabu_board *board,
                                      int code)
{
    tabu_move move;
    move.r = code >> TABU_K_BITS;
    move.s = move.r + 1 + (code & ((1 << TABU_K_BITS) - 1));
    move.s -= move.s < tabu_free_count(search) ? 0 : tabu_free_count(search);
    move.r_item = tabu_item(search, move.r);
    move.s_item = tabu_item(search, move.s);
    move.r_place = board->places[move.r_item];
    move.s_place = board->places[move.s_item];
    return move;
}

/* For an item that stays: the two places change names, and their holders' flows with it change
 * length. */
THRONG_FUNCTION void tabu_mend_bystander(const throng_search *search, const tabu_board *board,
                                         tabu_move move, int j, int place)
{
    const int plane = throng_constant(search, TABU_PLANE);
    const throng_real r_flow = tabu_flow_between(search, move.r_item, tabu_item(search, j));
    const throng_real s_flow = tabu_flow_between(search, move.s_item, tabu_item(search, j));
    const throng_real r_distance = tabu_distance_between(search, move.r_place, place);
    const throng_real s_distance = tabu_distance_between(search, move.s_place, place);
    const int jr = tabu_entry_index(search, j, move.r);
    const int js = tabu_entry_index(search, j, move.s);
    const throng_real at_r = board->entries[jr];
    board->entries[jr] = throng_fma(r_flow - s_flow, s_distance, board->entries[js]);
    board->entries[js] = throng_fma(s_flow - r_flow, r_distance, at_r);
    board->entries[jr < plane ? jr + plane : jr - plane] += r_flow * (s_distance - r_distance);
    board->entries[js < plane ? js + plane : js - plane] += s_flow * (r_distance - s_distance);
    tabu_exchange(board->free_at, jr, js);
}

/* Readies the product that makes the move, and mends the entries that it does not cover. It leaves
 * `places` alone, and returns the item's new one. `free_at` is for r or s, if j is one. */
THRONG_FUNCTION int tabu_prepare(const throng_search *search, const tabu_board *board,
                                 tabu_move move, int j, int free_at)
{
    const int item = tabu_item(search, j);
    const int place = j == move.r ? move.s_place : j == move.s ? move.r_place : board->places[item];
    throng_real diagonal = board->diagonal[j];
    if (j == move.r || j == move.s) {
        const int index = tabu_entry_index(search, j, move.r + move.s - j);
        const throng_real owed = tabu_flow_between(search, move.r_item, move.s_item) *
                                 tabu_distance_between(search, move.r_place, move.s_place);
        const throng_real left_behind = diagonal + owed;
        diagonal = board->entries[index] - owed;
        board->entries[index] = left_behind;
        board->free_at[index] = free_at;
    } else {
        tabu_mend_bystander(search, board, move, j, place);
    }
    for (int layer = 0; layer < throng_constant(search, TABU_LAYERS); layer++)
        diagonal = tabu_set_gaps(search, board, layer, j,
                                 tabu_flow(search, layer, move.r_item, item) -
                                     tabu_flow(search, layer, move.s_item, item),
                                 tabu_distance(search, layer, move.s_place, place) -
                                     tabu_distance(search, layer, move.r_place, place),
                                 diagonal);
    tabu_set_twice(search, board->diagonal, j, diagonal);
    return place;
}

/* ---- A pair ---- */

/* An item's part of the board's vectors. */
typedef struct tabu_side {
    throng_real diagonal, flow, distance, second_flow, second_distance;
} tabu_side;

THRONG_FUNCTION tabu_side tabu_side_of(const throng_search *search, const tabu_board *board,
                                       int layers, int j)
{
    const int second = j + tabu_vector_length(tabu_free_count(search));
    const tabu_side side = {board->diagonal[j], board->flow_gaps[j], board->distance_gaps[j],
                            layers > 1 ? board->flow_gaps[second] : 0,
                            layers > 1 ? board->distance_gaps[second] : 0};
    return side;
}

/* What makes a swap allowed: either item may return by now, or it beats the walk's best. */
typedef struct tabu_rule {
    int now;
    throng_real aspiring_gain;
} tabu_rule;

THRONG_FUNCTION tabu_rule tabu_rule_of(const tabu_walker *walker)
{
    const tabu_rule rule = {walker->moves, (throng_real)(walker->height - walker->lowest)};
    return rule;
}

/* Minus infinity if the swap is not allowed. `back` is the index in the second plane. */
THRONG_FUNCTION throng_real tabu_gain(const tabu_board *board, tabu_rule rule, int forth, int back,
                                      throng_real diagonals, throng_real entries)
{
    const throng_real gain = diagonals - entries;
    const int first_free =
        board->free_at[forth] < board->free_at[back] ? board->free_at[forth] : board->free_at[back];
    const throng_real ban =
        ((first_free > rule.now) & (gain <= rule.aspiring_gain)) ? -INFINITY : 0;
    return gain + ban;
}

/* Adds the readied product to the pair's entries, and returns its gain. */
THRONG_FUNCTION throng_real tabu_update_pair(const tabu_board *board, tabu_rule rule, int layers,
                                             int forth, int back, const tabu_side *own,
                                             const tabu_side *other)
{
    throng_real there = throng_fma(own->flow, other->distance, board->entries[forth]);
    throng_real here = throng_fma(other->flow, own->distance, board->entries[back]);
    if (layers > 1) {
        there = throng_fma(own->second_flow, other->second_distance, there);
        here = throng_fma(other->second_flow, own->second_distance, here);
    }
    board->entries[forth] = there;
    board->entries[back] = here;
    return tabu_gain(board, rule, forth, back, own->diagonal + other->diagonal, there + here);
}

/* ---- A walk ---- */

/* Each walk's share of the budget, lower indices first, after one evaluation for its result. */
THRONG_FUNCTION int tabu_allowed_moves(const throng_search *search, int walker)
{
    const int64_t stint = throng_constant(search, TABU_STINT);
    const int64_t searches = throng_constant(search, TABU_SEARCHES);
    const int64_t left = throng_evaluations_left(search) - searches;
    const int64_t share = left <= 0 ? 0 : left / searches + (walker < left % searches);
    return (int)(share < stint ? share : stint);
}

/* Counts a move of the walk, and returns whether it leads to the walk's best. */
THRONG_FUNCTION bool tabu_count_move(tabu_walker *walker, double gain)
{
    walker->moves++;
    walker->height -= gain;
    const bool improves = walker->height < walker->lowest;
    walker->lowest = improves ? walker->height : walker->lowest;
    walker->idle = improves ? 0 : walker->idle + 1;
    return improves;
}

/* For r and s, which are told apart by `is_r`: when it may undo the walk's latest move. */
THRONG_FUNCTION int tabu_free_time(const throng_search *search, int index,
                                   const tabu_walker *walker, int spent, bool is_r)
{
    const throng_words random =
        throng_random(search, search->generation, index, TABU_DRAW_MOVES + spent);
    return walker->moves + 1 + tabu_tenure(search, is_r ? random.word[0] : random.word[1]);
}

/* On one thread. */
THRONG_FUNCTION void tabu_end_stint(const throng_search *search, int index,
                                    const tabu_walker *walker, int spent)
{
    tabu_walker *stored = tabu_walker_of(search, index);
    *stored = *walker;
    stored->over = walker->built > search->dim &&
                   (walker->next_move == TABU_NO_MOVE || tabu_is_impatient(search, walker));
    ((int32_t *)throng_state(search, TABU_SPENT))[index] = spent;
}

/* Updates the whole board and finds the best allowed move, the first among equals. */
THRONG_FUNCTION void tabu_scan(const throng_search *search, const tabu_board *board, int layers,
                               int k_step, tabu_walker *walker)
{
    const int plane = throng_constant(search, TABU_PLANE);
    const int length = plane / tabu_free_count(search);
    const tabu_rule rule = tabu_rule_of(walker);
    throng_real best = -INFINITY;
    int best_i = 0;
    for (int i = 0; i < tabu_free_count(search); i++) {
        const tabu_side own = tabu_side_of(search, board, layers, i);
        const int first = tabu_pair_index(search, i, 0);
        throng_real most = -INFINITY; /* not `best`, or each row would wait for the last */
        THRONG_TEAM_MAX (most, k, length) {
            const tabu_side other = tabu_side_of(search, board, layers, i + 1 + k);
            const throng_real gain = tabu_update_pair(board, rule, layers, first + k * k_step,
                                                      plane + first + k * k_step, &own, &other);
            most = gain > most ? gain : most;
        }
        best_i = most > best ? i : best_i;
        best = most > best ? most : best;
    }
    walker->next_move = TABU_NO_MOVE;
    walker->next_gain = best;
    for (int k = length - 1; k >= 0 && best > -INFINITY; k--) {
        const int forth = tabu_pair_index(search, best_i, k);
        const throng_real gain =
            tabu_gain(board, rule, forth, plane + forth,
                      board->diagonal[best_i] + board->diagonal[best_i + 1 + k],
                      board->entries[forth] + board->entries[plane + forth]);
        walker->next_move = gain == best ? best_i << TABU_K_BITS | k : walker->next_move;
    }
    throng_meet();
}

THRONG_FUNCTION void tabu_make_move(const throng_search *search, const tabu_board *board, int index,
                                    tabu_walker *walker, int spent)
{
    const tabu_move move = tabu_decode(search, board, walker->next_move);
    const bool improves = tabu_count_move(walker, walker->next_gain);
    const int r_free_at = tabu_free_time(search, index, walker, spent, true);
    const int s_free_at = tabu_free_time(search, index, walker, spent, false);
    THRONG_TEAM_FOR (j, tabu_free_count(search))
        tabu_prepare(search, board, move, j, j == move.r ? r_free_at : s_free_at);
    if (THRONG_TEAM_LEADER)
        tabu_exchange(board->places, move.r_item, move.s_item);
    if (improves)
        tabu_copy(search, tabu_row(search, index, TABU_BEST), board->places);
}

THRONG_FUNCTION void tabu_walk(const throng_search *search, int index)
{
    const tabu_board board = tabu_board_in(search, tabu_stored_board(search, index));
    tabu_walker walker = *tabu_walker_of(search, index);
    const int allowed = tabu_allowed_moves(search, index);
    int spent = 0;
    if (walker.built == 0) {
        tabu_copy(search, board.places, tabu_row(search, index, TABU_CURRENT));
        tabu_copy(search, tabu_row(search, index, TABU_BEST), board.places);
        THRONG_TEAM_FOR (j, tabu_free_count(search))
            tabu_clear(search, &board, j);
        walker.built = 1;
    }
    for (int pass = 0; pass < throng_constant(search, TABU_STINT) && spent < allowed; pass++) {
        if (walker.built <= search->dim) {
            THRONG_TEAM_FOR (j, tabu_free_count(search))
                tabu_build(search, &board, walker.built - 1, j);
            walker.built++;
        } else if (walker.next_move != TABU_NO_MOVE) {
            tabu_make_move(search, &board, index, &walker, spent++);
        } else {
            break;
        }
        /* Constants, for the sake of a CPU's vector loops. */
        if (throng_constant(search, TABU_K_STEP) != 1)
            tabu_scan(search, &board, throng_constant(search, TABU_LAYERS),
                      throng_constant(search, TABU_K_STEP), &walker);
        else if (throng_constant(search, TABU_LAYERS) == 1)
            tabu_scan(search, &board, 1, 1, &walker);
        else
            tabu_scan(search, &board, 2, 1, &walker);
    }
    throng_meet();
    if (THRONG_TEAM_LEADER)
        tabu_end_stint(search, index, &walker, spent);
}

THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int item)
{
    if (stage == TABU_RENEW)
        tabu_renew(search, item);
    else if (search->age > 0)
        tabu_walk(search, item);
    else if (THRONG_TEAM_LEADER)
        ((int32_t *)throng_state(search, TABU_SPENT))[item] = 0;
}

/* ---- The phases ---- */

THRONG_FUNCTION void throng_propose(const throng_search *search, int candidate,
                                    throng_real *__restrict__ x)
{
    tabu_write_point(search, tabu_row(search, candidate, TABU_BEST), x);
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    if (search->age == 0) {
        tabu_accept_start(search, candidate, x, cost);
        return;
    }
    if (throng_is_migrant(search,
                          candidate)) { /* the walk's own best is proposed again next time */
        tabu_make_elite(search, candidate, x, cost);
        return;
    }
    tabu_crown_heir(search, candidate);
    if (THRONG_TEAM_LEADER)
        tabu_walker_of(search, candidate)->best_cost = cost;
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)candidate;
    return tabu_pool_is_spent(search, cost, throng_constant(search, TABU_STINT));
}

#endif
