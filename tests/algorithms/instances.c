#include "instances.h"

#include "harness.h"
#include "solving.h"
#include "taillard.h"

static void fill(int64_t *matrix, int n, bool symmetric, int64_t range, uint64_t *state)
{
    for (int i = 0; i < n * n; i++) {
        *state = *state * 6364136223846793005 + 1442695040888963407;
        const int mirror = i % n * n + i / n;
        matrix[i] = symmetric && mirror < i ? matrix[mirror]
                                            : (int64_t)(*state >> 24) % (2 * range + 1) - range;
    }
}

const instance *random_instance(int n, int symmetries, int64_t range, uint64_t seed)
{
    static instance made;
    made.n = n;
    fill(made.a, n, symmetries & SYMMETRIC_FLOWS, range, &seed);
    fill(made.b, n, symmetries & SYMMETRIC_DISTANCES, range, &seed);
    return &made;
}

throng_problem *assignment_of(const instance *given, double scale)
{
    static double flows[LARGEST_INSTANCE * LARGEST_INSTANCE], distances[COUNT_OF(flows)];
    for (int i = 0; i < given->n * given->n; i++) {
        flows[i] = scale * (double)given->a[i];
        distances[i] = (double)given->b[i];
    }
    throng_problem *problem = NULL;
    assert_ok(
        throng_problem_create_assignment(own_context(), given->n, flows, distances, &problem));
    return kept_problem(problem);
}

static int64_t least_from(const instance *given, const int *pins, int sign, int *p, int item,
                          unsigned taken)
{
    if (item == given->n)
        return sign * taillard_cost(given->n, given->a, given->b, p);
    int64_t least = INT64_MAX;
    for (p[item] = 0; p[item] < given->n; p[item]++) {
        if (taken >> p[item] & 1 || (pins && pins[item] >= 0 && pins[item] != p[item]))
            continue;
        const int64_t cost = least_from(given, pins, sign, p, item + 1, taken | 1U << p[item]);
        least = cost < least ? cost : least;
    }
    return least;
}

int64_t brute_force(const instance *given, const int *pins, int sign)
{
    int p[16] = {0};
    return sign * least_from(given, pins, sign, p, 0, 0);
}

int64_t cost_of_result(const instance *given, const throng_result *result)
{
    int p[LARGEST_INSTANCE] = {0};
    bool taken[LARGEST_INSTANCE] = {0};
    for (int item = 0; item < given->n; item++) {
        p[item] = (int)result->best_point[item];
        ck_assert(p[item] == result->best_point[item] && p[item] >= 0 && p[item] < given->n &&
                  !taken[p[item]]);
        taken[p[item]] = true;
    }
    return taillard_cost(given->n, given->a, given->b, p);
}
