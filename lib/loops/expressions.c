/* The walk through expressions: their values, the memory that they touch, and their work. */
#include <math.h>
#include <string.h>

#include "walk.h"

static const double work_of_a_division = 8;

static location locate(walker *walk, const syntax_node *node);

/* ---- Places ---- */

static bool is_thread_local(const syntax_tree *tree, const syntax_node *variable)
{
    const syntax_node *whole =
        variable->parent->kind == CXCursor_DeclStmt ? variable->parent : variable;
    for (int token = token_from(tree, whole->start);
         token < tree->token_count && tree->tokens[token].start < variable->end; token++)
        if (token_is(tree, token, "_Thread_local") || token_is(tree, token, "__thread"))
            return true;
    return false;
}

static memory_object *static_object(walker *walk, const syntax_node *variable)
{
    declared *own = &walk->declarations[variable->index];
    if (own->object)
        return own->object;
    own->object = new_object(walk, OBJECT_STATIC, variable);
    const syntax_node *initialiser = initialiser_of(variable);
    int64_t number = 0;
    if (initialiser && is_integer_type(variable->type) &&
        is_integer_constant(initialiser, &number)) {
        own->guess = (double)number;
        const bool is_hidden = clang.getCursorLinkage(variable->cursor) != CXLinkage_External;
        if (is_read_only(variable->type) || (is_hidden && !own->is_assigned && !own->is_addressed))
            own->object->value = constant_value(number);
    }
    return own->object;
}

static location locate_variable(walker *walk, const syntax_node *name, int64_t size)
{
    const syntax_node *variable = variable_in(name);
    if (!variable) {
        note_effect(walk, study_text(walk->study, "uses `%s`", name->name));
        return (location){NULL, affine_constant(0), size};
    }
    if (!has_static_storage(variable))
        return (location){walk->declarations[variable->index].object, affine_constant(0), size};
    if (!is_read_only(variable->type) && is_thread_local(walk->study->tree, variable))
        note_effect(walk, study_text(walk->study, "uses the thread's own `%s`", name->name));
    return (location){static_object(walk, variable), affine_constant(0), size};
}

static affine stepped(walker *walk, affine offset, int64_t stride, affine index)
{
    symbol_table *symbols = &walk->study->symbols;
    return stride ? affine_sum(symbols, offset, stride, index) : new_symbol(symbols);
}

static int64_t known_stride(CXType pointer)
{
    return stride_of(pointer) > 0 ? stride_of(pointer) : 0;
}

static location locate_element(walker *walk, const syntax_node *node, int64_t size)
{
    const bool is_usual = is_address_type(node->first->type);
    const syntax_node *array = is_usual ? node->first : node->first->next;
    const abstract_value base = evaluate(walk, array);
    const abstract_value index = evaluate(walk, is_usual ? node->first->next : node->first);
    if (!is_address_type(array->type)) /* a vector of GCC's */
        note_effect(walk, "uses a vector type");
    return (location){base.target,
                      stepped(walk, base.number, known_stride(array->type), index.number), size};
}

/* A bit field shares its bytes, so it counts as the whole structure. */
static location locate_member(walker *walk, const syntax_node *node, int64_t size)
{
    const syntax_node *base = node->first;
    location whole;
    CXType record = base->type;
    if (is_address_type(base->type)) {
        const abstract_value pointer = evaluate(walk, base);
        whole = (location){pointer.target, pointer.number, stride_of(base->type)};
        record = target_of(record);
    } else {
        whole = locate(walk, base);
    }
    const long long bits = clang.Type_getOffsetOf(record, node->name);
    if (bits < 0 || clang.Cursor_isBitField(clang.getCursorReferenced(node->cursor)))
        return whole;
    return (location){whole.object, stepped(walk, whole.offset, 1, affine_constant(bits / 8)),
                      size};
}

