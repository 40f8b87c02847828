#include "passes.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

#include "../loops/loops.h"

throng_status replace_text(throng_prepared_source *source, char *text)
{
    if (!text)
        return fail_memory();
    free(source->text);
    source->text = text;
    source->is_rewritten = true;
    return THRONG_OK;
}

static throng_status find_allocation(const source_target *target, const syntax_tree *tree,
                                     throng_prepared_source *source)
{
    (void)target;
    source->allocates = false;
    EACH_WITHIN (node, tree->root)
        if (node->kind == CXCursor_DeclRefExpr)
            source->allocates |= strcmp(node->name, "malloc") == 0 ||
                                 strcmp(node->name, "calloc") == 0 ||
                                 strcmp(node->name, "realloc") == 0;
    return THRONG_OK;
}

static throng_status rewrite_loops(const source_target *target, const syntax_tree *tree,
                                   throng_prepared_source *source)
{
    const char *obstacle =
        source->uses_team  ? "the source shares its loops itself, by the team macros"
        : target->is_fused ? "this search needs the objective within the method's own kernel"
                           : NULL;
    return share_loops(tree, target->objective, target->dim, target->on_gpu, obstacle, source);
}

/* In order. Loops are rewritten while the text is C, and so before it becomes CUDA C++. */
static const struct {
    source_pass *run;
    bool is_for_gpu_only;
} passes[] = {
    {find_allocation, false},           {serialise_openmp, false},  {rewrite_loops, false},
    {resolve_generic_selections, true}, {translate_for_cuda, true},
};

throng_status run_passes(const source_target *target, throng_prepared_source *source)
{
    syntax_tree tree = {0};
    char *parsed = NULL;
    throng_status status = THRONG_OK;
    for (size_t i = 0; status == THRONG_OK && i < sizeof passes / sizeof *passes; i++) {
        if (passes[i].is_for_gpu_only && !target->on_gpu)
            continue;
        if (!parsed || strcmp(parsed, source->text) != 0) {
            free_syntax(&tree);
            free(parsed);
            status = (parsed = strdup(source->text))
                         ? parse_source(target->objective, target->f32, parsed, &tree)
                         : fail_memory();
        }
        if (status == THRONG_OK)
            status = passes[i].run(target, &tree, source);
    }
    free_syntax(&tree);
    free(parsed);
    return status;
}
