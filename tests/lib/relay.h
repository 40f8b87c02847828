#ifndef THRONG_TESTS_RELAY_H
#define THRONG_TESTS_RELAY_H

#include <throng/backend.h>

typedef throng_status plugin_function(const throng_host *host, throng_context *context);

/* Loads a plugin whose entry point is `entry` into a context, or into own_context(). */
throng_status load_into(throng_context *context, plugin_function *entry);
throng_status load_as_plugin(plugin_function *entry);

#endif
