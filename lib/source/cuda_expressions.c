/* Expressions that C++ refuses, or reads in another way. */
#include <string.h>

#include "cuda_rules.h"

static void cast(translation *own, const syntax_node *node, const char *type)
{
    wrap(own->text, tokens_of(own->tree, node), words(own->text, "((%s)(", type), "))");
}

/* ---- Implicit conversions ---- */

static bool is_null_pointer(const syntax_node *node)
{
    long long value = 1;
    node = bare(node);
    return node->kind == CXCursor_CStyleCastExpr && node->type.kind == CXType_Pointer &&
           target_of(node->type).kind == CXType_Void &&
           bare(last_child(node))->kind == CXCursor_IntegerLiteral &&
           evaluate_integer(bare(last_child(node)), &value) && value == 0;
}

static bool is_callee(const syntax_node *node)
{
    return node->parent->kind == CXCursor_CallExpr && node == node->parent->first;
}

bool is_library_function(const syntax_node *node)
{
    return is_function_name(node) && !body_of(bare(node)->declaration);
}

/* C++ adds const to a pointer's target by itself, and makes it void. */
static bool needs_pointer_cast(translation *own, const syntax_node *node)
{
    const CXType from = node->first->type;
    if (is_function_name(node) && is_callee(node))
        return false;
    if (is_library_function(node) || from.kind == CXType_FunctionNoProto) /* it has more types */
        return true;
    if (!is_address_type(from))
        return !is_function_type(from) && bare(node)->kind != CXCursor_IntegerLiteral;
    const char *given = spelled_pointer(own, from);
    const char *wanted = spelled_pointer(own, node->type);
    const size_t length = strlen(given) - strlen(" *");
    return strcmp(wanted, given) != 0 && strcmp(wanted, "void const *") != 0 &&
           (strncmp(wanted, given, length) != 0 || strcmp(wanted + length, " const *") != 0);
}

static bool needs_cast(translation *own, const syntax_node *node)
{
    const CXType from = node->first->type;
    const CXType to = node->type;
    if (is_address_type(to))
        return needs_pointer_cast(own, node);
    if (to.kind == CXType_Enum && from.kind == CXType_Enum)
        return !clang.equalCursors(clang.getTypeDeclaration(from), clang.getTypeDeclaration(to));
    if (to.kind == CXType_Complex)
        return node->parent->kind == CXCursor_ConditionalOperator;
    if (from.kind == CXType_Complex) /* under <tgmath.h>, only the tree takes it for real */
        return node->parent->kind != CXCursor_CallExpr || !is_library_function(node->parent->first);
    return to.kind == CXType_Enum || from.kind == CXType_Enum ||
           (is_address_type(from) && is_integer_type(to));
}

static void translate_conversion(translation *own, const syntax_node *node)
{
    if (is_address_type(node->type) && is_null_pointer(node->first)) /* stays a constant */
        replace(own->text, tokens_of(own->tree, node), "nullptr");
    else if (needs_cast(own, node))
        cast(own, node,
             is_address_type(node->type) ? spelled_pointer(own, node->type)
                                         : spelled(own, node->type));
}

/* A pointer declared as `double (*f)()` takes whatever it is called with. */
static void translate_call(translation *own, const syntax_node *call)
{
    const syntax_node *callee = call->first;
    if (!callee->next || callee->type.kind != CXType_Pointer ||
        target_of(callee->type).kind != CXType_FunctionNoProto || is_function_name(callee))
        return;
    const char *list = "";
    for (const syntax_node *given = callee->next; given; given = given->next)
        list = words(own->text, "%s%s%s", list, given == callee->next ? "" : ", ",
                     spelled(own, given->type));
    cast(own, callee, words(own->text, "%s (*)(%s)", spelled(own, call->type), list));
}

/* ---- Literals ---- */

/* The GPU's widest real is double. The suffix i or j marks GNU C's imaginary constants. */
static void translate_number(translation *own, const syntax_node *node)
{
    const int token = tokens_of(own->tree, node).first;
    const bool is_imaginary = node->kind == CXCursor_ImaginaryLiteral;
    const char *digits = original_token(own->text, token);
    int length = (int)strlen(digits);
    while (length > 0 && strchr("fFlLiIjJ", digits[length - 1]))
        length--;
    if (is_imaginary)
        respell(own->text, token,
                words(own->text, "%s(0, %.*s)", spelled(own, node->type), length, digits));
    else
        respell(own->text, token, words(own->text, "%.*s", length, digits));
}

/* Control could not leave a lambda as it leaves a block. */
static bool leaves(const syntax_node *jump, const syntax_node *block)
{
    if (jump->kind != CXCursor_BreakStmt && jump->kind != CXCursor_ContinueStmt)
        return jump->kind == CXCursor_ReturnStmt || jump->kind == CXCursor_GotoStmt;
    for (const syntax_node *outer = jump; outer != block; outer = outer->parent)
        if (is_loop_statement(outer) || outer->kind == CXCursor_SwitchStmt)
            return false;
    return true;
}

/* GNU C's ({ .. }), which glibc's assert is made of. */
static void translate_statement_expression(translation *own, const syntax_node *node)
{
    EACH_WITHIN (inner, node)
        if (leaves(inner, node))
            refuse(own, inner, "on the GPU, control cannot jump out of a statement expression");
    if (node->type.kind != CXType_Void)
        wrap(own->text, tokens_of(own->tree, last_child(node->first)), "return", NULL);
    wrap(own->text, tokens_of(own->tree, node->first), "[&]", "()");
}

static void translate_operator(translation *own, const syntax_node *node)
{
    const token_range range = tokens_of(own->tree, node);
    const bool is_real = token_is(own->tree, range.first, "__real__");
    if (is_real || token_is(own->tree, range.first, "__imag__")) {
        respell(own->text, range.first, "");
        wrap(own->text, range, "(", is_real ? ").throng_re" : ").throng_im");
    }
}

static void translate_builtin(translation *own, const syntax_node *node)
{
    const token_range range = tokens_of(own->tree, node);
    long long value = 0;
    if ((token_is(own->tree, range.first, "__builtin_offsetof") ||
         token_is(own->tree, range.first, "__builtin_types_compatible_p")) &&
        evaluate_integer(node, &value))
        replace(own->text, range, words(own->text, "((%s)%lld)", spelled(own, node->type), value));
}

/* To C++, a character constant is a char and a comparison is a bool. */
static void translate_size_of_int(translation *own, const syntax_node *node)
{
    const int opening = token_after(own->tree, tokens_of(own->tree, node).first);
    const syntax_node *operand = expression_at(own->tree, node, opening);
    if (operand && operand->type.kind == CXType_Int)
        replace(own->text, tokens_of(own->tree, operand), "(int)");
}

void translate_expressions(translation *own, const syntax_node *node)
{
    if (is_implicit_conversion(node))
        translate_conversion(own, node);
    else if (node->kind == CXCursor_UnexposedExpr)
        translate_builtin(own, node);
    else if (node->kind == CXCursor_CallExpr)
        translate_call(own, node);
    else if (node->kind == CXCursor_ImaginaryLiteral ||
             (node->kind == CXCursor_FloatingLiteral && node->type.kind == CXType_LongDouble))
        translate_number(own, node);
    else if (node->kind == CXCursor_UnaryExpr)
        translate_size_of_int(own, node);
    else if (node->kind == CXCursor_StmtExpr)
        translate_statement_expression(own, node);
    else if (node->kind == CXCursor_UnaryOperator && node->first->start > node->start)
        translate_operator(own, node);
}
