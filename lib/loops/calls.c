/* The walk through calls: into the source's own functions, and past those of C's library. */
#include <math.h>
#include <string.h>

#include "library.h"
#include "walk.h"

static bool has_static_state(const syntax_node *function)
{
    EACH_WITHIN (node, function)
        if (has_static_storage(node) && !is_read_only(node->type) && node->declaration == node)
            return true;
    return false;
}

abstract_value enter_function(walker *walk, const syntax_node *call, const syntax_node *function,
                              const abstract_value *arguments, int count)
{
    for (const loop_region *outer = walk->region; outer; outer = outer->parent)
        if (outer->function == function) {
            note_effect(walk,
                        study_text(walk->study, "calls `%s`, which calls itself", function->name));
            for (int i = 0; i < count; i++)
                lose(arguments[i]);
            return unknown_value(walk);
        }
    loop_region *frame = open_region(walk, call, function);
    if (!frame->parent)
        walk->study->entry = frame;
    else /* a copy would have static variables of its own */
        frame->is_fixed = frame->parent->frame->is_fixed || has_static_state(function) ||
                          bare(call->first)->declaration != function;
    int place = 0;
    EACH_CHILD (parameter, function) {
        if (parameter->kind != CXCursor_ParmDecl)
            continue;
        declare(walk, parameter);
        if (place < count)
            initialise(walk, parameter, arguments[place++]);
    }
    for (; place < count; place++)
        lose(arguments[place]);

    const syntax_node *body = last_child(function);
    int returns = 0;
    EACH_WITHIN (node, body)
        returns += node->kind == CXCursor_ReturnStmt;
    walk_statement(walk, body);
    close_region(walk);
    return returns == 1 && last_child(body)->kind == CXCursor_ReturnStmt ? walk->returned
                                                                         : unknown_value(walk);
}

static int64_t size_among(const abstract_value *factors, int count)
{
    double size = 1;
    for (int i = 0; i < count; i++)
        size *= is_constant(factors[i].number) ? (double)factors[i].number.constant : NAN;
    return size >= 0 && size < 0x1p40 ? (int64_t)size : -1;
}

static bool truncates(const syntax_node *user)
{
    const library_function *called =
        user->kind == CXCursor_CallExpr ? library_function_of(user) : NULL;
    if (called)
        return strcmp(called->name, "floor") == 0 || strcmp(called->name, "ceil") == 0 ||
               strcmp(called->name, "trunc") == 0;
    return is_integer_type(user->type) &&
           (user->kind == CXCursor_CStyleCastExpr || user->kind == CXCursor_UnexposedExpr);
}

/* As in (int)cbrt(27), where a last bit makes a whole unit. The value is followed through
 * arithmetic, out of the functions that return it, and through so many variables. */
static bool is_truncated(const syntax_node *value, const loop_region *frame, int variables)
{
    const syntax_node *user = value->parent;
    if (user->kind == CXCursor_ReturnStmt)
        return frame->parent && is_truncated(frame->node, frame->parent->frame, variables);
    const syntax_node *variable = user->kind == CXCursor_VarDecl ? user
                                  : is_operation(user, "=") && value != user->first
                                      ? variable_in(user->first)
                                      : NULL;
    if (variable && variables > 0)
        EACH_WITHIN (name, frame->function)
            if (refers_to(name, variable) && is_truncated(name, frame, variables - 1))
                return true;
    if (!clang.isExpression(user->kind))
        return false;
    return truncates(user) || (user->kind != CXCursor_CallExpr && is_floating_type(user->type) &&
                               is_truncated(user, frame, variables));
}

static abstract_value call_library(walker *walk, const syntax_node *call,
                                   const library_function *called, const abstract_value *arguments,
                                   int count)
{
    loop_region *region = walk->region;
    const bool squares = strcmp(called->name, "pow") == 0 && arguments[count - 1].guess == 2;
    region->own_work += squares ? 1 : called->work;
    const bool approximates = !is_exactly_rounded(called) && !squares;
    region->approximates |= approximates;
    region->is_scalar |=
        called->simd == SIMD_NONE || (approximates && is_truncated(call, region->frame, 2));
    if (called->kind == LIBRARY_ALLOCATES) {
        memory_object *object = new_object(walk, OBJECT_HEAP, call);
        object->size = size_among(arguments, count);
        return (abstract_value){affine_constant(0), object, NAN};
    }
    const syntax_node *argument = call->first->next;
    for (int i = 0; called->kind != LIBRARY_PURE && i < count; i++, argument = argument->next) {
        if (!is_address_type(argument->type))
            continue;
        const int64_t size = called->kind == LIBRARY_WRITES  ? stride_of(argument->type)
                             : called->kind == LIBRARY_FILLS ? size_among(arguments + count - 1, 1)
                                                             : -1;
        note_access(walk, call, (location){arguments[i].target, arguments[i].number, size},
                    called->kind != LIBRARY_FILLS || i == 0);
    }
    if (called->kind != LIBRARY_FILLS)
        return unknown_value(walk);
    region->own_work += fmax(arguments[count - 1].guess / sizeof(double), 0);
    return arguments[0];
}

/* A pointer leads to some function of its type whose address the source takes. */
static void call_through_pointer(walker *walk, const syntax_node *call,
                                 const abstract_value *arguments, int count)
{
    const syntax_node *root = walk->study->tree->root;
    lose(evaluate(walk, call->first));
    walk->region->is_scalar = true;
    int candidates = 0;
    EACH_CHILD (function, root)
        if (body_of(function) && function->declaration == function &&
            walk->declarations[function->index].is_addressed &&
            clang.getNumArgTypes(function->type) == count) {
            lose(enter_function(walk, call, function, arguments, count));
            candidates++;
        }
    bool is_known = true;
    EACH_WITHIN (name, root) {
        if (!is_function_pointer(name) || body_of(name->declaration))
            continue;
        const library_function *known = library_function_named(name);
        is_known &= known && known->kind == LIBRARY_PURE;
        candidates++;
    }
    if (!is_known || candidates == 0)
        note_effect(walk, "calls a function through a pointer");
}

abstract_value evaluate_call(walker *walk, const syntax_node *call)
{
    int count = 0;
    while (child_at(call, count + 1))
        count++;
    abstract_value *arguments =
        study_allocate(walk->study, ((size_t)count + 1) * sizeof *arguments);
    for (int i = 0; i < count; i++)
        arguments[i] = evaluate(walk, child_at(call, i + 1));

    const syntax_node *callee = bare(call->first);
    const library_function *known = library_function_of(call);
    if (known)
        return call_library(walk, call, known, arguments, count);
    if (callee->kind != CXCursor_DeclRefExpr || variable_in(callee)) {
        call_through_pointer(walk, call, arguments, count);
        return unknown_value(walk);
    }
    if (body_of(callee->declaration))
        return enter_function(walk, call, callee->declaration, arguments, count);
    note_effect(walk, study_text(walk->study, "calls `%s`", callee->name));
    for (int i = 0; i < count; i++)
        lose(arguments[i]);
    walk->region->own_work += 100;
    walk->region->is_scalar = true;
    return unknown_value(walk);
}
