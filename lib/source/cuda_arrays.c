/* Arrays of variable length, which NVRTC lacks. Such an array, and a pointer to one, becomes a
 * pointer to its elements of fixed size. With its declaration come its spans: how many of those
 * elements make an array of each rank. The elements lie on the stack if they fit the room that was
 * guessed for them, and else on the heap. */
#include <math.h>
#include <string.h>

#include "cuda_rules.h"

/* A card sets a stack aside for every thread that it can hold. */
static const double most_known_bytes = 128 << 10;
static const double most_guessed_bytes = 8 << 10;
static const double least_guessed_length = 32;

enum { MOST_RANK = 8, MOST_GUESSING_STEPS = 2000 };

/* ---- Guessing lengths ---- */

typedef struct guess {
    const translation *own;
    int steps;
    bool is_known; /* it follows from constants, the dimension and the data's shapes */
} guess;

static double guess_value(guess *state, const syntax_node *expression);

static double unknown(guess *state)
{
    state->is_known = false;
    return fmax(state->own->target->dim, least_guessed_length);
}

/* The largest that any call passes. An entry point is given the dimension. */
static double guess_parameter(guess *state, const syntax_node *parameter)
{
    int place = 1;
    for (const syntax_node *other = parameter->parent->first; other != parameter;
         other = other->next)
        place += other->kind == CXCursor_ParmDecl;
    double largest = -1;
    EACH_WITHIN (call, state->own->tree->root)
        if (call->kind == CXCursor_CallExpr &&
            bare(call->first)->declaration == parameter->parent && child_at(call, place) &&
            state->steps < MOST_GUESSING_STEPS)
            largest = fmax(largest, guess_value(state, child_at(call, place)));
    if (largest >= 0)
        return largest;
    return place == 2 ? state->own->target->dim : unknown(state);
}

/* As in data->weights.rows. */
static double guess_member(guess *state, const syntax_node *member)
{
    const throng_objective *objective = state->own->target->objective;
    const syntax_node *array = member->first ? bare(member->first) : member;
    for (int i = 0; !member->declaration && array->name && i < objective->data_count; i++)
        if (strcmp(array->name, objective->data[i].name) == 0)
            return strcmp(member->name, "rows") == 0 ? objective->data[i].rows
                                                     : objective->data[i].columns;
    return unknown(state);
}

static double guess_value(guess *state, const syntax_node *expression)
{
    const syntax_node *node = bare(expression);
    const syntax_node *variable = node->kind == CXCursor_DeclRefExpr ? node->declaration : NULL;
    long long constant = 0;
    if (evaluate_integer(expression, &constant))
        return (double)constant;
    if (++state->steps > MOST_GUESSING_STEPS)
        return unknown(state);
    if (node->kind == CXCursor_MemberRefExpr)
        return guess_member(state, node);
    if (variable && variable->kind == CXCursor_ParmDecl)
        return guess_parameter(state, variable);
    if (variable && initialiser_of(variable) && variable->parent->parent &&
        variable->parent->parent->kind != CXCursor_ForStmt)
        return guess_value(state, initialiser_of(variable));
    if (node->kind == CXCursor_CStyleCastExpr)
        return guess_value(state, last_child(node));
    if (node->kind != CXCursor_BinaryOperator)
        return unknown(state);
    const double left = guess_value(state, node->first);
    const double right = guess_value(state, last_child(node));
    return is_operation(node, "+")   ? left + right
           : is_operation(node, "*") ? left * right
           : !state->is_known        ? left
           : is_operation(node, "-") ? left - right
           : is_operation(node, "/") ? floor(left / fmax(right, 1))
                                     : unknown(state);
}

/* ---- Declarations ---- */

static const char *span(translation *own, const syntax_node *variable, int rank)
{
    return words(own->text, "throng_span%d_%d", variable->index, rank);
}

static bool is_pointer(const syntax_node *variable)
{
    return variable->kind == CXCursor_ParmDecl || variable->type.kind == CXType_Pointer;
}

