/* Builds the solver that a command line describes. */
#ifndef CLI_SOLVER_H
#define CLI_SOLVER_H

#include "flags.h"

/* Starts the guard too. The caller frees the solver whatever the outcome. */
exit_status configure_solver(throng_problem *problem, const arguments *args,
                             throng_solver **solver);

/* One more option, for a solver that those arguments have configured. */
exit_status set_solver_option(const arguments *args, throng_solver *solver, const char *option,
                              const char *value);

/* Whether the command line sets a solver option, by its own flag or by --set. */
bool option_is_given(const arguments *args, const char *option);

/* False for an option that this back end would ignore. */
bool option_applies(const char *option, const char *backend);

/* Frees it, after passing on any warnings: last, where they cannot scroll away. */
void release_solver(throng_solver *solver);

/* Hands each option that a flag or --set gives to a solver or a fit. */
typedef throng_status option_setter(void *subject, const char *option, const char *value);
exit_status set_options(const arguments *args, option_setter *set, void *subject);
exit_status check_options_apply(const arguments *args, const char *backend);

#endif
