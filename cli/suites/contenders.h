/* The algorithms that a suite compares, each with its options. */
#ifndef CLI_CONTENDERS_H
#define CLI_CONTENDERS_H

#include "../base/flags.h"
#include "../base/json.h"

enum { MAX_CONTENDERS = 100 };

/* From --algorithm A,B:option=value and the flags that set options for all. Each is an object with
 * `label`, `algorithm` and `options`; an algorithm is null for the default one. The caller frees
 * the array whatever the outcome. */
exit_status parse_contenders(const arguments *args, json_t **contenders);

/* NULL if absent. */
const char *contender_option(const json_t *contender, const char *option);

/* The caller frees the solver whatever the outcome. */
throng_status create_contender(throng_problem *problem, const json_t *contender,
                               throng_solver **solver);

/* Spells the algorithm and the options' values as its solver does: 1e3 becomes 1000. */
void respell_contender(json_t *contender, throng_solver *solver);

#endif
