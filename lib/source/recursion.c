/* Which of a source's functions may call which. */
#include <stdlib.h>

#include "cuda_rules.h"

typedef enum progress { UNSEEN, ENTERED, LEFT } progress;

bool is_called(const syntax_tree *tree, const syntax_node *node)
{
    return node->kind == CXCursor_DeclRefExpr && body_of(node->declaration) &&
           token_is(tree, token_after(tree, name_token(tree, node->cursor)), "(");
}

bool has_its_address_taken(const syntax_tree *tree, const syntax_node *function)
{
    EACH_WITHIN (node, tree->root)
        if (refers_to(node, function) && !is_called(tree, node))
            return true;
    return false;
}

static bool leads_to_a_cycle(const syntax_tree *tree, const syntax_node *function, progress *marks)
{
    if (marks[function->index] != UNSEEN)
        return marks[function->index] == ENTERED;
    marks[function->index] = ENTERED;
    bool calls_a_pointer = false;
    EACH_WITHIN (node, function) {
        if (node->kind != CXCursor_CallExpr || !node->first)
            continue;
        const syntax_node *callee = bare(node->first)->declaration;
        calls_a_pointer |= !is_function_name(node->first);
        if (body_of(callee) && leads_to_a_cycle(tree, callee, marks))
            return true;
    }
    EACH_CHILD (other, tree->root)
        if (calls_a_pointer && body_of(other) && has_its_address_taken(tree, other) &&
            leads_to_a_cycle(tree, other, marks))
            return true;
    marks[function->index] = LEFT;
    return false;
}

bool has_recursion(const syntax_tree *tree)
{
    progress *marks = calloc((size_t)tree->node_count, sizeof *marks);
    bool has_one = !marks;
    EACH_CHILD (function, tree->root)
        has_one = has_one || (body_of(function) && leads_to_a_cycle(tree, function, marks));
    free(marks);
    return has_one;
}
