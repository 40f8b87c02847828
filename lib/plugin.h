/* What plugins are given, and how they are loaded. */
#ifndef THRONG_LIB_PLUGIN_H
#define THRONG_LIB_PLUGIN_H

#include <throng/plugin.h>

/* builtins.c completes it, before there is a context. */
extern throng_host host_table;

throng_status load_cuda_plugin(throng_context *context);

/* Whether a descriptor has all that the core will use. */
throng_status check_method(const throng_method *method);

/* Checks it too. `type` must be zeroed. */
throng_status copy_type(const throng_problem_type *descriptor, throng_problem_type *type);

/* Rather than a kernel, which may have a part on the host. */
static inline bool is_host_method(const throng_method *method)
{
    return method->ask && !method->kernel.text;
}

#endif
