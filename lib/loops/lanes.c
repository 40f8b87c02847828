#include "lanes.h"

#include <string.h>

#include "dependence.h"
#include "idioms.h"

enum { MOST_LANE_BYTES = 2048 }; /* of one lane's variables, so that a strip stays in the cache */

static bool has_jammed_loop(const loop_region *loop, const syntax_node *statement)
{
    EACH_REGION_WITHIN (inner, (loop_region *)loop)
        if (inner->plan.is_jammed && inner->frame == loop->frame &&
            is_within(inner->node, statement))
            return true;
    return false;
}

bool is_between_segments(const loop_region *loop, const syntax_node *statement)
{
    if (statement->kind != CXCursor_DeclStmt)
        return has_jammed_loop(loop, statement) ||
               (statement == loop->header.body && statement->kind == CXCursor_CompoundStmt);
    return last_child(statement)->kind != CXCursor_VarDecl ||
           has_static_storage(last_child(statement));
}

/* ---- Variables ---- */

static bool outlives_segment(const loop_region *loop, const syntax_node *declarations)
{
    const syntax_node *later = declarations;
    while (later && !is_between_segments(loop, later))
        later = later->next;
    for (; later; later = later->next)
        EACH_CHILD (variable, declarations)
            if (mentions(later, variable))
                return true;
    return false;
}

static bool is_pointed_to(const syntax_node *name)
{
    const syntax_node *lvalue = name;
    while (is_array_type(lvalue->type) && user_of(lvalue)->kind == CXCursor_ArraySubscriptExpr &&
           bare(user_of(lvalue)->first) == lvalue)
        lvalue = user_of(lvalue);
    return is_array_type(lvalue->type) || is_operation(user_of(lvalue), "&");
}

/* A pointer could carry it into a later segment. */
static bool is_ever_pointed_to(const syntax_node *scope, const syntax_node *variable)
{
    EACH_WITHIN (name, scope)
        if (refers_to(name, variable) &&
            (is_pointed_to(name) || variable->type.kind == CXType_Record))
            return true;
    return false;
}

static bool is_zero_list(const syntax_node *initialiser)
{
    EACH_WITHIN (item, initialiser) {
        int64_t number = 1;
        if (!item->first && !(is_integer_constant(item, &number) && number == 0))
            return false;
    }
    return true;
}

static bool sets_counter(const loop_header *header)
{
    const syntax_node *init = header->init;
    return init && (is_within(header->counter, init) ||
                    (is_operation(init, "=") && variable_in(init->first) == header->counter &&
                     !mentions(init->first->next, header->counter)));
}

static bool is_only_a_counter(const loop_region *loop, const syntax_node *variable)
{
    EACH_WITHIN (name, loop->header.body) {
        if (!refers_to(name, variable))
            continue;
        bool is_counting = false;
        EACH_REGION_WITHIN (inner, (loop_region *)loop)
            is_counting |= inner->header.counter == variable && sets_counter(&inner->header) &&
                           is_within(name, inner->node);
        if (!is_counting)
            return false;
    }
    return true;
}

static bool needs_lanes(const loop_region *loop, const syntax_node *variable)
{
    if (is_private_in(variable, loop))
        return !is_only_a_counter(loop, variable);
    const syntax_node *declarations = variable->parent;
    if (variable->kind != CXCursor_VarDecl || !is_within(variable, loop->header.body) ||
        declarations->parent->kind != CXCursor_CompoundStmt ||
        !is_between_segments(loop, declarations->parent) || is_between_segments(loop, declarations))
        return false;
    EACH_CHILD (neighbour, declarations)
        if (is_array_variable(neighbour) || is_ever_pointed_to(declarations->parent, neighbour))
            return true;
    return outlives_segment(loop, declarations);
}

/* Lanes are declared apart from the variable, and so from a structure that is defined with it. */
static bool has_nameable_type(const syntax_node *variable)
{
    const CXString spelling = clang.getTypeSpelling(variable->type);
    const bool has_name = !strchr(clang.getCString(spelling), '(');
    clang.disposeString(spelling);
    return has_name && (variable->kind == CXCursor_ParmDecl ||
                        variable->parent->first->kind == CXCursor_VarDecl);
}

