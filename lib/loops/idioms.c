#include "idioms.h"

#include <string.h>

#include "library.h"

/* ---- Expressions ---- */

const syntax_node *variable_in(const syntax_node *expression)
{
    const syntax_node *name = expression ? bare(expression) : NULL;
    const syntax_node *declaration =
        name && name->kind == CXCursor_DeclRefExpr ? name->declaration : NULL;
    return declaration &&
                   (declaration->kind == CXCursor_VarDecl || declaration->kind == CXCursor_ParmDecl)
               ? declaration
               : NULL;
}

bool mentions(const syntax_node *node, const syntax_node *variable)
{
    EACH_WITHIN (inner, node)
        if (refers_to(inner, variable))
            return true;
    return false;
}

bool assigns(const syntax_node *node, const syntax_node *variable)
{
    EACH_WITHIN (inner, node)
        if (variable_in(assigned_by(inner)) == variable)
            return true;
    return false;
}

bool may_have_effects(const syntax_node *expression)
{
    EACH_WITHIN (inner, expression) {
        const library_function *known =
            inner->kind == CXCursor_CallExpr ? library_function_of(inner) : NULL;
        if (assigned_by(inner) ||
            (inner->kind == CXCursor_CallExpr && (!known || known->kind != LIBRARY_PURE)))
            return true;
    }
    return false;
}

const syntax_node *user_of(const syntax_node *expression)
{
    const syntax_node *user = expression->parent;
    while (bare(user) == bare(expression))
        user = user->parent;
    return user;
}

bool is_function_pointer(const syntax_node *node)
{
    if (node->kind != CXCursor_DeclRefExpr || !is_function_type(node->type))
        return false;
    const syntax_node *user = user_of(node);
    return !variable_in(node) && (user->kind != CXCursor_CallExpr || bare(user->first) != node);
}

bool same_lvalue(const syntax_tree *tree, const syntax_node *a, const syntax_node *b)
{
    if (a->kind != b->kind || !same_tokens(tree, a, b))
        return false;
    const syntax_node *in_b = b;
    EACH_WITHIN (in_a, a) {
        if (!in_b || in_a->declaration != in_b->declaration)
            return false;
        in_b = next_within(in_b, b);
    }
    return true;
}

bool is_statement(const syntax_node *expression)
{
    const syntax_node *parent = expression->parent;
    switch (parent->kind) {
    case CXCursor_CompoundStmt:
        return expression->next || parent->parent->kind != CXCursor_StmtExpr;
    case CXCursor_IfStmt:
        return expression != parent->first;
    case CXCursor_DoStmt:
        return expression == parent->first;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
        return !expression->next;
    default:
        return false;
    }
}

bool is_integer_constant(const syntax_node *expression, int64_t *number)
{
    long long value = 0;
    const bool is_integer = evaluate_integer(expression, &value);
    *number = value;
    return is_integer && !may_have_effects(expression);
}

/* ---- Types and variables ---- */

const char *arithmetic_name(CXType type)
{
    static const char *const names[] = {[CXType_Bool] = "_Bool",
                                        [CXType_Char_U] = "char",
                                        [CXType_Char_S] = "char",
                                        [CXType_UChar] = "unsigned char",
                                        [CXType_SChar] = "signed char",
                                        [CXType_UShort] = "unsigned short",
                                        [CXType_Short] = "short",
                                        [CXType_UInt] = "unsigned",
                                        [CXType_Int] = "int",
                                        [CXType_ULong] = "unsigned long",
                                        [CXType_Long] = "long",
                                        [CXType_ULongLong] = "unsigned long long",
                                        [CXType_LongLong] = "long long",
                                        [CXType_Float] = "float",
                                        [CXType_Double] = "double"};
    return type.kind <= CXType_Double ? names[type.kind] : NULL;
}

bool is_wide_number(CXType type)
{
    return arithmetic_name(type) && clang.Type_getSizeOf(type) >= (long long)sizeof(int) &&
           !clang.isVolatileQualifiedType(type);
}

bool is_array_variable(const syntax_node *declaration)
{
    const syntax_node *initialiser = initialiser_of(declaration);
    return declaration->kind == CXCursor_VarDecl && is_array_type(declaration->type) &&
           (!initialiser || initialiser->kind == CXCursor_InitListExpr ||
            bare(initialiser)->kind == CXCursor_StringLiteral);
}

