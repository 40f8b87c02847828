/* Every flag of every subcommand, and what a command line gave for each. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include <stdbool.h>

#include <throng/support/table.h>

#include "status.h"

typedef enum flag_id {
    END_OF_FLAGS,
    FLAG_EXPR,
    FLAG_COMMAND,
    FLAG_DIM,
    FLAG_LOWER,
    FLAG_UPPER,
    FLAG_VARIABLE,
    FLAG_INTEGER,
    FLAG_LOG,
    FLAG_CONSTRAINT,
    FLAG_INEQUALITIES,
    FLAG_EQUALITIES,
    FLAG_WORKERS,
    FLAG_TIMEOUT,
    FLAG_RETRIES,
    FLAG_MAXIMIZE,
    FLAG_OBJECTIVES,
    FLAG_FRONT_SIZE,
    FLAG_IDEAL,
    FLAG_NADIR,
    FLAG_DATA,
    FLAG_SCRATCH,
    FLAG_INCLUDE_FOLDER,
    FLAG_DEFINE,
    FLAG_LIBRARY_FOLDER,
    FLAG_LIBRARY,
    FLAG_PERMUTATION,
    FLAG_DISTANCES,
    FLAG_PIN,
    FLAG_METRIC,
    FLAG_OPEN,
    FLAG_FROM,
    FLAG_TO,
    FLAG_DEADLINES,
    FLAG_DUE,
    FLAG_PROBABILITY,
    FLAG_PENALTY,
    FLAG_SCENARIOS,
    FLAG_WINDOW,
    FLAG_ATOMS,
    FLAG_MODES,
    FLAG_GRADIENT,
    FLAG_AT,
    FLAG_SOLUTION,
    FLAG_COLUMNS,
    FLAG_STANDARDIZE,
    FLAG_KEEP_UNITS,
    FLAG_LIKE,
    FLAG_MEMBERSHIP,
    FLAG_FITNESS,
    FLAG_CLUSTERS,
    FLAG_MIN_CLUSTERS,
    FLAG_MAX_CLUSTERS,
    FLAG_NOISE,
    FLAG_MODEL,
    FLAG_PARAM,
    FLAG_COLUMN,
    FLAG_WEIGHTS,
    FLAG_DERIVE,
    FLAG_INTERVALS,
    FLAG_LOSS,
    FLAG_BY,
    FLAG_SHARE,
    FLAG_INTEGRATOR,
    FLAG_GROUPS,
    FLAG_PROBLEMS,
    FLAG_INSTANCES,
    FLAG_EVALS_PER_DIM,
    FLAG_KIND,
    FLAG_AGAINST,
    FLAG_TERMINAL,
    FLAG_ALGORITHM,
    FLAG_POPULATION,
    FLAG_SET,
    FLAG_START,
    FLAG_STARTS,
    FLAG_SEED,
    FLAG_RUNS,
    FLAG_FIRST_RUN,
    FLAG_EVALS,
    FLAG_TIME,
    FLAG_TARGET,
    FLAG_STAGNATION,
    FLAG_BACKEND,
    FLAG_PRECISION,
    FLAG_THREADS,
    FLAG_DEVICE,
    FLAG_SPREAD,
    FLAG_MIGRATION,
    FLAG_PLUGIN,
    FLAG_OUT,
    FLAG_CHECKPOINT,
    FLAG_OUTPUT,
    FLAG_JSON,
    FLAG_CHECK,
    FLAG_HELP,
    FLAG_COUNT
} flag_id;

typedef struct flag {
    const char *name;   /* a single letter has one dash, and is written as a compiler takes it */
    const char *value;  /* its name in the help; NULL for a switch */
    const char *help;   /* NULL: that of the option */
    const char *option; /* the solver option that it sets, if any */
    bool repeats;
} flag;

extern const flag flags[FLAG_COUNT];

/* "-" or "--". */
const char *dashes_of(const flag *shown);

typedef struct arguments {
    throng_list all; /* as typed, from the subcommand's name on */
    throng_list operands;
    throng_list compiler_words; /* the operands and the flags of one letter, in their order */
    throng_list values[FLAG_COUNT];
    const struct arguments *resumed_by; /* those of `throng resume`, if it runs these again */
} arguments;

/* argv[0] is the subcommand. */
exit_status parse_arguments(int argc, char **argv, const bool accepted[FLAG_COUNT],
                            arguments *parsed);

/* The flag's first value, "" for a switch, or NULL if it is absent. */
const char *given(const arguments *args, flag_id id);

bool is_subcommand(const arguments *args, const char *name);

/* NULL takes the flag away. */
void replace_flag(arguments *args, flag_id id, const char *value);

/* Leaves `count` alone if the flag is absent. */
exit_status given_count(const arguments *args, flag_id id, int minimum, int *count);

typedef struct number_list {
    double *values;
    int count;
} number_list;

/* Finite numbers between commas; none if the flag is absent. */
exit_status given_numbers(const arguments *args, flag_id id, number_list *list);

/* Whole numbers from 1 to `most`, as in 1-5,8: each once, in rising order.
 * None if the flag is absent. */
typedef struct count_list {
    int *values;
    int count;
} count_list;
exit_status given_counts(const arguments *args, flag_id id, int most, count_list *list);

/* The position of the flag's value among choices that end with NULL; 0 if the flag is absent. */
exit_status given_choice(const arguments *args, flag_id id, const char *const *choices,
                         int *choice);

/* Splits a flag's NAME=VALUE. */
exit_status split_assignment(flag_id id, const char *assignment, char **name, const char **value);

#endif
