#include "plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "context.h"
#include "options.h"

/* Descriptors start with their size. An older, shorter one leaves the copy's later fields zero. */
static throng_status copy_descriptor(void *copy, size_t known_size, const size_t *descriptor)
{
    if (!descriptor || *descriptor == 0)
        return fail(THRONG_ERROR_INPUT, "a descriptor must begin with its own size");
    if (*descriptor > known_size)
        return fail(THRONG_ERROR_INPUT, "it was built for a newer throng than " THRONG_VERSION);
    memcpy(copy, descriptor, *descriptor);
    return THRONG_OK;
}

static throng_status check_entry(const throng_entry *entry)
{
    if (!throng_is_name(entry->name, "-_.") || strlen(entry->name) >= THRONG_NAME_LIMIT)
        return fail(THRONG_ERROR_INPUT,
                    "a name takes a letter, then up to %d letters, digits, '-', '_' or '.'",
                    THRONG_NAME_LIMIT - 2);
    if (!entry->help)
        return fail(THRONG_ERROR_INPUT, "'%s' has no help text", entry->name);
    return THRONG_OK;
}

static throng_status check_method_option(const throng_method *method, int index)
{
    const throng_option *option = &method->options[index];
    const bool typed = option->type == THRONG_OPTION_INTEGER ||
                       option->type == THRONG_OPTION_REAL ||
                       (option->type == THRONG_OPTION_CHOICE && option->choices);
    if (!typed || !throng_is_name(option->name, "_") || !option->default_value || !option->help)
        return fail(THRONG_ERROR_INPUT,
                    "option %d of '%s' needs a name, a default, help, and a range or choices",
                    index + 1, method->name);
    if (throng_find_option(method->options, index, option->name) >= 0)
        return fail(THRONG_ERROR_INPUT, "'%s' has the option '%s' twice", method->name,
                    option->name);
    throng_setting value;
    return throng_parse_option(option, option->default_value, &value);
}

throng_status check_method(const throng_method *method)
{
    if (method->option_count < 0 || method->option_count > THRONG_MAX_OPTIONS ||
        method->state_count < 0 || method->state_count > THRONG_MAX_STATE_ARRAYS)
        return fail(THRONG_ERROR_INPUT, "'%s' must have 0 to %d options and 0 to %d state arrays",
                    method->name, THRONG_MAX_OPTIONS, THRONG_MAX_STATE_ARRAYS);
    const bool has_kernel = method->kernel.name && method->kernel.text;
    if (!method->ask != !method->tell || (method->ask && method->local) ||
        (is_host_method(method) && method->stage_count > 0))
        return fail(THRONG_ERROR_INPUT,
                    "the host method '%s' needs ask and tell, and takes no stages or local step",
                    method->name);
    if ((!has_kernel && !method->ask) || !method->default_population ||
        (method->option_count > 0 && !method->options) ||
        (method->state_count > 0 && (!method->state_names || !method->state_bytes)))
        return fail(THRONG_ERROR_INPUT,
                    "'%s' lacks its kernel, default population, options or state", method->name);
    if (method->stage_count < 0 || method->stage_count > THRONG_MAX_STAGES ||
        (method->stage_count > 0 && !method->describe_stage) ||
        (method->gpu_kernel.text && !method->gpu_kernel.name))
        return fail(THRONG_ERROR_INPUT,
                    "'%s' must describe 0 to %d stages, and name its gpu_kernel", method->name,
                    THRONG_MAX_STAGES);
    TRY(throng_parse_option(&common_options[OPTION_LOCAL], method->local, &(throng_setting){0}));
    if (method->filled_count < 0 || method->filled_count > method->state_count ||
        (method->filled_count > 0 && !method->fill_state))
        return fail(THRONG_ERROR_INPUT, "'%s' must fill only arrays that it has", method->name);
    return THRONG_OK;
}

static throng_status add_method(throng_context *context, const throng_method *descriptor)
{
    registered item = {.category = THRONG_ALGORITHMS};
    const throng_method *method = &item.method;
    TRY(copy_descriptor(&item.method, sizeof item.method, (const size_t *)descriptor));
    item.entry = (throng_entry){.name = method->name,
                                .help = method->help,
                                .kind = method->kind,
                                .options = method->options,
                                .option_count = method->option_count,
                                .is_host_method = method->ask != NULL};
    TRY(check_entry(&item.entry));
    TRY(check_method(method));
    if (method->ask && method->kernel.text)
        return fail(THRONG_ERROR_INPUT, "only adapt can give the kernel of '%s' a part on the host",
                    method->name);
    if (method->ask) /* messages name a method by its kernel */
        item.method.kernel.name = method->name;
    for (int i = 0; i < method->option_count; i++)
        TRY(check_method_option(method, i));
    return add_registered(context, &item);
}

throng_status copy_type(const throng_problem_type *descriptor, throng_problem_type *type)
{
    TRY(copy_descriptor(type, sizeof *type, (const size_t *)descriptor));
    if (!throng_is_name(type->name, "-_.") || !type->noun || !type->plural ||
        (type->space != THRONG_BOX && type->space != THRONG_PERMUTATIONS))
        return fail(THRONG_ERROR_INPUT,
                    "a problem type needs a name, a noun, a plural and a space");
    return THRONG_OK;
}

