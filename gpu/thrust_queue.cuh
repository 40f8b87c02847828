/* Runs calls of Thrust on a job's stream and workspace. */
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/system_error.h>

#include "collectives.h"

/* Hands out the job's workspace, since cudaMalloc would wait for the device. */
struct workspace {
    using value_type = char;
    char *next;
    size_t left;

    static size_t padded(size_t bytes)
    {
        return (bytes + 255) / 256 * 256;
    }

    template <class Item>
    Item *take(size_t count)
    {
        return reinterpret_cast<Item *>(
            allocate(static_cast<std::ptrdiff_t>(count * sizeof(Item))));
    }

    char *allocate(std::ptrdiff_t bytes)
    {
        const size_t taken = padded(static_cast<size_t>(bytes));
        if (taken > left)
            throw std::bad_alloc();
        left -= taken;
        next += taken;
        return next - taken;
    }

    /* The stream runs in order, so the next call may have what the last one took. */
    void deallocate(char *taken, size_t bytes)
    {
        if (taken + padded(bytes) == next) {
            left += padded(bytes);
            next = taken;
        }
    }
};

template <class Algorithm>
const char *queue(const collective *work, size_t bytes, Algorithm algorithm)
{
    workspace room{reinterpret_cast<char *>(work->workspace), bytes};
    try {
        algorithm(thrust::cuda::par_nosync(room).on(work->stream), room);
        return nullptr;
    } catch (const thrust::system_error &error) {
        return cudaGetErrorString(static_cast<cudaError_t>(error.code().value()));
    } catch (...) {
        return "Thrust needs more workspace than it was given";
    }
}