bool is_read_only(CXType type)
{
    return clang.isConstQualifiedType(type) ||
           (is_array_type(type) && is_read_only(clang.getArrayElementType(type)));
}

/* ---- Loops ---- */

/* libclang leaves out the parts of a `for` that are empty. */
loop_parts parts_of(const syntax_tree *tree, const syntax_node *loop)
{
    if (loop->kind == CXCursor_DoStmt)
        return (loop_parts){.condition = loop->first->next, .body = loop->first};
    if (loop->kind == CXCursor_WhileStmt)
        return (loop_parts){.condition = loop->first, .body = loop->first->next};
    loop_parts parts = {.body = last_child(loop)};
    for (const syntax_node *part = loop->first; part != parts.body; part = part->next) {
        const token_range own = tokens_of(tree, part);
        *(token_is(tree, token_before(tree, own.first), "(") ? &parts.init
          : token_is(tree, token_after(tree, own.last), ")") ? &parts.increment
                                                             : &parts.condition) = part;
    }
    return parts;
}

/* What the increment adds to the variable that it assigns; 0 if that is no constant. */
static int64_t step_of(const syntax_node *increment, const syntax_node *counter)
{
    if (increment->kind == CXCursor_UnaryOperator)
        return is_operation(increment, "++") ? 1 : -1;
    const syntax_node *sum = increment;
    if (is_operation(increment, "=")) {
        sum = bare(increment->first->next);
        if (sum->kind != CXCursor_BinaryOperator || variable_in(sum->first) != counter)
            return 0;
    }
    int64_t step = 0;
    if (!strchr("+-", sum->operation[0]) || !is_integer_constant(sum->first->next, &step) ||
        step > INT32_MAX || step < -INT32_MAX)
        return 0;
    return sum->operation[0] == '+' ? step : -step;
}

loop_header header_of(const syntax_tree *tree, const syntax_node *loop)
{
    const loop_parts parts = parts_of(tree, loop);
    loop_header header = {.init = parts.init, .condition = parts.condition, .body = parts.body};
    const syntax_node *counter =
        parts.increment && parts.condition ? variable_in(assigned_by(bare(parts.increment))) : NULL;
    if (!counter || !is_wide_number(counter->type) || !is_integer_type(counter->type) ||
        assigns(parts.body, counter) || may_have_effects(parts.condition))
        return header;

    const syntax_node *test = bare(parts.condition);
    if (test->kind != CXCursor_BinaryOperator || !is_integer_type(test->first->type))
        return header;
    const bool is_left = variable_in(test->first) == counter;
    header.bound = is_left ? test->first->next : test->first;
    header.step = step_of(bare(parts.increment), counter);
    const char towards[] = {(header.step > 0) == is_left ? '<' : '>', '\0'};
    const char up_to[] = {towards[0], '=', '\0'};
    header.includes_bound = is_operation(test, up_to);
    const bool ends = is_operation(test, towards) || header.includes_bound ||
                      (is_operation(test, "!=") && header.step * header.step == 1);
    if (ends && header.step != 0 && !mentions(header.bound, counter) &&
        (is_left || variable_in(test->first->next) == counter))
        header.counter = counter;
    return header;
}

/* ---- Updates ---- */

/* The mention of `target` in a sum that adds it, or in a product that multiplies by it. */
static const syntax_node *term_in(const syntax_tree *tree, const syntax_node *expression,
                                  const syntax_node *target, const char *operations)
{
    expression = bare(expression);
    if (same_tokens(tree, expression, target))
        return expression;
    if (expression->kind != CXCursor_BinaryOperator || expression->operation[1] ||
        !strchr(operations, expression->operation[0]))
        return NULL;
    const syntax_node *found = term_in(tree, expression->first, target, operations);
    return found || expression->operation[0] != operations[0]
               ? found
               : term_in(tree, expression->first->next, target, operations);
}

/* An integer must not be compared with what it cannot hold. */
static bool can_hold(const syntax_node *target, const syntax_node *value)
{
    return is_floating_type(target->type) || bare(value)->type.kind == target->type.kind;
}

