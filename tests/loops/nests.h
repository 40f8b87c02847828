/* Seeded sources of loop nests, some of which may be shared and some not. */
#ifndef THRONG_TESTS_NESTS_H
#define THRONG_TESTS_NESTS_H

enum { NEST_DIM = 9 };

/* A plain objective with `count` constraints, each the outcome of one function of nests. Its own
 * value is a long sum. All outcomes depend smoothly on every value that is computed. */
const char *nest_source(int seed, int count);

#endif
