/* The stages that come before a generation. Rankings and scans are done here by comparing or adding
 * all pairs, which needs no barrier. Those that outgrow that go to Thrust. */
#pragma once

#include <throng_cuda/generation.cuh>

namespace throng
{
THRONG_FUNCTION void throng_work(const throng_search *search, int stage, int item);
THRONG_FUNCTION void throng_block_work(const throng_search *search, int stage, int item,
                                       char *shared);

/* For a method's GPU kernel: the lowest cost in a whole warp, and the lowest index that has it. */
THRONG_FUNCTION throng_ranked throng_warp_least(double cost, int index)
{
    const throng_batch_best least = cuda::merge_warp({cost, index, 0});
    return {least.cost, least.place};
}
} // namespace throng

namespace throng::cuda
{

struct stage_plan {
    int kind, input, output;
    bool once, tuned;

    /* Such a stage is one thread's, and changes the run's record. */
    constexpr bool counts() const
    {
        return kind == THRONG_STAGE_CHARGE || kind == THRONG_STAGE_CENSUS;
    }
};

constexpr stage_plan plan_of(int stage)
{
    constexpr stage_plan plans[] = {THRONG_STAGES};
    return plans[stage];
}

THRONG_FUNCTION int items_of(int stage)
{
    THRONG_CONSTEXPR const int counts[] = {THRONG_STAGE_ITEMS};
    return counts[stage];
}

template <int value>
struct constant {
    static constexpr int index = value;
};

/* Calls visit(constant<i>) for each stage in turn. */
template <int first = 0, class Visit>
THRONG_FUNCTION void for_stages(Visit visit)
{
    if constexpr (first < THRONG_STAGE_COUNT) {
        visit(constant<first>());
        for_stages<first + 1>(visit);
    }
}

THRONG_FUNCTION void rank_item(const double *costs, int count, int item, throng_ranked *ranking)
{
    const double cost = costs[item];
    int rank = 0;
    THRONG_TEAM_SUM (rank, other, count)
        rank += other < item ? costs[other] <= cost : costs[other] < cost;
    if (THRONG_TEAM_LEADER)
        ranking[rank] = {cost, item};
}

THRONG_FUNCTION void scan_item(const uint32_t *words, int item, uint32_t *sums)
{
    uint32_t sum = 0;
    THRONG_TEAM_SUM (sum, other, item + 1)
        sum += words[other];
    if (THRONG_TEAM_LEADER)
        sums[item] = sum;
}

/* This block's share of a stage that has items, or all of it if the block is `alone`. Neighbouring
 * items go to different blocks, since a method's costly ones tend to lie together. With `auto`, a
 * method without such stages need not define throng_work. */
template <auto stage>
THRONG_FUNCTION void work_on_stage(const throng_search &search, bool alone)
{
    const int block = alone ? 0 : (int)blockIdx.y;
    const int blocks = alone ? 1 : (int)gridDim.y;
    constexpr stage_plan plan = plan_of(stage);
    void *input = throng_state(&search, plan.input);
    void *output = throng_state(&search, plan.output);
    if constexpr (plan.kind == THRONG_STAGE_GROUP) {
#pragma unroll 1
        for (int item = block; item < items_of(stage); item += blocks)
            throng_work(&search, stage, item);
        return;
    }
#pragma unroll 1
    for (int item = team_in_block() * blocks + block; item < items_of(stage);
         item += teams_per_block() * blocks) {
        if constexpr (plan.kind == THRONG_STAGE_RANK)
            rank_item((const double *)input, items_of(stage), item, (throng_ranked *)output);
        else if constexpr (plan.kind == THRONG_STAGE_SCAN)
            scan_item((const uint32_t *)input, item, (uint32_t *)output);
        else if constexpr (plan.kind == THRONG_STAGE_WORK)
            throng_work(&search, stage, item);
    }
}

template <int stage>
THRONG_FUNCTION void take_count(const throng_search &search, throng_run *run)
{
    constexpr stage_plan plan = plan_of(stage);
    const int32_t *input = (const int32_t *)throng_state(&search, plan.input);
    if constexpr (plan.kind == THRONG_STAGE_CHARGE)
        throng_take_charge(search.rules_, run, input, items_of(stage));
    else
        throng_take_census(search.rules_, run, input, items_of(stage));
}

/* Those of arguments.stages, if they are due. Several, or one that counts, need a block that is
 * `alone`, whose copy of the record is then the one to keep. */
THRONG_FUNCTION void run_chosen_stages(const throng_arguments &arguments, char *state, bool alone)
{
    const throng_search search = search_of(arguments, state);
    for_stages([&](auto stage) {
        constexpr stage_plan plan = plan_of(stage.index);
        if (!(arguments.stages >> stage.index & 1) || !throng_awaits_stages(&record))
            return;
        if constexpr (plan.counts()) {
            __syncthreads();
            if (threadIdx.x == 0)
                take_count<stage.index>(search, &record);
        } else if constexpr (!(THRONG_TUNED_THREADS && plan.tuned)) {
            work_on_stage<stage.index>(search, alone);
        }
        __syncthreads();
    });
}

#if THRONG_FUSED
extern "C" __global__ void __launch_bounds__(THRONG_THREADS)
    throng_stages(const __grid_constant__ throng_arguments arguments)
{
    if (!load_record(arguments))
        return;
    const bool alone = gridDim.y == 1;
    run_chosen_stages(arguments, stored_state(arguments), alone);
    if (alone && threadIdx.x == 0)
        arguments.runs[blockIdx.x] = record;
}
#endif

#if THRONG_TUNED_THREADS
extern "C" __global__ void __launch_bounds__(THRONG_TUNED_THREADS)
    throng_tuned_stage(const __grid_constant__ throng_arguments arguments)
{
    if (!load_record(arguments) || !throng_awaits_stages(&record))
        return;
    const throng_search search = search_of(arguments, stored_state(arguments));
    for_stages([&](auto stage) {
        constexpr stage_plan plan = plan_of(stage.index);
        if constexpr (plan.tuned) {
            for (int item = blockIdx.y;
                 arguments.stages >> stage.index & 1 && item < items_of(stage.index);
                 item += gridDim.y) {
                throng_block_work(&search, stage.index, item,
                                  THRONG_TUNED_SHARED ? shared_memory : nullptr);
                __syncthreads();
            }
        }
    });
}
#endif

} // namespace throng::cuda
