/* What plugins are given, and how they are loaded. */
#ifndef THRONG_LIB_PLUGIN_H
#define THRONG_LIB_PLUGIN_H

#include <throng/plugin.h>

extern const throng_host host_table;

throng_status load_cuda_plugin(throng_context *context);

#endif