/* Finds the lengths in a declarator, from the outermost. Returns their number, or 0 if refused. */
static int find_lengths(translation *own, const syntax_node *variable, const syntax_node **lengths)
{
    const syntax_tree *tree = own->tree;
    const int rank =
        variable_rank(is_pointer(variable) ? target_of(variable->type) : variable->type);
    int found = is_pointer(variable) && is_array_type(variable->type) ? -1 : 0;
    for (int token = token_after(tree, name_token(tree, variable->cursor));
         found < rank && found < MOST_RANK; token = token_after(tree, token)) {
        if (token_is(tree, token, ")"))
            continue;
        if (!token_is(tree, token, "[") ||
            (found >= 0 &&
             !(lengths[found] = expression_at(tree, variable, token_after(tree, token)))))
            break;
        found++;
        token = closing_bracket(tree, token);
    }
    if (found == rank && rank > 0 && !has_variable_length(fixed_element(target_of(variable->type))))
        return rank;
    refuse(own, variable,
           "on the GPU, only an array or a pointer to one can have a variable length, which its "
           "own declarator must give");
    return 0;
}

const char *declare_spans(translation *own, const syntax_node *variable)
{
    const syntax_node *lengths[MOST_RANK];
    const int count = find_lengths(own, variable, lengths);
    const char *declarations = "";
    for (int rank = 1; rank <= count; rank++)
        declarations = words(own->text, "%sconst long %s = (%s) * %s; ", declarations,
                             span(own, variable, rank),
                             text_of(own->text, tokens_of(own->tree, lengths[count - rank])),
                             rank > 1 ? span(own, variable, rank - 1) : "1");
    return declarations;
}

const char *declare_variable_array(translation *own, const syntax_node *variable)
{
    const syntax_node *lengths[MOST_RANK];
    const int rank = find_lengths(own, variable, lengths);
    guess state = {own, 0, true};
    double room = 1;
    for (int i = 0; i < rank; i++)
        room *= fmax(1, guess_value(&state, lengths[i]));
    const CXType element = fixed_element(variable->type);
    const double bytes = (double)clang.Type_getSizeOf(element);
    if (!state.is_known || room * bytes > most_known_bytes)
        room = fmax(1, fmin(room, floor(most_guessed_bytes / bytes)));
    if (own->has_recursion) /* the driver then cannot tell the stack's size, and gives 1 KiB */
        room = 1;
    own->allocates = true;

    const int name = name_token(own->tree, variable->cursor);
    const int id = variable->index;
    const char *type = spelled(own, element);
    return words(own->text,
                 "%s%s throng_stack%d[%.0f]; throng_overflow throng_heap%d; "
                 "%s *const %s = throng_heap%d.throng_place(throng_stack%d, %s)",
                 declare_spans(own, variable), type, id, room, id, type,
                 text_of(own->text, (token_range){name, name}), id, id, span(own, variable, rank));
}

/* ---- Expressions ---- */

/* The span of an array of that rank, within the variable that an address comes from. */
static const char *span_behind(translation *own, const syntax_node *address, int rank)
{
    const syntax_node *node = address;
    while (node && node->kind != CXCursor_DeclRefExpr) {
        const bool keeps_shape = node->kind == CXCursor_ParenExpr || is_implicit_conversion(node) ||
                                 node->kind == CXCursor_ArraySubscriptExpr ||
                                 node->kind == CXCursor_UnaryOperator || is_operation(node, "+") ||
                                 is_operation(node, "-");
        node = !keeps_shape || !node->first         ? NULL
               : is_address_type(node->first->type) ? node->first
                                                    : node->first->next;
    }
    if (node && node->declaration && has_variable_length(node->type))
        return span(own, node->declaration, rank);
    refuse(own, address,
           "on the GPU, keep this pointer to an array of variable length in a variable first");
    return "";
}

static int rank_of_target(const syntax_node *node)
{
    return node && is_address_type(node->type) ? variable_rank(target_of(node->type)) : 0;
}

