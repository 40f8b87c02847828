/* Sets up a fit from its command line and its table. */
#ifndef CLI_FIT_INPUT_H
#define CLI_FIT_INPUT_H

#include <throng/fit.h>
#include <throng/support/table.h>

#include "../base/files.h"
#include "../base/flags.h"
#include "../problems/variables.h"

typedef struct fit_input {
    throng_fit *handle;
    const throng_fit_outline *outline;
    const char *equations;
    const char *source_path;      /* or NULL */
    declared_variable *ranges;    /* by parameter */
    bool has_intervals, has_loss; /* the second other than squares */
} fit_input;

/* The pool has the fit. */
exit_status read_fit_input(throng_context *context, const arguments *args, fit_input *fit);

bool fit_option_is(const fit_input *fit, const char *option, const char *value);

#endif