/* Of `if (test) target = value`: whether the test compares the two, and then which way. */
static bool is_choice(const syntax_tree *tree, const syntax_node *test, const syntax_node *value,
                      bool is_negated, update *found)
{
    const syntax_node *target = found->targets[0];
    test = bare(test);
    if (test->kind != CXCursor_BinaryOperator || !strchr("<>", test->operation[0]) ||
        test->operation[1] == test->operation[0] || may_have_effects(value) ||
        !can_hold(target, value))
        return false;
    const bool is_left = same_tokens(tree, bare(test->first), target);
    found->targets[1] = bare(is_left ? test->first : test->first->next);
    found->kind = ((test->operation[0] == '<') == is_left) != is_negated ? REDUCE_MAX : REDUCE_MIN;
    return same_tokens(tree, found->targets[1], target) &&
           same_tokens(tree, bare(is_left ? test->first->next : test->first), bare(value));
}

/* `s = s > e ? s : e` takes a NaN in and then drops all that came before it, so for real numbers
 * its result depends on their order. */
static bool is_selection(const syntax_tree *tree, const syntax_node *selection, update *found)
{
    const syntax_node *yes = bare(selection->first->next);
    const syntax_node *no = bare(last_child(selection));
    const bool keeps = same_tokens(tree, yes, found->targets[0]);
    found->targets[2] = keeps ? yes : no;
    return same_tokens(tree, found->targets[2], found->targets[0]) &&
           (!keeps || is_integer_type(found->targets[0]->type)) &&
           is_choice(tree, selection->first, keeps ? no : yes, keeps, found);
}

static bool is_extremum_call(const syntax_tree *tree, const syntax_node *call, update *found)
{
    const library_function *called = library_function_of(call);
    const bool raises = called && strcmp(called->name, "fmax") == 0;
    if (!called || (!raises && strcmp(called->name, "fmin") != 0) ||
        !is_floating_type(found->targets[0]->type))
        return false;
    found->kind = raises ? REDUCE_MAX : REDUCE_MIN;
    for (const syntax_node *argument = call->first->next; argument; argument = argument->next)
        if (same_tokens(tree, bare(argument), found->targets[0]))
            found->targets[1] = bare(argument);
    return found->targets[1] != NULL;
}

static bool is_assigned_update(const syntax_tree *tree, const syntax_node *assignment,
                               update *found)
{
    const syntax_node *target = found->targets[0];
    if (assignment->kind == CXCursor_UnaryOperator)
        return true;
    const syntax_node *value = bare(assignment->first->next);
    const bool is_real = is_floating_type(target->type);
    if (is_operation(assignment, "=") && value->kind == CXCursor_ConditionalOperator)
        return is_selection(tree, value, found);
    if (is_operation(assignment, "=") && value->kind == CXCursor_CallExpr)
        return is_extremum_call(tree, value, found);
    if (!is_real && !is_integer_type(value->type)) /* each step would drop a fraction */
        return false;
    const char *multiplying = is_real ? "*/" : "*";
    if (!is_operation(assignment, "=")) {
        found->kind = strchr(multiplying, assignment->operation[0]) ? REDUCE_PRODUCT : REDUCE_SUM;
        return found->kind == REDUCE_PRODUCT || strchr("+-", assignment->operation[0]);
    }
    if ((found->targets[1] = term_in(tree, value, target, "+-")))
        return true;
    found->kind = REDUCE_PRODUCT;
    return (found->targets[1] = term_in(tree, value, target, multiplying)) != NULL;
}

bool is_update(const syntax_tree *tree, const syntax_node *statement, update *found)
{
    const bool is_if = statement->kind == CXCursor_IfStmt && !child_at(statement, 2);
    const syntax_node *assignment = is_if ? statement->first->next : bare(statement);
    if (is_if && assignment->kind == CXCursor_CompoundStmt && assignment->first &&
        !assignment->first->next)
        assignment = assignment->first;
    const syntax_node *target = assigned_by(assignment);
    *found = (update){REDUCE_SUM, {target}};
    if (!target || !is_wide_number(target->type) || may_have_effects(target))
        return false;
    if (is_if)
        return is_operation(assignment, "=") &&
               is_choice(tree, statement->first, last_child(assignment), false, found);
    return is_statement(statement) && is_assigned_update(tree, assignment, found);
}
