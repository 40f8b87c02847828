/* Builds the solver that a command line describes. */
#ifndef CLI_SOLVER_H
#define CLI_SOLVER_H

#include "flags.h"

/* That of a name such as pso or rastrigin:shifted, or NULL. */
const throng_entry *find_entry(throng_context *context, throng_category category, const char *name);

/* Starts the guard too. The caller frees the solver whatever the outcome. */
exit_status configure_solver(throng_problem *problem, const arguments *args,
                             throng_solver **solver);

/* Whether the command line sets a solver option, by its own flag or by --set. */
bool option_is_given(const arguments *args, const char *option);

/* False for an option that this back end would ignore. */
bool option_applies(const char *option, const char *backend);

/* Frees it, after passing on any warnings: last, where they cannot scroll away. */
void release_solver(throng_solver *solver);

/* Hands each option that a flag or --set gives to a solver or a fit. */
typedef exit_status option_setter(const arguments *args, void *subject, const char *option,
                                  const char *value);
option_setter set_solver_option;
exit_status set_options(const arguments *args, option_setter *set, void *subject);
exit_status check_options_apply(const arguments *args, const char *backend);

#endif
