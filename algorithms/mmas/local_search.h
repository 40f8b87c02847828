/* 2-opt and 3-opt over the candidate lists, from the nodes in an ant's queue.
 *
 * In Lin and Kernighan's terms, a move removes the edges t1-t2, t3-t4 and t5-t6, and adds t2-t3,
 * t4-t5 and t6-t1; 2-opt closes with t4-t1. Each partial sum must gain, which loses no move and
 * leaves few to try. Or-opt's moves are among these. Where distances differ by direction, only the
 * move that reverses nothing is tried. The first that shortens the tour is made.
 */
#ifndef MMAS_LOCAL_SEARCH_H
#define MMAS_LOCAL_SEARCH_H

#ifndef MMAS_CONSTRUCTION_H
#include "construction.h"
#endif

/* Seen in the direction in which t2 follows t1. */
typedef enum mmas_move_kind {
    MMAS_NO_MOVE,
    MMAS_REVERSAL,          /* t4 precedes t3, and that is all */
    MMAS_TWO_REVERSALS,     /* t4 precedes t3 */
    MMAS_EXCHANGE,          /* t4 follows t3; t2..t5 and t6..t3 trade places */
    MMAS_REVERSALS_IN_PLACE /* t4 follows t3; t2..t6 and t5..t3 each turn round */
} mmas_move_kind;

typedef struct mmas_move {
    mmas_move_kind kind;
    int t1, t2, t3, t4, t5, t6;
} mmas_move;

/* What the edges so far come to. */
typedef struct mmas_balance {
    double gain, removed;
} mmas_balance;

THRONG_FUNCTION mmas_balance mmas_remove(mmas_balance balance, double length)
{
    const mmas_balance after = {balance.gain + length, balance.removed + fabs(length)};
    return after;
}

/* A gain within rounding is none, or equal tours could follow each other for ever. */
THRONG_FUNCTION bool mmas_closes(const mmas_ant *ant, mmas_balance balance, int last, int t1)
{
    return balance.gain - mmas_length(&ant->graph, last, t1) > 1e-13 * balance.removed;
}

/* Completes a move that has its t4, with the candidate `onward` of that node. */
THRONG_FUNCTION mmas_move mmas_try_third_edge(const mmas_ant *ant, mmas_move move, bool t4_follows,
                                              mmas_balance balance, mmas_edge onward)
{
    const int t5 = move.t5 = onward.to;
    balance.gain -= onward.length;
    move.kind = MMAS_NO_MOVE;
    const bool is_inside = mmas_legs(ant, move.t2, t5) < mmas_legs(ant, move.t2, move.t3);
    if (balance.gain <= 0 || t5 == move.t3 || t5 == move.t1 || (t4_follows && !is_inside))
        return move;
    move.t6 = is_inside ? mmas_next(ant, t5) : mmas_previous(ant, t5);
    if (move.t6 != move.t4 &&
        mmas_closes(ant, mmas_remove(balance, mmas_length(&ant->graph, move.t6, t5)), move.t6,
                    move.t1)) {
        move.kind = t4_follows ? MMAS_EXCHANGE : MMAS_TWO_REVERSALS;
        return move;
    }
    if (!t4_follows || ant->graph.is_directed || t5 == move.t2)
        return move;
    move.t6 = mmas_previous(ant, t5);
    if (mmas_closes(ant, mmas_remove(balance, mmas_length(&ant->graph, move.t6, t5)), move.t6,
                    move.t1))
        move.kind = MMAS_REVERSALS_IN_PLACE;
    return move;
}

/* The first way to complete a move that has its t3: by 2-opt, then with each candidate of the node
 * before t3, then with each of the node after it. A warp tries them all at once. */