static throng_status add_family(throng_context *context, const throng_family *descriptor)
{
    registered item = {.category = THRONG_PROBLEMS};
    const throng_family *family = &item.family;
    TRY(copy_descriptor(&item.family, sizeof item.family, (const size_t *)descriptor));
    item.entry =
        (throng_entry){.name = family->name,
                       .help = family->help,
                       .kind = family->kind,
                       .default_dim = family->default_dim,
                       .min_dim = family->min_dim,
                       .max_dim = family->max_dim,
                       .variants = family->variants,
                       .endings = family->endings,
                       .has_instances = family->define && (!family->endings || family->type)};
    TRY(check_entry(&item.entry));
    if (family->type) {
        throng_problem_type type = {0};
        TRY(copy_type(family->type, &type));
        if (!family->kind || strcmp(family->kind, type.name) != 0)
            return fail(THRONG_ERROR_INPUT, "the kind of '%s' must be its type's name",
                        family->name);
        item.entry.options = type.options;
        item.entry.option_count = type.option_count;
    }
    if (!family->define && !family->read && !family->load && !family->type)
        return fail(THRONG_ERROR_INPUT, "'%s' needs define, read or a type", family->name);
    if (family->define && (family->min_dim < 1 || family->default_dim < family->min_dim ||
                           family->default_dim > family->max_dim))
        return fail(THRONG_ERROR_INPUT, "'%s' needs 1 <= min_dim <= default_dim <= max_dim",
                    family->name);
    return add_registered(context, &item);
}

static throng_status add_backend(throng_context *context, const throng_backend *descriptor)
{
    registered item = {.category = THRONG_BACKENDS};
    const throng_backend *backend = &item.backend;
    TRY(copy_descriptor(&item.backend, sizeof item.backend, (const size_t *)descriptor));
    item.entry = (throng_entry){.name = backend->name, .help = backend->help};
    TRY(check_entry(&item.entry));
    if (throng_same_name(backend->name, "auto"))
        return fail(THRONG_ERROR_INPUT, "a back end cannot be named 'auto'");
    if (!backend->describe || !backend->compile || !backend->evaluate || !backend->open ||
        !backend->close || !backend->advance || !backend->propose || !backend->accept ||
        !backend->read)
        return fail(THRONG_ERROR_INPUT, "the back end '%s' lacks an operation", backend->name);
    return add_registered(context, &item);
}

throng_host host_table = {
    .size = sizeof host_table,
    .fail = throng_set_error,
    .add_method = add_method,
    .add_family = add_family,
    .add_backend = add_backend,
    .find_backend = find_backend,
    .set_bounds = throng_problem_set_bounds,
    .set_callback = throng_problem_set_callback,
    .add_data = throng_problem_add_data,
    .set_scratch = throng_problem_set_scratch,
    .set_source = throng_problem_set_entry,
    .parse_number = throng_parse_number,
    .set_variable = throng_problem_set_variable,
    .set_constraints = throng_problem_set_constraints,
    .set_gradient = throng_problem_set_gradient,
    .shape_size = sizeof(throng_shape),
};

/* The object is never unloaded: it may have started threads, and descriptors point into it. */
static throng_status load_object(throng_context *context, const char *path)
{
    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!object)
        return fail(THRONG_ERROR_INPUT, "%s", dlerror());
    plugin_entry *entry = (plugin_entry *)dlsym(object, "throng_plugin_init");
    if (!entry)
        return fail(THRONG_ERROR_INPUT, "it does not define THRONG_PLUGIN");
    /* Another copy would keep its messages and its calls to itself. */
    const char *(*version)(void) = (const char *(*)(void))dlsym(object, "throng_version");
    if (version && version() != throng_version())
        return fail(THRONG_ERROR_INPUT, "it links to libthrong.so, and this program has a copy of "
                                        "its own: link the program to libthrong.so too");
    return run_plugin(context, entry);
}

throng_status throng_context_load_plugin(throng_context *context, const char *path)
{
    if (!context || !path)
        return fail_null();
    /* Given a bare file name, dlopen would search the library path instead. */
    char *absolute = realpath(path, NULL);
    const throng_status status =
        absolute ? load_object(context, absolute) : fail(THRONG_ERROR_INPUT, "%s", strerror(errno));
    free(absolute);
    if (status != THRONG_OK)
        return fail(status, "cannot load the plugin '%s': %s", path, throng_last_error());
    return THRONG_OK;
}

static char own_path[PATH_MAX];

/* As the library loads: the loader's name for it may be relative, or a link from elsewhere. */
__attribute__((constructor)) static void find_own_path(void)
{
    Dl_info self;
    if (!dladdr(&host_table, &self) || !strchr(self.dli_fname, '/') ||
        !realpath(self.dli_fname, own_path))
        *own_path = '\0';
}

/* Beside this library, so that an install can be moved; in a static link, on the library path. */
throng_status load_cuda_plugin(throng_context *context)
{
    const char *slash = strrchr(own_path, '/');
    char *beside =
        slash ? throng_format("%.*s/" CUDA_PLUGIN, (int)(slash - own_path), own_path) : NULL;
    const throng_status status =
        load_object(context, beside && access(beside, F_OK) == 0 ? beside : CUDA_PLUGIN);
    free(beside);
    if (status != THRONG_OK)
        return fail(THRONG_ERROR_UNAVAILABLE,
                    "the CUDA back end, which is built only where nvcc is found, did not load: %s",
                    throng_last_error());
    return THRONG_OK;
}
