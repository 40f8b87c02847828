/* Static variables that the source writes, which a card's threads would race on. Each evaluation
 * gets copies on its stack, and every function takes their address as a first parameter. The
 * variables themselves stay, to give the copies their types and initial values. Under each
 * function's own name there is then an entry, which makes the copies and calls it. */
#include "cuda_rules.h"

/* A card sets that much aside for every thread that it can hold. With recursion, the driver cannot
 * tell the stack's size, and gives 1 KiB. */
enum { MOST_STATE_BYTES = 64 << 10, MOST_BYTES_WITH_RECURSION = 256, ALIGNMENT = 16 };

#define STATE "throng_state"
#define WITH_STATE "throng_with_state_"

/* An array's first declaration may lack its length. */
static long long size_of(const syntax_tree *tree, const syntax_node *variable)
{
    long long size = clang.Type_getSizeOf(variable->type);
    EACH_CHILD (node, tree->root)
        if (node->declaration == variable && clang.Type_getSizeOf(node->type) > size)
            size = clang.Type_getSizeOf(node->type);
    return size;
}

/* Other copies are cleared as the evaluation begins. */
static bool has_initial_value(const syntax_node *variable)
{
    const syntax_node *value = initialiser_of(variable);
    while (value && value->kind == CXCursor_InitListExpr && value->first && !value->first->next)
        value = value->first;
    long long number = 1;
    return value && !(bare(value)->kind == CXCursor_IntegerLiteral &&
                      evaluate_integer(bare(value), &number) && number == 0);
}

void lay_out_statics(translation *own)
{
    const int limit = own->has_recursion ? MOST_BYTES_WITH_RECURSION : MOST_STATE_BYTES;
    EACH_WITHIN (node, own->tree->root) {
        own->offsets[node->index] = -1;
        if (!has_static_storage(node) || node->declaration != node ||
            !may_be_written(own->tree, node) || size_of(own->tree, node) <= 0)
            continue;
        const long long bytes = size_of(own->tree, node) + has_initial_value(node); /* a flag */
        own->offsets[node->index] = own->state_bytes;
        own->state_bytes += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        if (own->state_bytes > limit)
            refuse(
                own, node,
                words(own->text,
                      "on the GPU each evaluation needs its own copy of the static variables "
                      "that the source writes, and with %s they pass the limit of %d bytes%s; use "
                      "data->scratch or the CPU",
                      node->name, limit, own->has_recursion ? " for a source with recursion" : ""));
    }
}

/* ---- Uses ---- */

static bool is_in_static_initialiser(const syntax_node *node)
{
    for (; node; node = node->parent) {
        if (node->kind == CXCursor_UnaryExpr) /* sizeof */
            return false;
        if (node->parent && has_static_storage(node->parent) &&
            node == initialiser_of(node->parent))
            return true;
    }
    return false;
}

static void use_copy(translation *own, const syntax_node *use, int token)
{
    const syntax_node *variable = use->declaration;
    if (is_in_static_initialiser(use))
        refuse(own, use,
               words(own->text,
                     "on the GPU each evaluation has its own copy of %s, which the source writes, "
                     "so its address cannot initialise a static variable",
                     use->name));
    else if (enclosing_function(use))
        respell(own->text, token,
                words(own->text, "throng_%s_copy(%s, " STATE " + %lld)",
                      has_initial_value(variable) ? "initialised" : "cleared", use->name,
                      own->offsets[variable->index]));
}

/* By tokens, which are there even in the arguments of the team's macros. */
void translate_static_uses(translation *own, const syntax_node *node)
{
    if (own->state_bytes == 0 || node->kind != CXCursor_DeclRefExpr || !node->declaration)
        return;
    const syntax_tree *tree = own->tree;
    const int token = name_token(tree, node->cursor);
    if (own->offsets[node->declaration->index] >= 0) {
        use_copy(own, node, token);
    } else if (is_called(tree, node) && enclosing_function(node)) {
        const int opening = token_after(tree, token);
        respell(own->text, token, words(own->text, WITH_STATE "%s", node->name));
        respell(own->text, opening,
                token_is(tree, token_after(tree, opening), ")") ? "(" STATE : "(" STATE ",");
    }
}

/* ---- Functions ---- */

static const char *entry_head(translation *own, const syntax_node *function)
{
    return words(own->text, "THRONG_FUNCTION %s %s(%s)",
                 spelled(own, clang.getResultType(function->type)), function->name,
                 spelled_parameters(own, function->type, "throng_"));
}

static void add_state_parameter(translation *own, const syntax_node *function)
{
    const syntax_tree *tree = own->tree;
    const int name = name_token(tree, function->cursor);
    int opening = token_after(tree, name);
    while (token_is(tree, opening, ")"))
        opening = token_after(tree, opening);
    if (!token_is(tree, opening, "(")) {
        refuse(own, function,
               "on the GPU, a source that writes static variables cannot declare a function by a "
               "typedef");
        return;
    }
    const bool has_others = clang.getNumArgTypes(function->declaration->type) > 0;
    respell(own->text, name, words(own->text, WITH_STATE "%s", function->name));
    respell(own->text, opening, has_others ? "(char *" STATE "," : "(char *" STATE);
    if (!has_others && token_is(tree, token_after(tree, opening), "void"))
        respell(own->text, token_after(tree, opening), "");
    /* A pointer to the function points to its entry. */
    if (function->parent == tree->root)
        put_ahead(own->text, tokens_of(tree, function).first,
                  words(own->text, "%s; ", entry_head(own, function->declaration)));
}

static void call_through_pointer(translation *own, const syntax_node *call)
{
    const syntax_node *callee = bare(call->first);
    if (is_library_function(callee) || is_called(own->tree, callee) || !enclosing_function(call))
        return;
    const token_range range = tokens_of(own->tree, call->first);
    wrap(own->text, range, "throng_call_through(" STATE ", +(", ")");
    respell(own->text, token_after(own->tree, range.last), call->first->next ? "," : "");
}

void translate_static_functions(translation *own, const syntax_node *node)
{
    if (own->state_bytes == 0)
        return;
    if (node->kind == CXCursor_FunctionDecl && node->declaration && body_of(node->declaration))
        add_state_parameter(own, node);
    else if (node->kind == CXCursor_CallExpr)
        call_through_pointer(own, node);
}

void add_entries_with_statics(translation *own)
{
    const syntax_tree *tree = own->tree;
    if (own->state_bytes == 0)
        return;
    const char *candidates = "";
    EACH_CHILD (function, tree->root) {
        if (!body_of(function))
            continue;
        const char *arguments = "";
        for (int i = 0; i < clang.getNumArgTypes(function->type); i++)
            arguments = words(own->text, "%s, throng_%d", arguments, i);
        put_ahead(own->text, tree->token_count,
                  words(own->text,
                        "%s { alignas(%d) char " STATE "[%lld] = {}; return " WITH_STATE "%s(" STATE
                        "%s); } ",
                        entry_head(own, function), ALIGNMENT, own->state_bytes, function->name,
                        arguments));
        if (has_its_address_taken(tree, function))
            candidates = words(own->text, "%s THRONG_CANDIDATE(%s, " WITH_STATE "%s)", candidates,
                               function->name, function->name);
    }
    put_ahead(own->text, tree->token_count,
              words(own->text, "THRONG_DEFINE_CALL_THROUGH(%s)\n", candidates));
}
