/* Pattern search, after Hooke and Jeeves (1961). Each candidate is a searcher of its own. The
 * core's local step explores along the axes; this file makes the pattern move, which repeats what
 * the last exploration gained. */
#ifndef PATTERN_KERNEL_H
#define PATTERN_KERNEL_H

#include <throng/method.h>

enum { PATTERN_RESTART };
enum { PATTERN_BASES, PATTERN_MOVES, PATTERN_SEARCHERS };

typedef struct pattern_searcher {
    double cost;  /* of its base, the best point since it began */
    int64_t idle; /* generations since that improved */
} pattern_searcher;

THRONG_FUNCTION pattern_searcher *pattern_searcher_of(const throng_search *search, int candidate)
{
    return (pattern_searcher *)throng_state(search, PATTERN_SEARCHERS) + candidate;
}

THRONG_FUNCTION bool pattern_begins_anew(const throng_search *search, pattern_searcher searcher)
{
    const int64_t patience = (int64_t)throng_number(search, PATTERN_RESTART);
    return search->age == 0 || (patience > 0 && searcher.idle >= patience);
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
    if (pattern_begins_anew(search, *pattern_searcher_of(search, candidate))) {
        throng_start(search, candidate, x);
        return;
    }
    const throng_real *base = throng_row(search, PATTERN_BASES, candidate);
    const throng_real *move = throng_row(search, PATTERN_MOVES, candidate);
    THRONG_EACH_COORDINATE (d, search)
        x[d] = base[d] + move[d];
}

THRONG_FUNCTION void throng_accept(const throng_search *search, int candidate,
                                   const throng_real *__restrict__ x, double cost)
{
    pattern_searcher searcher = *pattern_searcher_of(search, candidate);
    const bool anew = pattern_begins_anew(search, searcher);
    const bool gained = !anew && cost < searcher.cost;
    const bool replaced = anew || gained;
    throng_real *base = throng_row(search, PATTERN_BASES, candidate);
    throng_real *move = throng_row(search, PATTERN_MOVES, candidate);
    THRONG_EACH_COORDINATE (d, search) {
        const throng_real held = base[d];
        move[d] = gained ? x[d] - held : 0;
        base[d] = replaced ? x[d] : held;
    }
    searcher.cost = replaced ? cost : searcher.cost;
    searcher.idle = replaced ? 0 : searcher.idle + 1;
    throng_meet();
    if (THRONG_TEAM_LEADER)
        *pattern_searcher_of(search, candidate) = searcher;
}

THRONG_FUNCTION bool throng_conclude(const throng_search *search, int candidate, double cost)
{
    (void)search, (void)candidate, (void)cost;
    return false; /* each searcher restarts by itself */
}

#endif
