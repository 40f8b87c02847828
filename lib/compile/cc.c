/* What the cache keeps is the warnings, a NUL, and the shared object. */
#include "cc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "compiler.h"
#include "toolchain.h"

typedef struct build_state {
    const c_build *build;
    const char *folder;
    input_list *inputs;
    FILE *product;
} build_state;

/* A linker marks its output executable last, so a file cut short is not. */
static bool has_made(const build_state *state, const char *name, mode_t mode)
{
    char *path = throng_format("%s/%s", state->folder, name);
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
    add_flags(&arguments, "-fPIC -fvisibility=hidden");
    ask_for_inputs(state->inputs, &arguments);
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
        collect_inputs(state->inputs);
        add_link_trace(state->inputs, output.printed);
        const bool follows = *output.log && ftell(state->product) > 0;
        fprintf(state->product, "%s%s", follows ? "\n" : "", output.log);
    }
    free_output(&output);
    return status;
}

static throng_status compile_all(const c_build *build, input_list *inputs, FILE *product)
{
    build_state state = {build, inputs->folder, inputs, product};
    for (int i = build->text_count - 1; i >= 0; i--)
        TRY(compile_text(&state, i));
    throng_binary object;
    if (!read_build_file(state.folder, "0.so", &object))
        return fail_memory();
    fputc('\0', product);
    fwrite(object.bytes, 1, object.size, product);
    free(object.bytes);
    return THRONG_OK;
}

throng_status compile_c(const c_build *build, compiled_c *out)
{
    *out = (compiled_c){0};
    throng_binary product;
    TRY(recall_or_build(build, compile_all, &product));
    const size_t length = strlen(product.bytes);
    if (length > 0 && !(out->warnings = strdup(product.bytes))) {
        free(product.bytes);
        return fail_memory();
    }
    const size_t size = product.size - length - 1;
    out->object =
        (throng_binary){memmove(product.bytes, (char *)product.bytes + length + 1, size), size};
    return THRONG_OK;
}
