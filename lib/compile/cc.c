/* Shared objects from C text. What the cache keeps is the warnings, a NUL, and the object. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "recall.h"
#include "toolchain.h"

/* A linker marks its output executable last, so a file cut short is not. */
static bool has_made(const char *folder, const char *name, mode_t mode)
{
    char *path = throng_format("%s/%s", folder, name);
    struct stat status;
    const bool is_there = path && stat(path, &status) == 0 && status.st_mode & mode;
    free(path);
    return is_there;
}

static void add_linking(const c_build *build, const char *folder, argument_list *arguments)
{
    const throng_project *project = build->project;
    for (int i = 1; i < build->text_count; i++)
        add_argument(arguments, "%s/%d.o", folder, i);
    add_flags(arguments, "-shared -Wl,-z,defs");
    if (is_linked_with_more(project)) /* whose names must not bind to the host program's */
        add_flags(arguments, "-Wl,--trace,-Bsymbolic");
    add_link_words(arguments, project);
    add_flags(arguments, "-lm");
}

/* Text 0 comes last, and is linked with the others at once. */
static throng_status compile_text(const c_build *build, int index, input_list *inputs,
                                  FILE *product)
{
    const char *folder = inputs->folder;
    char source[32];
    char made[32];
    snprintf(source, sizeof source, "%d.c", index);
    snprintf(made, sizeof made, index == 0 ? "%d.so" : "%d.o", index);
    TRY(write_build_file(folder, source, build->texts[index]));
    argument_list arguments = {0};
    add_argument(&arguments, "-I%s", folder);
    add_include_folders(&arguments, build->project);
    add_argument(&arguments, "%s/%s", folder, source);
    add_argument(&arguments, "-o%s/%s", folder, made);
    add_flags(&arguments, build->flags);
    add_flags(&arguments, "-fPIC -fvisibility=hidden");
    ask_for_inputs(inputs, &arguments);
    if (index == 0)
        add_linking(build, folder, &arguments);
    else
        add_flags(&arguments, "-c");

    compiler_output output;
    const compiler_task task = {build->name, folder, build->project != NULL};
    throng_status status = run_compiler(&task, &arguments, &output);
    if (status == THRONG_OK &&
        (output.has_failed || !has_made(folder, made, index == 0 ? S_IXUSR : S_IRUSR)))
        status = fail_with_log(build->name, &output);
    if (status == THRONG_OK) {
        collect_inputs(inputs);
        add_link_trace(inputs, output.printed);
        const bool follows = *output.log && ftell(product) > 0;
        fprintf(product, "%s%s", follows ? "\n" : "", output.log);
    }
    free_output(&output);
    return status;
}

static throng_status compile_all(const c_build *build, input_list *inputs, FILE *product)
{
    for (int i = build->text_count - 1; i >= 0; i--)
        TRY(compile_text(build, i, inputs, product));
    throng_binary object;
    if (!read_build_file(inputs->folder, "0.so", &object))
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
