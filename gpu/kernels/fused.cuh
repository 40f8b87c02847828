/* A generation with the objective compiled into it, for the resident and streaming schedules. */
#pragma once

#include <throng_cuda/generation.cuh>

namespace throng::cuda
{

THRONG_FUNCTION double score_candidate(const throng_arguments &arguments,
                                       const throng_search &search, int candidate, throng_real *x)
{
    return throng_score_row(arguments, (char *)x,
                            THRONG_WITH_GRADIENT ? throng_gradient_of(&search, candidate)
                                                 : nullptr);
}

/* A candidate's whole local search, by the lanes that score it. In a pattern search the first of
 * them makes the moves. */
THRONG_FUNCTION throng_batch_best search_locally(const throng_arguments &arguments,
                                                 const throng_search &search, int candidate,
                                                 throng_real *x)
{
    using scorers = throng_lanes<THRONG_OBJECTIVE_WIDTH>;
    const int count = record.batch_size;
    int left = throng_generation_size(search.rules_, &record) - candidate;
    throng_poll poll = {};
#pragma unroll 1
    for (int round = 0; left > 0; round++) {
        const double value = score_candidate(arguments, search, candidate, x);
        left -= count;
        scorers::meet();
        if (THRONG_DESCENDS || scorers::lane() == 0) {
            throng_take_trial(&search, candidate, round, &poll, x, value);
            if (left > 0)
                throng_make_local_trial(&search, candidate, &poll, x);
        }
        scorers::meet();
    }
    const throng_batch_best own = throng_best_of_poll(&search, candidate, &poll);
    return {scorers::from_first(own.cost), scorers::from_first(own.place),
            scorers::from_first(own.invalid)};
}

THRONG_FUNCTION int rounds_of(const throng_search &search)
{
    return THRONG_LOCAL_STEP ? search.rules_->rounds : 1;
}

THRONG_FUNCTION int evaluations_of(const throng_search &search)
{
    return THRONG_LOCAL_STEP ? throng_generation_size(search.rules_, &record) : record.batch_size;
}

/* Proposes, scores and accepts this block's share of a generation. Returns the team's batch best.
 */
THRONG_FUNCTION throng_batch_best fused_generation(const throng_arguments &arguments,
                                                   const throng_search &search)
{
    const int count = record.batch_size;
    throng_batch_best batch_best = throng_empty_batch_best();
    for_block_tiles(search, count, [&](int first) {
        const auto fill = [&](int row, throng_real *x) {
            throng_draw_point(&search, first + row, x);
        };
        const auto use = [&](int row, const throng_real *x, throng_batch_best own) {
            throng_take_point(&search, first + row, x, own, &batch_best, own_incumbent(arguments));
        };
        if constexpr (THRONG_LOCAL_STEP)
            score_tile(
                arguments, count - first, fill,
                [&](int row, throng_real *x) {
                    return search_locally(arguments, search, first + row, x);
                },
                use);
        else
            score_tile(
                arguments, count - first, fill,
                [&](int row, throng_real *x) {
                    return score_candidate(arguments, search, first + row, x);
                },
                [&](int row, const throng_real *x, double value) {
                    use(row, x, throng_best_of_value(&search, first + row, value));
                });
    });
    return batch_best;
}

} // namespace throng::cuda
