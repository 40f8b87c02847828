/* Whether a source may write to an object. Follows the object's address up each expression that
 * yields it, and on through the variables, parameters and results that may hold it. The order of
 * statements is ignored, and the pointers that lie in memory are hardly told apart. */
#include <stdlib.h>
#include <string.h>

#include "cuda_rules.h"

typedef struct search {
    const syntax_tree *tree;
    bool *is_followed;          /* by the index of a declaration that may hold the address */
    bool is_memory_followed[2]; /* without members, and with them */
} search;

static bool writes_through(search *own, const syntax_node *pointer);

static bool points_to_const(CXType type)
{
    return type.kind == CXType_Pointer ? clang.isConstQualifiedType(clang.getPointeeType(type))
                                       : clang.isConstQualifiedType(type);
}

static bool is_assigned(const syntax_node *place)
{
    return is_operation(place->parent, "=") && place == place->parent->first;
}

static bool writes_to(search *own, const syntax_node *place)
{
    const syntax_node *use = place->parent;
    if (use->kind == CXCursor_ParenExpr || use->kind == CXCursor_MemberRefExpr ||
        (use->kind == CXCursor_UnaryOperator && !use->operation[0])) /* such as __real__ */
        return writes_to(own, use);
    if (is_operation(use, "&") ||
        (use->kind == CXCursor_UnexposedExpr && is_array_type(place->type)))
        return writes_through(own, use);
    return (assigned_by(use) && place == use->first) ||
           use->kind == CXCursor_GenericSelectionExpr || use->kind == CXCursor_GCCAsmStmt;
}

/* Whether a node reads a pointer from memory that the source itself may have written. */
static bool loads_pointer(const syntax_node *node, bool may_be_member)
{
    return node->type.kind == CXType_Pointer &&
           (node->kind == CXCursor_ArraySubscriptExpr || is_operation(node, "*") ||
            (may_be_member && node->kind == CXCursor_MemberRefExpr && node->declaration));
}

static bool writes_through_memory(search *own, bool may_be_member)
{
    if (own->is_memory_followed[may_be_member])
        return false;
    own->is_memory_followed[may_be_member] = true;
    EACH_WITHIN (node, own->tree->root)
        if (loads_pointer(node, may_be_member) && !is_assigned(node) && writes_through(own, node))
            return true;
    return false;
}

static bool starts_following(search *own, const syntax_node *holder)
{
    const bool is_new = !own->is_followed[holder->index];
    own->is_followed[holder->index] = true;
    return is_new;
}

static bool writes_through_variable(search *own, const syntax_node *variable)
{
    if (!starts_following(own, variable))
        return false;
    EACH_WITHIN (node, own->tree->root)
        if (refers_to(node, variable) && !is_assigned(node) && writes_through(own, node))
            return true;
    return false;
}

/* NULL for a call through a pointer. */
static const syntax_node *callee_name(const syntax_node *call)
{
    return is_function_name(call->first) ? bare(call->first) : NULL;
}

static bool writes_through_result(search *own, const syntax_node *function)
{
    if (!starts_following(own, function))
        return false;
    EACH_WITHIN (node, own->tree->root) {
        if (node->kind != CXCursor_CallExpr || !is_address_type(node->type))
            continue;
        const syntax_node *name = callee_name(node);
        if ((!name || name->declaration == function) && writes_through(own, node))
            return true;
    }
    return false;
}

static bool writes_through_parameter(search *own, const syntax_node *function, int place)
{
    EACH_CHILD (child, function)
        if (child->kind == CXCursor_ParmDecl && place-- == 0)
            return writes_through_variable(own, child);
    return false;
}

static bool writes_through_argument(search *own, const syntax_node *argument)
{
    const syntax_node *call = argument->parent;
    int place = 0;
    while (child_at(call, place + 1) != argument)
        place++;
    const syntax_node *name = callee_name(call);
    if (name && body_of(name->declaration))
        return place >= clang.getNumArgTypes(name->declaration->type) ||
               writes_through_parameter(own, name->declaration, place);
    if (name) /* a library's: it has only its prototype to go by */
        return !points_to_const(argument->type) && strcmp(name->name, "printf") != 0;
    EACH_CHILD (function, own->tree->root)
        if (body_of(function) && writes_through_parameter(own, function, place))
            return true;
    return false;
}

static bool writes_once_stored(search *own, const syntax_node *place)
{
    return place->kind == CXCursor_DeclRefExpr && place->declaration
               ? writes_through_variable(own, place->declaration)
               : writes_through_memory(own, true);
}

static bool writes_by_operator(search *own, const syntax_node *pointer)
{
    const syntax_node *use = pointer->parent;
    if (is_operation(use, "*"))
        return writes_to(own, use);
    if (is_operation(use, "&")) /* of a variable that holds the pointer */
        return use->kind == CXCursor_UnaryOperator && writes_through_memory(own, true);
    if (is_operation(use, "=") && writes_once_stored(own, bare(use->first)))
        return true;
    return is_address_type(use->type) && writes_through(own, use);
}

static bool is_list_of_pointers(const syntax_node *list)
{
    return is_array_type(list->type) &&
           clang.getArrayElementType(list->type).kind == CXType_Pointer;
}

static bool writes_through(search *own, const syntax_node *pointer)
{
    const syntax_node *use = pointer->parent;
    switch (use->kind) {
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
        return writes_to(own, use);
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return writes_by_operator(own, pointer);
    case CXCursor_CallExpr:
        return pointer != use->first && writes_through_argument(own, pointer);
    case CXCursor_VarDecl:
        return !use->declaration || writes_through_variable(own, use->declaration);
    case CXCursor_InitListExpr:
        return writes_through_memory(own, !is_list_of_pointers(use));
    case CXCursor_ReturnStmt:
        while (use->kind != CXCursor_FunctionDecl)
            use = use->parent;
        return writes_through_result(own, use);
    case CXCursor_CompoundStmt:
        return use->parent->kind == CXCursor_StmtExpr && !pointer->next &&
               writes_through(own, use->parent);
    case CXCursor_UnexposedExpr:
    case CXCursor_CStyleCastExpr:
        if (is_integer_type(use->type))
            return use->type.kind != CXType_Bool;
        if (use->type.kind == CXType_Void &&
            use->parent->kind == CXCursor_InitListExpr) /* designated */
            return writes_through_memory(own, true);
        /* fall through */
    default:
        return clang.isExpression(use->kind) && is_address_type(use->type) &&
               writes_through(own, use);
    }
}

bool may_be_written(const syntax_tree *tree, const syntax_node *object)
{
    if (clang.isConstQualifiedType(object->type))
        return false;
    search own = {.tree = tree, .is_followed = calloc((size_t)tree->node_count, sizeof(bool))};
    bool is_written = !own.is_followed;
    EACH_WITHIN (node, tree->root)
        if (!is_written &&
            (refers_to(node, object) || (node == object && clang.isExpression(node->kind))))
            is_written = writes_to(&own, node);
    free(own.is_followed);
    return is_written;
}
