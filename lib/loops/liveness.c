/* Each iteration of the loop, and its end, is taken to spoil the variable. It is a temporary if no
 * path through the function then reads a spoilt part of it. */
#include <math.h>

#include "dependence.h"
#include "idioms.h"
#include "library.h"

/* A bit for each element or member; or all of them for the whole. */
typedef uint64_t parts;
static const parts whole = UINT64_MAX;

typedef struct flow {
    const loop_study *study;
    const loop_region *loop;
    const syntax_node *variable;
    double length;     /* in elements, as far as they are used */
    parts all, jumped; /* what was spoilt at a break or a continue */
    bool is_live;
} flow;

static parts part_named(const flow *own, const syntax_node *lvalue)
{
    int64_t place = 0;
    if (lvalue->kind == CXCursor_MemberRefExpr && lvalue->declaration &&
        lvalue->declaration->parent->kind == CXCursor_StructDecl) {
        for (const syntax_node *member = lvalue->declaration->parent->first;
             member != lvalue->declaration; member = member->next)
            place++;
    } else if (lvalue->kind != CXCursor_ArraySubscriptExpr ||
               !is_integer_constant(lvalue->first->next, &place)) {
        return 0;
    }
    return own->all != whole && place >= 0 && place < 64 ? (parts)1 << place : 0;
}

static bool is_part(const flow *own, const syntax_node *node)
{
    const bool selects =
        node->kind == CXCursor_ArraySubscriptExpr
            ? is_array_variable(own->variable)
            : node->kind == CXCursor_MemberRefExpr && own->variable->type.kind == CXType_Record;
    return selects && variable_in(node->first) == own->variable;
}

static bool is_element_at(const flow *own, const syntax_node *node, const syntax_node *counter)
{
    return node && node->kind == CXCursor_ArraySubscriptExpr && is_part(own, node) &&
           variable_in(node->first->next) == counter;
}

/* Such as `for (k = 0; k < 16; k++) { h[k] = ..; h[k] += ..; }`. */
static bool fills_array(const flow *own, const syntax_node *node)
{
    const loop_region *loop = region_of(own->loop->frame, node);
    if (!loop || loop == own->loop || !loop->header.counter || loop->exit || loop->continues ||
        loop->header.step != 1 || !same_affine(loop->start, affine_constant(0)) ||
        (double)loop->exact_trips < own->length || is_within(own->loop->node, node))
        return false;
    const syntax_node *body = loop->header.body;
    const syntax_node *first = body->kind == CXCursor_CompoundStmt ? body->first : body;
    while (first && first != body && !mentions(first, own->variable))
        first = first->next;
    if (!first || !is_operation(first, "=") ||
        !is_element_at(own, assigned_by(first), loop->header.counter) ||
        mentions(first->first->next, own->variable))
        return false;
    EACH_WITHIN (inner, node)
        if (refers_to(inner, own->variable) &&
            (!is_element_at(own, user_of(inner), loop->header.counter) ||
             is_operation(user_of(user_of(inner)), "&")))
            return false;
    return true;
}

static parts follow(flow *own, const syntax_node *node, parts spoilt);

static parts follow_loop(flow *own, const syntax_node *node, parts spoilt)
{
    if (fills_array(own, node))
        return 0;
    const loop_parts loop = parts_of(own->study->tree, node);
    const bool spoils = node == own->loop->node;
    const parts jumped_before = own->jumped;
    own->jumped = 0;
    spoilt = follow(own, loop.init, spoilt) | (spoils ? own->all : 0);
    parts leaving = 0;
    for (int turn = is_within(own->loop->node, node) && !spoils ? 2 : 1; turn > 0; turn--) {
        if (node->kind != CXCursor_DoStmt)
            leaving |= spoilt = follow(own, loop.condition, spoilt);
        spoilt = follow(own, loop.body, spoilt);
        spoilt = follow(own, node->kind == CXCursor_DoStmt ? loop.condition : loop.increment,
                        spoilt | own->jumped);
    }
    leaving |= spoilt | own->jumped;
    own->jumped = jumped_before;
    return leaving;
}

/* After the first child, any of the others may run or not. */
static parts follow_branches(flow *own, const syntax_node *node, parts spoilt)
{
    spoilt = follow(own, node->first, spoilt);
    const bool takes_one = child_at(node, 2) && node->kind != CXCursor_GenericSelectionExpr;
    parts after = takes_one ? 0 : spoilt;
    for (const syntax_node *branch = node->first->next; branch; branch = branch->next)
        after |= follow(own, branch, spoilt);
    return after;
}

static parts follow_assignment(flow *own, const syntax_node *node, parts spoilt)
{
    const syntax_node *lvalue = assigned_by(node);
    spoilt = follow(own, node->first->next, spoilt);
    if (variable_in(lvalue) == own->variable)
        return 0;
    if (!is_part(own, lvalue))
        return follow(own, lvalue, spoilt);
    return follow(own, lvalue->first->next, spoilt) & ~part_named(own, lvalue);
}

/* Whether a function sets `*parameter` in a statement that always runs, before any other use, and
 * keeps no copy of the pointer. */
static bool sets_pointee(const syntax_node *function, const syntax_node *parameter)
{
    const syntax_node *body = body_of(function);
    EACH_WITHIN (name, body)
        if (refers_to(name, parameter) &&
            (user_of(name)->kind != CXCursor_UnaryOperator || !is_operation(user_of(name), "*") ||
             is_operation(user_of(user_of(name)), "&")))
            return false;
    EACH_CHILD (statement, body) {
        if (mentions(statement, parameter))
            return is_operation(statement, "=") && is_operation(assigned_by(statement), "*") &&
                   variable_in(assigned_by(statement)->first) == parameter &&
                   !mentions(statement->first->next, parameter);
        EACH_WITHIN (node, statement)
            if (node->kind == CXCursor_ReturnStmt || node->kind == CXCursor_GotoStmt)
                return false;
    }
    return false;
}