static location locate(walker *walk, const syntax_node *node)
{
    node = bare(node);
    const int64_t size = clang.Type_getSizeOf(node->type);
    if (clang.isVolatileQualifiedType(node->type) || node->type.kind == CXType_Atomic)
        note_effect(walk, "uses a volatile or atomic variable");
    if (node->kind == CXCursor_DeclRefExpr)
        return locate_variable(walk, node, size);
    if (node->kind == CXCursor_ArraySubscriptExpr)
        return locate_element(walk, node, size);
    if (node->kind == CXCursor_MemberRefExpr)
        return locate_member(walk, node, size);
    if (node->kind == CXCursor_UnaryOperator && is_operation(node, "*")) {
        const abstract_value pointer = evaluate(walk, node->first);
        return (location){pointer.target, pointer.number, size};
    }
    const bool is_literal = node->kind == CXCursor_CompoundLiteralExpr;
    lose(evaluate(walk, is_literal ? last_child(node) : node));
    if (is_literal || node->kind == CXCursor_CallExpr) /* a temporary */
        return (location){new_object(walk, OBJECT_LOCAL, NULL), affine_constant(0), size};
    if (node->type.kind != CXType_Record)
        note_effect(walk, "has a kind of lvalue that is not understood");
    return (location){NULL, affine_constant(0), size};
}

/* ---- Loads and stores ---- */

/* Laid out as throng_data is. */
static abstract_value load_from_table(walker *walk, location place)
{
    const int64_t from_arrays = place.offset.constant - (int64_t)sizeof(void *);
    const int64_t array_bytes = sizeof(void *) + 2 * sizeof(int);
    const int64_t array = from_arrays / array_bytes;
    const int64_t member = from_arrays % array_bytes;
    const bool is_pointer_sized = place.size == sizeof(void *);
    if (is_constant(place.offset) && from_arrays < 0 && is_pointer_sized)
        return (abstract_value){affine_constant(0), walk->study->scratch, NAN};
    if (!is_constant(place.offset) || from_arrays < 0 || array >= walk->objective->data_count) {
        walk->study->scratch->escapes = true;
        return unknown_value(walk);
    }
    if (member == 0 && is_pointer_sized)
        return (abstract_value){new_symbol(&walk->study->symbols), walk->values, NAN};
    const throng_data_array *own = &walk->objective->data[array];
    return member > 0 && place.size == sizeof(int)
               ? constant_value(member == sizeof(void *) ? own->rows : own->columns)
               : unknown_value(walk);
}

static abstract_value load(walker *walk, const syntax_node *node, location place)
{
    note_access(walk, node, place, false);
    const syntax_node *variable = variable_in(node);
    memory_object *object = place.object;
    if (object && object->kind == OBJECT_TABLE)
        return load_from_table(walk, place);
    if (object && variable &&
        (is_tracked(walk, variable) ||
         (object->kind == OBJECT_STATIC && is_constant(object->value.number))))
        return object->value;
    walk->region->own_work += !variable;
    abstract_value value = unknown_value(walk);
    if (node->declaration)
        value.guess = walk->declarations[node->declaration->index].guess;
    return value;
}

/* A pointer that is assigned may reach later code by a path that the walk does not take. */
static void store(walker *walk, const syntax_node *node, location place, abstract_value value)
{
    note_access(walk, node, place, true);
    const syntax_node *variable = variable_in(node);
    walk->region->own_work += !variable;
    if (variable && place.object && is_tracked(walk, variable))
        place.object->value = value;
    else if (node->declaration)
        walk->declarations[node->declaration->index].guess = value.guess;
}

static abstract_value evaluate_lvalue(walker *walk, const syntax_node *node)
{
    const location place = locate(walk, node);
    const bool is_array =
        variable_in(node) ? is_array_variable(variable_in(node)) : is_array_type(node->type);
    return is_array ? (abstract_value){place.offset, place.object, NAN} : load(walk, node, place);
}

/* ---- Arithmetic ---- */

static bool fits(int64_t number, CXType type)
{
    const int bits = 8 * (int)clang.Type_getSizeOf(type);
    const bool is_unsigned = type.kind <= CXType_UInt128;
    if (type.kind == CXType_Bool)
        return number == 0 || number == 1;
    if (is_unsigned && number < 0)
        return false;
    return bits >= 64 || (double)number == fmod((double)number, ldexp(1, bits - !is_unsigned));
}

/* A number stays known only in an integer type that surely holds it. */
static abstract_value as_type(walker *walk, abstract_value value, CXType type)
{
    if (is_address_type(type))
        return value;
    lose(value);
    const bool holds =
        is_integer_type(type) && !value.target &&
        (is_constant(value.number) ? fits(value.number.constant, type)
                                   : clang.Type_getSizeOf(type) >= (long long)sizeof(int));
    return (abstract_value){holds ? value.number : new_symbol(&walk->study->symbols), NULL,
                            is_integer_type(type) ? trunc(value.guess) : value.guess};
}

