/* A pass that leaves of each _Generic only the expression that it selects.
 *
 * libclang does not tell which association is selected. So a second text puts a probe beside each
 * selection, with the same types but numbers for expressions, and libclang evaluates those. */
#include <stdlib.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "edits.h"
#include "passes.h"

#define PROBE "throng_selected"

static bool is_association(const syntax_tree *tree, const syntax_node *child)
{
    return token_is(tree, token_before(tree, tokens_of(tree, child).first), ":");
}

/* A probe's value is the index of the selected node. */
static const char *probe_of(edited_text *plain, const syntax_node *selection)
{
    const syntax_tree *tree = plain->tree;
    const char *probe = "";
    int from = tokens_of(tree, selection).first;
    EACH_CHILD (child, selection) {
        if (!is_association(tree, child))
            continue;
        const token_range own = tokens_of(tree, child);
        probe = words(plain, "%s%s %d", probe, text_of(plain, (token_range){from, own.first - 1}),
                      child->index);
        from = token_after(tree, own.last);
    }
    return words(plain, ", sizeof(enum {" PROBE "%d = %s)}))", selection->index, probe);
}

static char *text_with_probes(const syntax_tree *tree, edited_text *plain)
{
    edited_text text;
    if (!open_edits(&text, tree))
        return NULL;
    EACH_WITHIN (node, tree->root)
        if (node->kind == CXCursor_GenericSelectionExpr && node->start < node->end)
            wrap(&text, tokens_of(tree, node), "__builtin_choose_expr(1, ", probe_of(plain, node));
    return close_edits(&text);
}

static throng_status mark_selected(const source_target *target, edited_text *text,
                                   bool *is_selected)
{
    char *probed = text_with_probes(text->tree, text);
    if (!probed)
        return fail_memory();
    syntax_tree tree;
    const throng_status status = parse_source(target->objective, target->f32, probed, &tree);
    long long index = 0;
    if (status == THRONG_OK)
        EACH_WITHIN (node, tree.root)
            if (node->kind == CXCursor_EnumConstantDecl && throng_has_prefix(node->name, PROBE) &&
                evaluate_integer(node->first, &index) && index >= 0 &&
                index < text->tree->node_count)
                is_selected[index] = true;
    free_syntax(&tree);
    free(probed);
    return status;
}

static void keep_selected(edited_text *text, const syntax_node *node, const bool *is_selected)
{
    EACH_CHILD (child, node)
        keep_selected(text, child, is_selected);
    EACH_CHILD (child, node) {
        if (!is_selected[child->index])
            continue;
        const token_range whole = tokens_of(text->tree, node);
        const token_range kept = tokens_of(text->tree, child);
        replace(text, (token_range){whole.first, kept.first - 1}, "(");
        replace(text, (token_range){token_after(text->tree, kept.last), whole.last}, ")");
    }
}

throng_status resolve_generic_selections(const source_target *target, const syntax_tree *tree,
                                         throng_prepared_source *source)
{
    bool has_one = false;
    EACH_WITHIN (node, tree->root)
        has_one |= node->kind == CXCursor_GenericSelectionExpr;
    if (!has_one)
        return THRONG_OK;
    edited_text text;
    if (!open_edits(&text, tree))
        return fail_memory();
    bool *is_selected = kept_memory(&text, (size_t)tree->node_count * sizeof(bool));
    const throng_status status =
        is_selected ? mark_selected(target, &text, is_selected) : fail_memory();
    if (is_selected)
        keep_selected(&text, tree->root, is_selected);
    TRY(replace_text(source, close_edits(&text)));
    return status;
}
