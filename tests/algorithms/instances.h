/* Seeded random assignment problems, and their optima by brute force. */
#ifndef THRONG_TESTS_INSTANCES_H
#define THRONG_TESTS_INSTANCES_H

#include <stdint.h>

#include <throng/throng.h>

enum { LARGEST_INSTANCE = 200 };
enum { SYMMETRIC_FLOWS = 1, SYMMETRIC_DISTANCES = 2 };

/* Its entries run from -range to range, diagonals too. */
typedef struct instance {
    int n;
    int64_t a[LARGEST_INSTANCE * LARGEST_INSTANCE], b[LARGEST_INSTANCE * LARGEST_INSTANCE];
} instance;

/* Valid until the next call. */
const instance *random_instance(int n, int symmetries, int64_t range, uint64_t seed);

/* With the flows times `scale`. It is freed with the test's process. */
throng_problem *assignment_of(const instance *given, double scale);

/* The least of sign * cost, times sign. pins[item] is a place or -1; NULL pins nothing. */
int64_t brute_force(const instance *given, const int *pins, int sign);

/* Fails unless the result is a permutation. Returns its exact cost. */
int64_t cost_of_result(const instance *given, const throng_result *result);

#endif
