/* The syntax tree of an objective's flat text. */
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../compile/toolchain.h"
#include "passes.h"

/* Exists in libclang's memory alone. */
#define HEADER_FOLDER "/throng/include"

/* Not every libclang comes with <stddef.h> and its like. */
static throng_status add_compilers_headers(const char *name, argument_list *arguments)
{
    const argument_list question = {(char *[]){"-print-file-name=include", NULL}, 1, false};
    compiler_output answer;
    const throng_status status =
        run_compiler(&(compiler_task){name, NULL, true}, &question, &answer);
    if (status == THRONG_OK)
        add_argument(arguments, "-idirafter%s", answer.printed);
    free_output(&answer);
    return status;
}

static throng_status parse_with(const char *text, const argument_list *arguments,
                                const char *definitions, syntax_tree *tree)
{
    const throng_source more[] = {
        {"definitions.h", definitions}, {"tgmath.h", PLAIN_TGMATH}, {"omp.h", PLAIN_OMP}};
    const int count = toolchain.header_count + (int)(sizeof more / sizeof *more);
    struct CXUnsavedFile *files = calloc((size_t)count + 1, sizeof *files);
    if (!files)
        return fail_memory();
    files[0] = (struct CXUnsavedFile){"/throng/source.c", text, strlen(text)};
    argument_list paths = {0};
    for (int i = 0; !paths.lacks_memory && i < count; i++) {
        const throng_source *header =
            i < toolchain.header_count ? &toolchain.headers[i] : &more[i - toolchain.header_count];
        add_argument(&paths, HEADER_FOLDER "/%s", header->name);
        if (!paths.lacks_memory)
            files[i + 1] =
                (struct CXUnsavedFile){paths.items[i], header->text, strlen(header->text)};
    }
    const throng_status status =
        paths.lacks_memory ? fail_memory() : parse_syntax(files, count + 1, arguments, tree);
    free_arguments(&paths);
    free(files);
    return status;
}

throng_status parse_source(const throng_objective *objective, bool f32, const char *text,
                           syntax_tree *tree)
{
    *tree = (syntax_tree){0};
    enum { LONGEST_TEXT = 16 << 20 }; /* a parse cannot be stopped */
    if (strlen(text) > LONGEST_TEXT)
        return fail(THRONG_ERROR_COMPILE, "with its macros expanded, it is larger than %d MiB",
                    LONGEST_TEXT >> 20);
    TRY(load_libclang());
    argument_list arguments = {0};
    add_flags(&arguments, LANGUAGE_FLAGS " -Wno-everything -Wreturn-type -I" HEADER_FOLDER
                                         " -include " HEADER_FOLDER "/definitions.h");
    add_include_folders(&arguments, objective->project);
    char *definitions = toolchain.definitions(f32, objective);
    throng_status status = add_compilers_headers(objective->source.name, &arguments);
    if (status == THRONG_OK)
        status = definitions && !arguments.lacks_memory
                     ? parse_with(text, &arguments, definitions, tree)
                     : fail_memory();
    free(definitions);
    free_arguments(&arguments);
    return status;
}
