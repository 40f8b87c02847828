#include "collectives.h"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>
#include <thrust/tabulate.h>

#include <throng/run.h>

namespace
{

/* Hands out the job's workspace, since cudaMalloc would wait for the device. */
struct workspace {
    using value_type = char;
    char *next;
    size_t left;

    char *allocate(std::ptrdiff_t bytes)
    {
        const size_t taken = (static_cast<size_t>(bytes) + 255) / 256 * 256;
        if (taken > left)
            throw std::bad_alloc();
        left -= taken;
        next += taken;
        return next - taken;
    }

    void deallocate(char *, size_t)
    {
    }
};

template <class Algorithm>
const char *queue(const collective *work, Algorithm algorithm)
{
    workspace room{reinterpret_cast<char *>(work->workspace),
                   collective_workspace_bytes(work->count)};
    try {
        algorithm(thrust::cuda::par_nosync(room).on(work->stream));
        return nullptr;
    } catch (const thrust::system_error &error) {
        return cudaGetErrorString(static_cast<cudaError_t>(error.code().value()));
    } catch (...) {
        return "Thrust needs more workspace than it was given";
    }
}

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
    return queue(work, [=](auto policy) {
        thrust::tabulate(policy, ranking, ranking + work->count, number_cost{costs});
        thrust::stable_sort(policy, ranking, ranking + work->count, costs_less{});
    });
}

const char *scan_with_thrust(const collective *work)
{
    const auto *words = reinterpret_cast<const uint32_t *>(work->input);
    auto *sums = reinterpret_cast<uint32_t *>(work->output);
    return queue(work, [=](auto policy) {
        thrust::inclusive_scan(policy, words, words + work->count, sums);
    });
}

const char *sort_with_thrust(const collective *work)
{
    auto *keys = reinterpret_cast<uint64_t *>(work->input);
    auto *values = reinterpret_cast<int32_t *>(work->output);
    return queue(work, [=](auto policy) {
        thrust::stable_sort_by_key(policy, keys, keys + work->count, values);
    });
}
