/* What plugins are given, and how they are loaded. */
#ifndef THRONG_LIB_PLUGIN_H
#define THRONG_LIB_PLUGIN_H

#include <throng/plugin.h>

extern const throng_host host_table;

throng_status load_cuda_plugin(throng_context *context);

/* Whether a descriptor has all that the core will use. */
throng_status check_method(const throng_method *method);

#endif
