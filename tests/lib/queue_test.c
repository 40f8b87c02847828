/* The back ends' compute queues, reached through a back end that wraps one. */
#include <throng/queue.h>

#include "harness.h"
#include "point_sets.h"
#include "relay.h"
#include "solving.h"

static const char *wrapped_name;
static throng_queue_operations wrapped, probing;
static throng_status (*probe)(throng_queue *queue);

static throng_status add_probe(const throng_host *host, throng_context *context)
{
    const throng_backend *found = NULL;
    assert_ok(host->find_backend(context, wrapped_name, &found));
    throng_backend backend = *found;
    probing = wrapped = *found->queue;
    probing.open = probe;
    backend.name = "probe";
    backend.queue = probe ? &probing : NULL;
    return host->add_backend(context, &backend);
}

static throng_status cluster_on_probe(const char *name, throng_problem **problem)
{
    wrapped_name = name;
    assert_ok(load_as_plugin(add_probe));
    const cloud set = blobs(100, 2, 2, 30, 1);
    const throng_status status = throng_problem_create_clustering(own_context(), set.points, 100, 2,
                                                                  "backend=probe", problem);
    if (*problem)
        kept_problem(*problem);
    return status;
}

static void check_sort(throng_queue *queue, int count, int bits, uint64_t *state)
{
    uint64_t *given = lasting((size_t)count, sizeof *given);
    int32_t *places = lasting((size_t)count, sizeof *places);
    for (int i = 0; i < count; i++) { /* of every magnitude, so that buckets are uneven */
        given[i] =
            (uint64_t)(next_uniform(state) * 0x1p64) >> (63 - (int)(next_uniform(state) * bits));
        places[i] = i;
    }
    uint64_t *keys = throng_queue_import(queue, given, (size_t)count, sizeof *keys);
    int32_t *values = throng_queue_import(queue, places, (size_t)count, sizeof *values);
    throng_queue_sort(queue, keys, values, count);
    uint64_t *sorted = lasting((size_t)count, sizeof *sorted);
    throng_queue_read(queue, sorted, keys, (size_t)count * sizeof *keys);
    throng_queue_read(queue, places, values, (size_t)count * sizeof *values);
    assert_ok(queue->status);
    int faults = 0;
    for (int i = 0; i < count; i++)
        faults += sorted[i] != given[places[i]] ||
                  (i > 0 && (sorted[i - 1] > sorted[i] ||
                             (sorted[i - 1] == sorted[i] && places[i - 1] >= places[i])));
    ck_assert_int_eq(faults, 0);
    if (count < 1 << 16)
        ck_assert_int_eq(throng_queue_scan(queue, values, count), (int64_t)count * (count - 1) / 2);
    throng_queue_release(queue, keys);
    throng_queue_release(queue, values);
}

static throng_status open_and_sort(throng_queue *queue)
{
    assert_ok(wrapped.open(queue));
    uint64_t state = 1;
    static const int counts[] = {1, 2, 25, 1000, 2048, 60000, 400000};
    for (int i = 0; i < COUNT_OF(counts); i++)
        for (int bits = 1; bits <= 64; bits *= 8)
            check_sort(queue, counts[i], bits, &state);
    probe = NULL;
    return THRONG_OK;
}

START_TEST(sorts_are_stable_and_scans_add_up)
{
    probe = open_and_sort;
    assert_ok(cluster_on_probe(test_backend(), &(throng_problem *){NULL}));
    ck_assert(!probe);
}
END_TEST

static throng_status only_compile(throng_queue *queue)
{
    assert_ok(wrapped.compile(queue));
    return queue->host->fail(THRONG_ERROR_UNAVAILABLE, "compiled");
}

START_TEST(the_tasks_compile_for_the_gpu)
{
    probe = only_compile;
    assert_status(cluster_on_probe("cuda", &(throng_problem *){NULL}), THRONG_ERROR_UNAVAILABLE,
                  "compiled");
}
END_TEST

START_TEST(without_a_queue_the_cpu_prepares)
{
    throng_problem *problem = NULL;
    assert_ok(cluster_on_probe("cpu", &problem));
    ck_assert_str_eq(throng_problem_get(problem, "backend"), "cpu");
}
END_TEST

static int allocations_left;

static throng_status allocate_a_few(throng_queue *queue, size_t bytes, void **memory)
{
    if (allocations_left-- == 0)
        return queue->host->fail(THRONG_ERROR_MEMORY, "the memory ran out");
    return wrapped.allocate(queue, bytes, memory);
}

static throng_status open_short_of_memory(throng_queue *queue)
{
    probing.allocate = allocate_a_few;
    return wrapped.open(queue);
}

/* The sanitizers see whether anything leaks, or is read unset. */
START_TEST(a_failure_at_any_step_is_reported)
{
    probe = open_short_of_memory;
    allocations_left = INT32_MAX;
    throng_problem *problem = NULL;
    assert_ok(cluster_on_probe("cpu", &problem));
    const cloud set = blobs(400, 2, 2, 30, 1);
    int allowed = 0;
    for (;; allowed++) {
        allocations_left = allowed;
        const throng_status status = throng_problem_create_clustering(
            own_context(), set.points, 400, 2, "backend=probe fitness=dunn noise=on", &problem);
        if (allocations_left >= 0)
            break;
        assert_status(status, THRONG_ERROR_MEMORY, "the memory ran out");
        ck_assert_ptr_null(problem);
    }
    ck_assert_int_gt(allowed, 50);
    ck_assert_ptr_nonnull(kept_problem(problem));
}
END_TEST

void add_tests(void)
{
    add_backend_test(sorts_are_stable_and_scans_add_up, 1);
    add_cuda_build_test(the_tasks_compile_for_the_gpu, 1);
    add_test(without_a_queue_the_cpu_prepares, 1);
    add_test(a_failure_at_any_step_is_reported, 1);
}
