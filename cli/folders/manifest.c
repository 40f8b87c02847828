#include "manifest.h"

#include "../base/solver.h"
#include "result_format.h"

json_t *words_json(const throng_list *words)
{
    return texts_json(words->items, words->count);
}

json_t *new_manifest(const arguments *args)
{
    json_t *manifest = keep_json(json_object());
    put(manifest, "format", json_string(RESULT_FORMAT));
    put(manifest, "format_version", json_integer(RESULT_FORMAT_VERSION));
    put(manifest, "throng_version", json_string(throng_version()));
    put(manifest, "arguments", words_json(&args->all));
    put(manifest, "plugins", words_json(&args->values[FLAG_PLUGIN]));
    return manifest;
}

static void put_option(json_t *options, throng_solver *solver, const char *backend,
                       const char *name)
{
    const char *value = throng_solver_get(solver, name);
    if (value && option_applies(name, backend))
        put(options, name, text_json(value));
}

/* Defaults too: a later version may change them. */
static json_t *options_json(throng_context *context, throng_solver *solver,
                            const throng_result *result)
{
    json_t *options = json_object();
    const throng_option *option = NULL;
    for (int i = 0; (option = throng_solver_option(i)); i++)
        put_option(options, solver, result->backend, option->name);
    const throng_entry *entry = find_entry(context, THRONG_ALGORITHMS, result->algorithm);
    for (int i = 0; entry && i < entry->option_count; i++)
        put_option(options, solver, result->backend, entry->options[i].name);
    put(options, "backend", text_json(result->backend));
    json_object_del(options, "trace");
    return options;
}

void put_settings(json_t *entry, throng_context *context, throng_solver *solver,
                  const throng_result *result)
{
    put(entry, "algorithm", text_json(result->algorithm));
    put(entry, "options", options_json(context, solver, result));
    if (result->constraint_count > 0)
        put(entry, "constraint_count", json_integer(result->constraint_count));
    put(entry, "device", text_json(result->device));
    put(entry, "schedule", text_json(result->schedule));
    put(entry, "memory", text_json(result->memory));
}