static abstract_value convert(walker *walk, const syntax_node *from, CXType type)
{
    abstract_value value = evaluate(walk, from);
    if (!is_integer_type(from->type) && !is_address_type(from->type))
        value.number = new_symbol(&walk->study->symbols);
    return as_type(walk, value, type);
}

static affine calculate(walker *walk, char operation, affine a, affine b)
{
    symbol_table *symbols = &walk->study->symbols;
    const affine zero = affine_constant(0);
    if (operation == '+' || operation == '-')
        return affine_sum(symbols, a, operation == '+' ? 1 : -1, b);
    if (operation == '*' && (is_constant(a) || is_constant(b)))
        return is_constant(a) ? affine_sum(symbols, zero, a.constant, b)
                              : affine_sum(symbols, zero, b.constant, a);
    if (operation == '<' && is_constant(b) && b.constant >= 0 && b.constant < 31)
        return affine_sum(symbols, zero, INT64_C(1) << b.constant, a);
    if (!is_constant(a) || !is_constant(b) || a.constant < 0 || b.constant <= 0)
        return new_symbol(symbols);
    if (operation == '/' || operation == '%')
        return affine_constant(operation == '/' ? a.constant / b.constant
                                                : a.constant % b.constant);
    return operation == '>' && b.constant < 31 ? affine_constant(a.constant >> b.constant)
                                               : new_symbol(symbols);
}

static double guess_of(char operation, double a, double b)
{
    switch (operation) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    case '<':
        return a * exp2(b);
    case '>':
        return a / exp2(b);
    default:
        return NAN;
    }
}

/* Of a binary operator, or of the one within `+=` or `++`. */
static abstract_value operate(walker *walk, const syntax_node *node, abstract_value a,
                              abstract_value b)
{
    const bool compares =
        strchr("<>", node->operation[0]) && node->operation[1] != *node->operation;
    const char operation = compares ? '?' : node->operation[0];
    const syntax_node *left = node->first;
    const syntax_node *right = left->next ? left->next : left;
    walk->region->own_work += operation == '/' || operation == '%' ? work_of_a_division : 1;
    walk->region->is_scalar |= node->type.kind == CXType_Complex;
    if (is_address_type(node->type)) {
        const bool is_usual = is_address_type(left->type);
        const abstract_value pointer = is_usual ? a : b;
        const int64_t stride = known_stride(node->type) * (operation == '-' ? -1 : 1);
        return (abstract_value){stepped(walk, pointer.number, stride, (is_usual ? b : a).number),
                                pointer.target, NAN};
    }
    const bool is_whole = is_integer_type(left->type) && is_integer_type(right->type);
    const abstract_value result = {is_whole ? calculate(walk, operation, a.number, b.number)
                                            : new_symbol(&walk->study->symbols),
                                   NULL, guess_of(operation, a.guess, b.guess)};
    return as_type(walk, result, node->type);
}

static abstract_value evaluate_assignment(walker *walk, const syntax_node *node)
{
    const syntax_node *lvalue = assigned_by(node);
    const bool is_step = node->kind == CXCursor_UnaryOperator;
    abstract_value value = is_step ? constant_value(1) : evaluate(walk, node->first->next);
    const location place = locate(walk, lvalue);
    abstract_value before = value;
    if (is_operation(node, "="))
        lose(value);
    else
        value = operate(walk, node, before = load(walk, lvalue, place), value);
    store(walk, lvalue, place, value);
    return is_step && node->first->start == node->start ? before : value;
}

/* Of operands that are not all evaluated, or not understood. */
static abstract_value evaluate_branches(walker *walk, const syntax_node *node)
{
    double guess = NAN;
    EACH_CHILD (branch, node) {
        if (!clang.isExpression(branch->kind))
            continue;
        const abstract_value value = evaluate(walk, branch);
        lose(value);
        forget(walk, branch);
        guess = branch == node->first ? NAN : fmax(guess, value.guess);
    }
    walk->region->own_work++;
    return (abstract_value){new_symbol(&walk->study->symbols), NULL, guess};
}

static abstract_value evaluate_binary(walker *walk, const syntax_node *node)
{
    if (is_operation(node, "&&") || is_operation(node, "||"))
        return evaluate_branches(walk, node);
    const abstract_value left = evaluate(walk, node->first);
    const abstract_value right = evaluate(walk, node->first->next);
    return is_operation(node, ",") ? right : operate(walk, node, left, right);
}

