/* A pass for a source that manages OpenMP's threads itself, by their numbers or by locks. Its
 * pragmas no longer say that iterations are independent, so it becomes one thread's program. */
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../compile/toolchain.h"
#include "../loops/pragmas.h"
#include "edits.h"
#include "passes.h"

/* What a call gives on one thread; NULL for any other node. */
static const char *serial_answer(const syntax_node *call)
{
    static const char *const answers[][2] = {
        {"omp_get_thread_num", "0"},  {"omp_get_num_threads", "1"},
        {"omp_get_max_threads", "1"}, {"omp_get_num_procs", "1"},
        {"omp_in_parallel", "0"},     {"omp_set_num_threads", "(void)0"}};
    const char *name = call->kind == CXCursor_CallExpr ? bare(call->first)->name : NULL;
    for (size_t i = 0; name && i < sizeof answers / sizeof *answers; i++)
        if (strcmp(name, answers[i][0]) == 0)
            return answers[i][1];
    return NULL;
}

static bool manages_threads(const throng_objective *objective, const syntax_tree *tree)
{
    static const char *const words[] = {"atomic", "critical", "threadprivate", NULL};
    bool manages = has_openmp_word(tree, (token_span){0, tree->token_count}, words);
    EACH_WITHIN (node, tree->root)
        manages |= node->kind == CXCursor_DeclRefExpr && throng_has_prefix(node->name, "omp_");
    for (int i = 0; i < source_count(objective); i++) /* even under `#ifdef _OPENMP` */
        manages |= mentions_name(source_at(objective, i)->text, "omp_get_thread_num");
    return manages;
}

throng_status serialise_openmp(const source_target *target, const syntax_tree *tree,
                               throng_prepared_source *source)
{
    if (!manages_threads(target->objective, tree))
        return THRONG_OK;
    syntax_tree serial = *tree;
    char *blanked = strdup(tree->text);
    edited_text text;
    serial.text = blanked;
    if (!blanked || !open_edits(&text, &serial)) {
        free(blanked);
        return fail_memory();
    }
    blank_pragmas(tree, (token_span){0, tree->token_count}, "omp", blanked);
    EACH_WITHIN (node, tree->root)
        if (serial_answer(node))
            replace(&text, tokens_of(tree, node), serial_answer(node));
    const throng_status status = replace_text(source, close_edits(&text));
    free(blanked);
    return status;
}