lane_layout layout_of(const loop_region *loop, const syntax_node *variable)
{
    if (!needs_lanes(loop, variable))
        return LANES_NONE;
    const bool is_outer = is_private_in(variable, loop);
    if (!has_nameable_type(variable))
        return LANES_IMPOSSIBLE;
    const syntax_node *initialiser = is_outer ? NULL : initialiser_of(variable);
    if (!is_array_variable(variable)) {
        const bool is_plain =
            arithmetic_name(variable->type) ||
            (variable->type.kind == CXType_Pointer &&
             arithmetic_name(clang.getPointeeType(variable->type))) ||
            (variable->type.kind == CXType_Record && !is_read_only(variable->type));
        return is_plain ? LANES_FIRST : LANES_IMPOSSIBLE;
    }
    CXType element = variable->type;
    while (element.kind == CXType_ConstantArray)
        element = clang.getArrayElementType(element);
    if (!arithmetic_name(element) || (initialiser && !is_zero_list(initialiser)))
        return LANES_IMPOSSIBLE;
    return is_ever_pointed_to(loop->header.body, variable) ? LANES_FIRST : LANES_LAST;
}

const syntax_node *array_under(const syntax_node *element)
{
    if (element->kind != CXCursor_ArraySubscriptExpr || is_array_type(element->type))
        return NULL;
    while (element->kind == CXCursor_ArraySubscriptExpr)
        element = bare(element->first);
    return variable_in(element);
}

/* ---- Loops ---- */

static bool is_alike_in_all_lanes(const loop_region *outer, const loop_region *inner,
                                  const syntax_node *node)
{
    EACH_WITHIN (part, node) {
        const syntax_node *variable = part->kind == CXCursor_DeclRefExpr ? variable_in(part) : NULL;
        bool is_counter = false;
        for (const loop_region *around = inner; around != outer; around = around->parent)
            is_counter |= variable == around->header.counter;
        if (part->kind == CXCursor_CallExpr ||
            (assigned_by(part) && variable_in(assigned_by(part)) != inner->header.counter) ||
            (part->kind == CXCursor_VarDecl && part != inner->header.counter) ||
            (variable && !is_counter &&
             (variable == outer->header.counter || is_private_in(variable, outer) ||
              is_within(variable, outer->header.body))))
            return false;
    }
    return true;
}

static bool can_go_around(const loop_region *outer, const loop_region *inner)
{
    const loop_header *header = &inner->header;
    if (!header->counter || !sets_counter(header) || inner->exit || inner->continues)
        return false;
    for (const syntax_node *around = inner->node->parent; around != inner->parent->node;
         around = around->parent)
        if (around->kind != CXCursor_CompoundStmt)
            return false;
    return (is_within(header->counter, header->init) ||
            (is_private_in(header->counter, outer) && is_only_a_counter(outer, header->counter))) &&
           is_alike_in_all_lanes(outer, inner, header->init) &&
           is_alike_in_all_lanes(outer, inner, header->condition);
}

bool can_jam(const loop_study *study, const loop_region *loop)
{
    EACH_REGION_WITHIN (inner, (loop_region *)loop)
        if (inner->plan.is_jammed && !can_go_around(loop, inner))
            return false;
    EACH_WITHIN (node, loop->header.body) /* it would end with its segment */
        if (node->kind == CXCursor_CompoundLiteralExpr)
            return false;
    int64_t bytes = 0;
    for (const memory_object *object = study->objects; object; object = object->next) {
        if (object->kind != OBJECT_LOCAL || !object->declaration ||
            object->owner->frame != loop->frame)
            continue;
        const lane_layout layout = layout_of(loop, object->declaration);
        if (layout == LANES_IMPOSSIBLE)
            return false;
        bytes += layout == LANES_NONE ? 0 : object->size;
    }
    return !loop->continues && bytes <= MOST_LANE_BYTES;
}