/* The argument `&variable` of a call that only gives the variable a value; or NULL. */
static const syntax_node *result_argument(const flow *own, const syntax_node *call)
{
    const library_function *known = library_function_of(call);
    const syntax_node *function = bare(call->first)->declaration;
    const syntax_node *parameter = function && body_of(function) ? function->first : NULL;
    for (const syntax_node *argument = call->first->next; argument; argument = argument->next) {
        while (parameter && parameter->kind != CXCursor_ParmDecl)
            parameter = parameter->next;
        const syntax_node *address = bare(argument);
        if (address->kind == CXCursor_UnaryOperator && is_operation(address, "&") &&
            variable_in(address->first) == own->variable &&
            clang.equalTypes(address->type, argument->type) &&
            (known ? known->kind == LIBRARY_WRITES
                   : parameter && sets_pointee(function, parameter)))
            return argument;
        parameter = parameter ? parameter->next : NULL;
    }
    return NULL;
}

static parts follow_call(flow *own, const syntax_node *call, parts spoilt)
{
    const syntax_node *result = result_argument(own, call);
    EACH_CHILD (child, call)
        spoilt = child == result ? spoilt : follow(own, child, spoilt);
    return result ? 0 : spoilt;
}

/* A pointer to it that was taken outside the loop would still lead to the shared one. */
static void note_use(flow *own, const syntax_node *name, parts spoilt)
{
    const syntax_node *lvalue = name;
    while (user_of(lvalue)->first && bare(user_of(lvalue)->first) == lvalue &&
           (is_array_type(lvalue->type) || lvalue->type.kind == CXType_Record) &&
           (user_of(lvalue)->kind == CXCursor_ArraySubscriptExpr ||
            user_of(lvalue)->kind == CXCursor_MemberRefExpr))
        lvalue = user_of(lvalue);
    const syntax_node *user = user_of(lvalue);
    const bool is_pointed_to =
        (user->kind == CXCursor_UnaryOperator && is_operation(user, "&")) ||
        (lvalue == name ? is_array_variable(own->variable) : is_array_type(lvalue->type));
    const parts named =
        !is_pointed_to && is_part(own, user_of(name)) ? part_named(own, user_of(name)) : 0;
    own->is_live |= (spoilt & (named ? named : whole)) != 0 ||
                    (is_pointed_to && !is_within(name, own->loop->header.body));
}

static parts follow(flow *own, const syntax_node *node, parts spoilt)
{
    if (!node || node->kind == CXCursor_UnaryExpr) /* sizeof */
        return spoilt;
    if (is_loop_statement(node))
        return follow_loop(own, node, spoilt);
    if (is_operation(node, "="))
        return follow_assignment(own, node, spoilt);
    if (node->kind == CXCursor_CallExpr)
        return follow_call(own, node, spoilt);
    if (node->kind == CXCursor_IfStmt || node->kind == CXCursor_ConditionalOperator ||
        node->kind == CXCursor_GenericSelectionExpr || is_operation(node, "&&") ||
        is_operation(node, "||"))
        return follow_branches(own, node, spoilt);
    if (refers_to(node, own->variable))
        note_use(own, node, spoilt);
    own->is_live |= node->kind == CXCursor_LabelStmt;
    if (node->kind == CXCursor_BreakStmt || node->kind == CXCursor_ContinueStmt ||
        node->kind == CXCursor_SwitchStmt)
        own->jumped |= spoilt;
    if (node->kind == CXCursor_CaseStmt || node->kind == CXCursor_DefaultStmt)
        spoilt |= own->jumped;
    EACH_CHILD (child, node)
        spoilt = follow(own, child, spoilt);
    if (node->kind == CXCursor_SwitchStmt)
        return spoilt | own->jumped;
    return node == own->variable || node->kind == CXCursor_ReturnStmt ? 0 : spoilt;
}

static double used_length(const loop_study *study, const memory_object *array)
{
    double end = 0;
    EACH_ACCESS (access, study, study->entry)
        if (access->object == array)
            end = fmax(end, access->size > 0 ? range_of(&study->symbols, access->offset).high +
                                                   (double)access->size
                                             : INFINITY);
    const CXType element = clang.getArrayElementType(array->declaration->type);
    return fmin(array->escapes ? INFINITY : end, array->size > 0 ? (double)array->size : INFINITY) /
           (double)clang.Type_getSizeOf(element);
}

static enum CXVisitorResult count_member(CXCursor member, CXClientData count)
{
    (void)member;
    ++*(double *)count;
    return CXVisit_Continue;
}

bool is_temporary(const loop_study *study, const loop_region *loop, const memory_object *variable)
{
    flow own = {.study = study, .loop = loop, .variable = variable->declaration, .all = whole};
    if (is_array_variable(own.variable)) {
        own.length = used_length(study, variable);
    } else if (own.variable->type.kind == CXType_Record) {
        clang.Type_visitFields(own.variable->type, count_member, &own.length);
        EACH_WITHIN (node, study->tree->root) /* whose children would be miscounted as members */
            if (node->kind == CXCursor_StructDecl &&
                clang.equalTypes(node->type, own.variable->type))
                EACH_CHILD (member, node)
                    own.length = member->kind == CXCursor_FieldDecl ? own.length : INFINITY;
    }
    if (own.length >= 1 && own.length < 64)
        own.all = ((parts)1 << (int)ceil(own.length)) - 1;
    follow(&own, last_child(loop->frame->function), 0);
    return !own.is_live;
}
