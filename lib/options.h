/* The options that every solver takes. */
#ifndef THRONG_LIB_OPTIONS_H
#define THRONG_LIB_OPTIONS_H

#include <throng/support/options.h>

void set_common_defaults(throng_setting *settings);
throng_setting integer_option(int64_t integer);

static inline int64_t integer_or(const throng_setting *value, int64_t fallback)
{
    return value->present ? value->integer : fallback;
}

enum {
    OPTION_EVALS,
    OPTION_TIME,
    OPTION_TARGET,
    OPTION_TARGET_ERROR,
    OPTION_STAGNATION,
    OPTION_CONFIRM,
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
    OPTION_FRONT_SIZE,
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