THRONG_FUNCTION mmas_move mmas_complete(const mmas_ant *ant, mmas_move move, mmas_balance balance,
                                        bool is_deep)
{
    const int before = mmas_previous(ant, move.t3);
    const int after = mmas_next(ant, move.t3);
    const bool is_directed = ant->graph.is_directed;
    move.t4 = before;
    move.kind = MMAS_REVERSAL;
    if (!is_directed &&
        mmas_closes(ant, mmas_remove(balance, mmas_length(&ant->graph, before, move.t3)), before,
                    move.t1))
        return move;
    move.kind = MMAS_NO_MOVE;
    if (!is_deep)
        return move;
#ifdef __CUDACC_RTC__
    for (int first = is_directed ? ant->width : 0; first < 2 * ant->width;
         first += throng_team_width) {
        const int trial = first + throng_team::lane();
        const bool follows = trial >= ant->width;
        move.t4 = follows ? after : before;
        if (trial < 2 * ant->width && move.t4 != move.t1)
            move = mmas_try_third_edge(
                ant, move, follows,
                mmas_remove(balance, mmas_length(&ant->graph, move.t4, move.t3)),
                ant->edges[(move.t4 - follows) * ant->width + trial]);
        if (const unsigned found = mmas_ballot(move.kind != MMAS_NO_MOVE)) {
            const int lane = __ffs(found) - 1;
            return {(mmas_move_kind)mmas_from_lane((int)move.kind, lane),
                    move.t1,
                    move.t2,
                    move.t3,
                    mmas_from_lane(move.t4, lane),
                    mmas_from_lane(move.t5, lane),
                    mmas_from_lane(move.t6, lane)};
        }
    }
#else
    for (int follows = is_directed; follows < 2; follows++) {
        move.t4 = follows ? after : before;
        const mmas_balance so_far =
            mmas_remove(balance, mmas_length(&ant->graph, move.t4, move.t3));
        const mmas_edge *edges = ant->edges + move.t4 * ant->width;
        for (int k = 0; move.t4 != move.t1 && k < ant->width && edges[k].length < so_far.gain; k++)
            if ((move = mmas_try_third_edge(ant, move, follows, so_far, edges[k])).kind)
                return move;
    }
#endif
    return move;
}

THRONG_FUNCTION mmas_move mmas_find_move(const mmas_ant *ant, int t2, bool is_deep)
{
    mmas_move move = {MMAS_NO_MOVE, mmas_previous(ant, t2), t2, 0, 0, 0, 0};
    const double removed = mmas_length(&ant->graph, t2, move.t1);
    const int next = mmas_next(ant, t2);
    for (int k = 0; k < ant->width && !move.kind; k++) {
        const mmas_edge edge = ant->edges[t2 * ant->width + k];
        const mmas_balance balance = {removed - edge.length, fabs(removed)};
        if (balance.gain <= 0)
            break;
        move.t3 = edge.to;
        if (move.t3 != next)
            move = mmas_complete(ant, move, balance, is_deep);
    }
    return move;
}

THRONG_FUNCTION void mmas_make_move(mmas_ant *ant, mmas_move move)
{
    mmas_enqueue(ant, move.t1);
    mmas_enqueue(ant, move.t2);
    mmas_enqueue(ant, move.t3);
    mmas_enqueue(ant, move.t4);
    if (move.kind == MMAS_REVERSAL) {
        mmas_reverse(ant, move.t2, move.t4);
        return;
    }
    mmas_enqueue(ant, move.t5);
    mmas_enqueue(ant, move.t6);
    if (move.kind == MMAS_TWO_REVERSALS) {
        mmas_reverse(ant, move.t2, move.t4);
        mmas_reverse(ant, move.t4, move.t6);
    } else if (move.kind == MMAS_REVERSALS_IN_PLACE) {
        mmas_reverse(ant, move.t2, move.t6);
        mmas_reverse(ant, move.t5, move.t3);
    } else {
        mmas_reverse(ant, move.t2, move.t5);
        mmas_reverse(ant, move.t6, move.t3);
        mmas_reverse(ant, move.t5, move.t6);
    }
}

/* Candidates are where a node may lead. So a directed tour is searched against its direction, in
 * which t2 leads to t1. */
THRONG_FUNCTION void mmas_improve(mmas_ant *ant, bool is_deep)
{
    const int directions = ant->graph.is_directed ? 1 : 2;
    ant->backward ^= ant->graph.is_directed;
    while (ant->waiting > 0) {
        const int node = mmas_dequeue(ant);
        mmas_move move = {MMAS_NO_MOVE, 0, 0, 0, 0, 0, 0};
        for (int tried = 0; tried < directions && !move.kind; tried++) {
            ant->backward ^= tried;
            move = mmas_find_move(ant, node, is_deep);
        }
        if (move.kind)
            mmas_make_move(ant, move);
    }
    ant->backward ^= ant->graph.is_directed;
}

#endif
