/* Option values, checked against their descriptors, and the options that every solver takes. */
#ifndef THRONG_LIB_OPTIONS_H
#define THRONG_LIB_OPTIONS_H

#include <stdbool.h>

#include <throng/throng.h>

enum { NAME_LIMIT = 64 }; /* bytes of any registered name or option value, with its terminator */

typedef struct option_value {
    bool present;
    double number;   /* any type but text; a choice's position */
    int64_t integer; /* the same, exactly, for integers and choices */
    char text[NAME_LIMIT];
} option_value;

/* Leaves `value` alone on failure. NULL text makes the option absent. */
throng_status parse_option(const throng_option *option, const char *text, option_value *value);

option_value integer_option(int64_t integer);

static inline int64_t integer_or(const option_value *value, int64_t fallback)
{
    return value->present ? value->integer : fallback;
}

/* The position of `name` among `options`, or -1. */
int find_option(const throng_option *options, int count, const char *name);

/* Goes through a list such as "evals=1e5 seed=3", which may be NULL, until `take` fails. */
typedef throng_status option_taker(void *subject, const char *name, const char *value);
throng_status for_each_option(const char *list, option_taker *take, void *subject);

enum {
    OPTION_EVALS,
    OPTION_TIME,
    OPTION_TARGET,
    OPTION_TARGET_ERROR,
    OPTION_STAGNATION,
    OPTION_SEED,
    OPTION_POPULATION,
    OPTION_LOCAL,
    OPTION_LOCAL_EVALS,
    OPTION_RUNS,
    OPTION_FIRST_RUN,
    OPTION_PRECISION,
    OPTION_BACKEND,
    OPTION_THREADS,
    OPTION_DEVICE,
    OPTION_SCHEDULE,
    OPTION_MEMORY,
    OPTION_SIMD,
    OPTION_TRACE,
    OPTION_EQUALITY_TOLERANCE,
    OPTION_WORKERS,
    OPTION_TIMEOUT,
    OPTION_RETRIES,
    OPTION_SPREAD,
    OPTION_MIGRATION,
    COMMON_OPTION_COUNT
};
extern const throng_option common_options[COMMON_OPTION_COUNT];

/* One that may differ among the ranks of a search. */
static inline bool is_hardware_option(int option)
{
    return option == OPTION_THREADS || option == OPTION_DEVICE || option == OPTION_SIMD ||
           option == OPTION_WORKERS;
}

#endif