static abstract_value evaluate_unary(walker *walk, const syntax_node *node)
{
    const CXType type = node->first->type;
    const bool of_function =
        type.kind == CXType_FunctionProto || node->type.kind == CXType_FunctionProto;
    if (is_operation(node, "*") && !of_function)
        return evaluate_lvalue(walk, node);
    if (is_operation(node, "&") && !of_function) {
        const location place = locate(walk, node->first);
        return (abstract_value){place.offset, place.object, NAN};
    }
    const abstract_value value = evaluate(walk, node->first);
    if (is_operation(node, "-") && is_integer_type(type))
        return as_type(walk,
                       (abstract_value){calculate(walk, '-', affine_constant(0), value.number),
                                        NULL, -value.guess},
                       node->type);
    lose(value);
    return unknown_value(walk);
}

/* ---- The rest ---- */

static abstract_value evaluate_constant(walker *walk, const syntax_node *node)
{
    int64_t number = 0;
    if (is_integer_constant(node, &number))
        return as_type(walk, constant_value(number), node->type);
    abstract_value value = unknown_value(walk);
    CXEvalResult result = clang.Cursor_Evaluate(node->cursor);
    if (result && clang.EvalResult_getKind(result) == CXEval_Float)
        value.guess = clang.EvalResult_getAsDouble(result);
    if (result)
        clang.EvalResult_dispose(result);
    return value;
}

/* The members of a structure get guesses, since lengths often travel in one. */
static abstract_value evaluate_list(walker *walk, const syntax_node *list)
{
    const syntax_node *member = NULL;
    const CXCursor record = clang.getTypeDeclaration(list->type);
    if (list->type.kind == CXType_Record)
        EACH_WITHIN (node, walk->study->tree->root)
            if (node->kind == CXCursor_StructDecl && clang.equalCursors(node->cursor, record)) {
                member = node->first;
                break;
            }
    EACH_CHILD (item, list) {
        const bool is_designated = item->kind == CXCursor_UnexposedExpr && item->first &&
                                   item->first->next && item->first->start > item->start;
        if (is_designated && item->first->kind == CXCursor_MemberRef)
            member = item->first->declaration;
        const abstract_value value = evaluate(walk, is_designated ? last_child(item) : item);
        lose(value);
        if (member) {
            walk->declarations[member->index].guess = value.guess;
            member = member->next;
        }
    }
    return unknown_value(walk);
}

static abstract_value evaluate_name(walker *walk, const syntax_node *name)
{
    const enum CXCursorKind kind = clang.getCursorKind(clang.getCursorReferenced(name->cursor));
    if (kind == CXCursor_EnumConstantDecl)
        return evaluate_constant(walk, name);
    return kind == CXCursor_FunctionDecl ? unknown_value(walk) : evaluate_lvalue(walk, name);
}

abstract_value evaluate(walker *walk, const syntax_node *node)
{
    if (assigned_by(node))
        return evaluate_assignment(walk, node);
    switch (node->kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_UnaryExpr: /* sizeof */
        return evaluate_constant(walk, node);
    case CXCursor_ImaginaryLiteral:
    case CXCursor_StringLiteral:
        return unknown_value(walk);
    case CXCursor_DeclRefExpr:
        return evaluate_name(walk, node);
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_CompoundLiteralExpr:
        return evaluate_lvalue(walk, node);
    case CXCursor_UnaryOperator:
        return evaluate_unary(walk, node);
    case CXCursor_BinaryOperator:
        return evaluate_binary(walk, node);
    case CXCursor_ConditionalOperator:
    case CXCursor_GenericSelectionExpr:
        return evaluate_branches(walk, node);
    case CXCursor_CallExpr:
        return evaluate_call(walk, node);
    case CXCursor_InitListExpr:
        return evaluate_list(walk, node);
    case CXCursor_ParenExpr:
        return evaluate(walk, node->first);
    case CXCursor_CStyleCastExpr:
        return convert(walk, last_child(node), node->type);
    case CXCursor_StmtExpr:
        walk_statement(walk, node->first);
        return unknown_value(walk);
    default:
        break;
    }
    if (bare(node) != node)
        return convert(walk, node->first, node->type);
    int64_t number = 0;
    if (node->first && !is_integer_constant(node, &number))
        note_effect(walk, "has a kind of expression that is not understood");
    return evaluate_branches(walk, node);
}
