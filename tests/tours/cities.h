/* Seeded tours, and what they should cost by the plainest arithmetic. */
#ifndef THRONG_TESTS_CITIES_H
#define THRONG_TESTS_CITIES_H

#include <stdint.h>

#include "harness.h"

/* Whole numbers from 0 to range - 1, which last until the test ends. */
double *random_numbers(int count, int range, uint64_t seed);

typedef struct map {
    int n;
    double *legs;    /* n x n */
    int first, last; /* or THRONG_ANY_CITY */
    bool is_open;
    throng_problem *problem;
} map;

/* The problem is made of the rows, and should have these legs. */
map map_of(int n, double *legs, const double *rows, int columns, const char *metric);

/* Points in a square, with distances rounded as in TSPLIB; or any one-way distances. */
map plane_map(int n, int side, uint64_t seed);
map directed_map(int n, int range, uint64_t seed);

/* Of ENDS_COUNT ways: a round trip from any or from one city, and the four open tours. */
enum { ENDS_COUNT = 6 };
map with_ends(map cities, int way);

/* Fails unless the point is a permutation with the right ends. */
double length_of(const map *cities, const double *point);
/* By dynamic programming over subsets, for up to 14 cities. */
double shortest_tour(const map *cities);

double *identity(int n);

#endif
