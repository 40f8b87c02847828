/* A subcommand is a file that defines one of these, and a line in subcommand.c. */
#ifndef CLI_SUBCOMMAND_H
#define CLI_SUBCOMMAND_H

#include "base/flags.h"

enum { MAX_FLAG_GROUPS = 15, MAX_GROUP_FLAGS = 15 };

typedef struct flag_group {
    const char *title;
    flag_id members[MAX_GROUP_FLAGS + 1]; /* up to END_OF_FLAGS */
} flag_group;

/* How a subcommand's help words a flag that means something else there. */
typedef struct flag_wording {
    const char *value, *help;
} flag_wording;

typedef struct subcommand {
    const char *name;
    const char *operands; /* as the usage line shows them */
    int min_operands, max_operands;
    const char *summary;
    const char *description;
    flag_group groups[MAX_FLAG_GROUPS + 1]; /* the flags that it accepts, up to an empty group */
    flag_wording wordings[FLAG_COUNT];
    void (*print_more_help)(throng_context *context, const arguments *args); /* optional */
    const char *examples;
    bool uses_ranks; /* under throng-mpi; any other runs on rank 0 alone */
    /* The context has the plugins loaded. */
    exit_status (*run)(throng_context *context, const arguments *args);
} subcommand;

extern const subcommand solve_subcommand, resume_subcommand, eval_subcommand, cluster_subcommand,
    fit_subcommand, bench_subcommand, summary_subcommand, export_subcommand, plot_subcommand,
    list_subcommand, info_subcommand;

extern const subcommand *const subcommands[]; /* up to NULL */
const subcommand *find_subcommand(const char *name);

/* argv[0] is its name. */
exit_status parse_subcommand(const subcommand *command, int argc, char **argv, arguments *args);
exit_status run_subcommand(const subcommand *command, const arguments *args);

#endif
