/* A model's tasks, compiled for a back end, and the workshop that runs them. */
#ifndef THRONG_LIB_FIT_PROGRAM_H
#define THRONG_LIB_FIT_PROGRAM_H

#include <throng/detail/workshop.h>

#include "../cpu/code.h"
#include "model.h"

/* It must not move while it is open. */
typedef struct fit_program {
    throng_workshop shop;
    const char *backend;
    bool is_on_cpu, is_open;
    char device[128];
    char *warnings;          /* or NULL */
    fit_residuals residuals; /* on the CPU */
    throng_source files[2];
    loaded_code code;
} fit_program;

/* With `only_compiles` the workshop stays shut. Call close_program whatever the outcome. */
throng_status open_program(throng_context *context, const char *name, const fit_model *model,
                           bool only_compiles, fit_program *program);
void close_program(fit_program *program);

#endif
