/* Shared objects from C text. What the cache keeps is the warnings, a NUL, and the object. */
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

#include "recall.h"
#include "toolchain.h"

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
static throng_status compile_all(build_state *state)
{
    FILE *product = state->product.stream;
    for (int i = state->build->text_count - 1; i >= 0; i--) {
        argument_list more = {0};
        add_flags(&more, "-fPIC -fvisibility=hidden");
        if (i == 0)
            add_linking(state->build, state->folder, &more);
        else
            add_flags(&more, "-c");
        TRY(compile_unit(state, i, i == 0 ? "so" : "o", &more));
        const char *log = state->output.log;
        fprintf(product, "%s%s", *log && ftell(product) > 0 ? "\n" : "", log);
    }
    add_link_trace(state);
    throng_file object;
    TRY(read_build_file(state, "0.so", &object));
    fputc('\0', product);
    fwrite(object.bytes, 1, object.size, product);
    free(object.bytes);
    return THRONG_OK;
}

throng_status compile_c(const c_build *build, throng_binary *object, char **warnings)
{
    TRY(recall_or_build(build, compile_all, object));
    const size_t length = strlen(object->bytes);
    if (length > 0 && !(*warnings = strdup(object->bytes)))
        return fail_memory();
    object->size -= length + 1;
    memmove(object->bytes, object->bytes + length + 1, object->size);
    return THRONG_OK;
}
