#include "thrust_queue.cuh"

#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

namespace
{

struct number_cost {
    const double *costs;
    __device__ throng_ranked operator()(int index) const
    {
        return {costs[index], index};
    }
};

struct costs_less {
    __device__ bool operator()(const throng_ranked &a, const throng_ranked &b) const
    {
        return a.cost < b.cost;
    }
};

} // namespace

const char *rank_with_thrust(const collective *work)
{
    const auto *costs = reinterpret_cast<const double *>(work->input);
    auto *ranking = reinterpret_cast<throng_ranked *>(work->output);
    return queue(work, collective_workspace_bytes(work->count), [=](auto policy, workspace &) {
        thrust::tabulate(policy, ranking, ranking + work->count, number_cost{costs});
        thrust::stable_sort(policy, ranking, ranking + work->count, costs_less{});
    });
}

const char *scan_with_thrust(const collective *work)
{
    const auto *words = reinterpret_cast<const uint32_t *>(work->input);
    auto *sums = reinterpret_cast<uint32_t *>(work->output);
    return queue(work, collective_workspace_bytes(work->count), [=](auto policy, workspace &) {
        thrust::inclusive_scan(policy, words, words + work->count, sums);
    });
}

const char *sort_with_thrust(const collective *work)
{
    auto *keys = reinterpret_cast<uint64_t *>(work->input);
    auto *values = reinterpret_cast<int32_t *>(work->output);
    return queue(work, collective_workspace_bytes(work->count), [=](auto policy, workspace &) {
        thrust::stable_sort_by_key(policy, keys, keys + work->count, values);
    });
}
