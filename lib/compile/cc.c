/* A cache entry is the list of the files that were read, the warnings, and the shared object. */
#include "cc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../error.h"
#include "../text.h"
#include "cache.h"
#include "compiler.h"
#include "inputs.h"
#include "toolchain.h"

typedef struct build_state {
    const c_build *build;
    const char *folder;
    input_list inputs;
    text_stream warnings;
} build_state;

/* A linker marks its output executable last, so a file cut short is not. */
static bool has_made(const build_state *state, const char *name, mode_t mode)
{
    char *path = format_text("%s/%s", state->folder, name);
    struct stat status;
    const bool is_there = path && stat(path, &status) == 0 && status.st_mode & mode;
    free(path);
    return is_there;
}

static void add_linking(const build_state *state, argument_list *arguments)
{
    const throng_project *project = state->build->project;
    for (int i = 1; i < state->build->text_count; i++)
        add_argument(arguments, "%s/%d.o", state->folder, i);
    add_flags(arguments, "-shared -Wl,-z,defs");
    if (is_linked_with_more(project)) /* whose names must not bind to the host program's */
        add_flags(arguments, "-Wl,--trace,-Bsymbolic");
    add_link_words(arguments, project);
    add_flags(arguments, "-lm");
}

/* Text 0 comes last, and is linked with the others at once. */
static throng_status compile_text(build_state *state, int index)
{
    const c_build *build = state->build;
    char source[32];
    char made[32];
    snprintf(source, sizeof source, "%d.c", index);
    snprintf(made, sizeof made, index == 0 ? "%d.so" : "%d.o", index);
    TRY(write_build_file(state->folder, source, build->texts[index]));
    argument_list arguments = {0};
    add_argument(&arguments, "-I%s", state->folder);
    add_include_folders(&arguments, build->project);
    add_argument(&arguments, "%s/%s", state->folder, source);
    add_argument(&arguments, "-o%s/%s", state->folder, made);
    add_flags(&arguments, build->flags);
    add_flags(&arguments, "-fPIC -fvisibility=hidden -MD -MT unit -MF");
    add_argument(&arguments, "%s/rule", state->folder);
    if (index == 0)
        add_linking(state, &arguments);
    else
        add_flags(&arguments, "-c");

    compiler_output output;
    const compiler_task task = {build->name, state->folder, build->project != NULL};
    throng_status status = run_compiler(&task, &arguments, &output);
    if (status == THRONG_OK &&
        (output.has_failed || !has_made(state, made, index == 0 ? S_IXUSR : S_IRUSR)))
        status = fail_with_log(build->name, &output);
    if (status == THRONG_OK) {
        throng_binary rule;
        if (read_build_file(state->folder, "rule", &rule))
            add_make_rule(&state->inputs, rule.bytes);
        state->inputs.is_unsure |= !rule.bytes;
        free(rule.bytes);
        add_link_trace(&state->inputs, output.printed);
        const bool follows = *output.log && ftell(state->warnings.stream) > 0;
        fprintf(state->warnings.stream, "%s%s", follows ? "\n" : "", output.log);
    }
    free_output(&output);
    return status;
}

/* `inputs` stays NULL if the outcome must not be cached. */
static throng_status compile_in(const char *folder, const c_build *build, compiled_c *out,
                                char **inputs)
{
    build_state state = {.build = build, .folder = folder};
    if (!open_inputs(&state.inputs, folder))
        return fail_memory();
    const bool has_memory = open_text(&state.warnings);
    throng_status status = has_memory ? THRONG_OK : fail_memory();
    for (int i = build->text_count - 1; status == THRONG_OK && i >= 0; i--)
        status = compile_text(&state, i);
    *inputs = close_inputs(&state.inputs);
    out->warnings = has_memory ? close_text(&state.warnings) : NULL;
    TRY(status);
    return out->warnings && read_build_file(folder, "0.so", &out->object) ? THRONG_OK
                                                                          : fail_memory();
}

static void store_entry(const char *key, const char *inputs, const compiled_c *compiled)
{
    text_stream entry;
    if (!open_text(&entry))
        return;
    fprintf(entry.stream, "%s%c%s%c", inputs, '\0', compiled->warnings, '\0');
    fwrite(compiled->object.bytes, 1, compiled->object.size, entry.stream);
    char *bytes = close_text(&entry);
    if (bytes)
        cache_store(key, &(throng_binary){bytes, entry.size});
    free(bytes);
}

static bool load_entry(const char *key, compiled_c *out)
{
    throng_binary entry;
    if (!cache_load(key, &entry))
        return false;
    const char *warnings = strchr(entry.bytes, '\0') + 1;
    const char *object = strchr(warnings, '\0') + 1;
    if (!are_inputs_unchanged(entry.bytes) || !(out->warnings = strdup(warnings))) {
        free(entry.bytes);
        return false;
    }
    const size_t size = entry.size - (size_t)(object - entry.bytes);
    out->object = (throng_binary){memmove(entry.bytes, object, size), size};
    return true;
}

static throng_status compile_afresh(const c_build *build, const char *key, compiled_c *out)
{
    char *folder = NULL;
    char *inputs = NULL;
    throng_status status = open_build_folder(&folder);
    if (status == THRONG_OK)
        status = compile_in(folder, build, out, &inputs);
    close_build_folder(folder);
    if (status == THRONG_OK && inputs)
        store_entry(key, inputs, out);
    free(inputs);
    return status;
}

static throng_status make_key(const c_build *build, char **key)
{
    char *identity = NULL;
    TRY(identify_compiler(&(compiler_task){build->name, NULL, build->project != NULL}, &identity));
    argument_list words = {0};
    add_include_folders(&words, build->project);
    add_link_words(&words, build->project);
    text_stream text;
    if (!words.lacks_memory && open_text(&text)) {
        fprintf(text.stream, "with inputs\n%s\n%s\n", identity, build->flags);
        for (int i = 0; i < words.count; i++)
            fprintf(text.stream, "%s\n", words.items[i]);
        for (int i = 0; i < build->text_count; i++)
            fprintf(text.stream, "%zu\n%s", strlen(build->texts[i]), build->texts[i]);
        *key = close_text(&text);
    }
    free_arguments(&words);
    free(identity);
    return *key ? THRONG_OK : fail_memory();
}

throng_status compile_c(const c_build *build, compiled_c *out)
{
    *out = (compiled_c){0};
    char *key = NULL;
    TRY(make_key(build, &key));
    const throng_status status = load_entry(key, out) ? THRONG_OK : compile_afresh(build, key, out);
    free(key);
    if (status != THRONG_OK || !*out->warnings) {
        free(out->warnings);
        out->warnings = NULL;
    }
    return status;
}