static void translate_subscript(translation *own, const syntax_node *node)
{
    const token_range range = tokens_of(own->tree, node);
    if (!is_address_type(node->first->type))
        refuse(own, node, "on the GPU, write the array of variable length before its index");
    respell(own->text, token_after(own->tree, tokens_of(own->tree, node->first).last), "+ (");
    respell(own->text, range.last,
            words(own->text, ") * %s", span_behind(own, node->first, variable_rank(node->type))));
    wrap(own->text, range, "(", ")");
}

static void translate_arithmetic(translation *own, const syntax_node *node)
{
    const bool is_left = rank_of_target(node->first) > 0;
    const syntax_node *pointer = is_left ? node->first : node->first->next;
    const syntax_node *other = is_left ? node->first->next : node->first;
    const int rank = rank_of_target(pointer);
    if (rank == 0 || !node->operation[0] || !strchr("+-", node->operation[0]))
        return;
    const char *step = span_behind(own, pointer, rank);
    const token_range range = tokens_of(own->tree, node);
    if (other && is_address_type(other->type)) {
        wrap(own->text, range, "((", words(own->text, ") / %s)", step));
    } else if (other) {
        wrap(own->text, tokens_of(own->tree, other), "(", words(own->text, ") * %s", step));
    } else {
        const bool is_prefix = pointer->start > node->start;
        const char sign = node->operation[0];
        respell(own->text, is_prefix ? range.first : range.last, "");
        wrap(own->text, range, "((",
             words(own->text, " %c= %s) - %c%s)", sign, step, sign, is_prefix ? "0" : step));
    }
}

/* As in sizeof(double[n][m]). */
static void translate_size_of_type(translation *own, const syntax_node *node, token_range range)
{
    const syntax_tree *tree = own->tree;
    int opening = token_after(tree, token_after(tree, range.first));
    while (opening < range.last && !token_is(tree, opening, "["))
        opening = token_after(tree, closing_bracket(tree, opening));
    if (opening >= range.last)
        return;
    for (const char *word = ") * ("; token_is(tree, opening, "["); word = "* (") {
        const int closing = closing_bracket(tree, opening);
        respell(own->text, opening, word);
        respell(own->text, closing, ")");
        opening = token_after(tree, closing);
    }
    wrap(own->text, tokens_of(tree, node), "(", NULL);
}

static void translate_size(translation *own, const syntax_node *node)
{
    const token_range range = tokens_of(own->tree, node);
    long long size = 0;
    if (!token_is(own->tree, range.first, "sizeof") || evaluate_integer(node, &size))
        return;
    const syntax_node *operand =
        expression_at(own->tree, node, token_after(own->tree, range.first));
    if (!operand)
        translate_size_of_type(own, node, range);
    else if (variable_rank(operand->type) > 0)
        replace(own->text, range,
                words(own->text, "(sizeof(%s) * %s)", spelled(own, fixed_element(operand->type)),
                      span_behind(own, operand, variable_rank(operand->type))));
}

void translate_variable_arrays(translation *own, const syntax_node *node)
{
    const token_range range = tokens_of(own->tree, node);
    const bool is_unary = node->kind == CXCursor_UnaryOperator;
    if (node->kind == CXCursor_ArraySubscriptExpr && variable_rank(node->type) > 0)
        translate_subscript(own, node);
    else if (is_unary && ((is_operation(node, "*") && variable_rank(node->type) > 0) ||
                          (is_operation(node, "&") && rank_of_target(node) > 0)))
        respell(own->text, range.first, "");
    else if (node->operation[0])
        translate_arithmetic(own, node);
    else if (node->kind == CXCursor_UnaryExpr)
        translate_size(own, node);
    else if (node->kind == CXCursor_CStyleCastExpr && has_variable_length(node->type))
        replace(own->text, (token_range){range.first, closing_bracket(own->tree, range.first)},
                words(own->text, "(%s)", spelled(own, node->type)));
}
