#include "relay.h"

#include <dlfcn.h>

#include "harness.h"
#include "solving.h"

throng_status load_into(throng_context *context, plugin_function *entry)
{
    const char *path = build_path("tests/fixtures/relay_plugin.so");
    void *relay = dlopen(path, RTLD_NOW);
    ck_assert_msg(relay, "%s", dlerror());
    *(plugin_function **)dlsym(relay, "relay_entry") = entry;
    return throng_context_load_plugin(context, path);
}

throng_status load_as_plugin(plugin_function *entry)
{
    return load_into(own_context(), entry);
}
