#include <string.h>

#include "base/json.h"
#include "subcommand.h"

static void add_backend(json_t *backends, throng_context *context, const char *name, int device)
{
    char description[512];
    const bool usable = throng_context_describe(context, name, device, description,
                                                sizeof description) == THRONG_OK;
    json_array_append_new(
        backends, json_pack("{so, sb, so}", "name", text_json(name), "usable", usable,
                            "description", text_json(usable ? description : throng_last_error())));
}

static json_t *backends_json(throng_context *context, int device)
{
    json_t *backends = json_array();
    bool has_cuda = false;
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(context, THRONG_BACKENDS, i)); i++) {
        add_backend(backends, context, entry->name, device);
        has_cuda |= strcmp(entry->name, "cuda") == 0;
    }
    if (!has_cuda) /* why it did not load is what the user came to learn */
        add_backend(backends, context, "cuda", device);
    return backends;
}

static exit_status run(throng_context *context, const arguments *args)
{
    int device = 0;
    TRY(given_count(args, FLAG_DEVICE, 0, &device));
    json_t *backends = keep_json(backends_json(context, device));
    if (given(args, FLAG_JSON)) {
        write_json(stdout,
                   json_pack("{ss, sO}", "version", throng_version(), "backends", backends));
        return DONE;
    }
    printf("throng %s\n", throng_version());
    size_t index = 0;
    json_t *backend = NULL;
    json_array_foreach (backends, index, backend)
        printf("%-6s %s%s\n", text_at(backend, "name"),
               json_is_true(json_object_get(backend, "usable")) ? "" : "unusable: ",
               text_at(backend, "description"));
    return DONE;
}

const subcommand info_subcommand = {
    .name = "info",
    .operands = "",
    .summary = "show the version, and the hardware that each back end would use",
    .description = "Shows the version and, for each back end, its device or why it cannot be used.",
    .groups = {{"Flags", {FLAG_DEVICE, FLAG_PLUGIN, FLAG_JSON}}},
    .examples = "  throng info\n"
                "  throng info --device 1 --json",
    .run = run,
};
