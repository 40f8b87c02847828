/* Declarations that C++ refuses, or reads in another way. */
#include "cuda_rules.h"

static bool has_storage(const syntax_node *variable, enum CX_StorageClass storage)
{
    return clang.Cursor_getStorageClass(variable->cursor) == storage;
}

static const char *declared_name(translation *own, const syntax_node *node)
{
    const int token = name_token(own->tree, node->cursor);
    return node->name[0] ? text_of(own->text, (token_range){token, token}) : "";
}

/* ---- Variables ---- */

static bool may_define(const syntax_node *node)
{
    return node->kind == CXCursor_VarDecl &&
           (!has_storage(node, CX_SC_Extern) || initialiser_of(node));
}

/* C lets a file define a variable many times, if only one has a value. Returns the one that counts,
 * or NULL if there are no others. */
static const syntax_node *definition_among_many(const syntax_node *variable)
{
    if (variable->parent->parent || !may_define(variable))
        return NULL;
    const syntax_node *definition = NULL;
    int count = 0;
    EACH_CHILD (node, variable->parent) {
        if (node->declaration != variable->declaration || !may_define(node))
            continue;
        count++;
        if (!definition || !initialiser_of(definition))
            definition = node;
    }
    return count > 1 ? definition : NULL;
}

static bool is_local_extern(const syntax_node *node)
{
    return node->kind == CXCursor_VarDecl && node->parent->parent &&
           has_storage(node, CX_SC_Extern);
}

/* C++ cannot declare a static variable ahead, so one with many definitions becomes external. */
static const char *storage_of(const syntax_node *node)
{
    const syntax_node *definition = definition_among_many(node);
    if (definition)
        return definition == node ? "" : "extern";
    if (is_local_extern(node)) /* NVRTC would take it for the host's */
        return "extern __device__";
    return node->kind == CXCursor_TypedefDecl ? "typedef"
           : has_storage(node, CX_SC_Static)  ? "static"
           : has_storage(node, CX_SC_Extern)  ? "extern"
                                              : "";
}

static const char *declared_alone(translation *own, const syntax_node *node)
{
    if (variable_rank(node->type) > 0)
        return declare_variable_array(own, node);
    return words(own->text, "%s%s %s %s",
                 has_variable_length(node->type) ? declare_spans(own, node) : "", storage_of(node),
                 spelled(own, node->type), declared_name(own, node));
}

static void give_constant_a_value(translation *own, const syntax_node *node)
{
    const syntax_node *definition = definition_among_many(node);
    if (may_define(node) && !initialiser_of(node) && clang.isConstQualifiedType(node->type) &&
        (!definition || definition == node))
        wrap(own->text, tokens_of(own->tree, node), NULL, "= {}");
}

/* Gives each declarator from `first` to `last` a declaration of its own. */
static void declare_apart(translation *own, const syntax_node *first, const syntax_node *last)
{
    const syntax_tree *tree = own->tree;
    int from = tokens_of(tree, last).first;
    for (const syntax_node *node = first; node != last->next; node = node->next)
        from = tokens_of(tree, node).first < from ? tokens_of(tree, node).first : from;
    const char *separator = "";
    for (const syntax_node *node = first; node != last->next; node = node->next) {
        if (is_tag(node)) {
            if (clang.isCursorDefinition(node->cursor))
                hoist_tag(own, node, from);
            continue;
        }
        const syntax_node *value = initialiser_of(node);
        const int end = tokens_of(tree, node).last;
        const int equals = value ? token_before(tree, tokens_of(tree, value).first) : end + 1;
        replace(own->text, (token_range){from, equals - 1},
                words(own->text, "%s%s", separator, declared_alone(own, node)));
        from = token_after(tree, end);
        separator = "; ";
    }
}

/* Declarators that share their specifiers are siblings that overlap, or children of a statement. */
static bool shares_specifiers(const syntax_tree *tree, const syntax_node *node)
{
    return node->next &&
           (node->parent->kind == CXCursor_DeclStmt || node->next->start < node->end ||
            token_is(tree, token_after(tree, tokens_of(tree, node).last), ","));
}

static void translate_variables(translation *own, const syntax_node *scope)
{
    const syntax_node *first = scope->first;
    bool is_apart = false;
    EACH_CHILD (node, scope) {
        const bool varies = has_variable_length(node->type);
        if (varies && (node->kind != CXCursor_VarDecl || scope->parent->kind == CXCursor_ForStmt))
            refuse(own, node,
                   "on the GPU, a variable length cannot be part of a typedef or of the first "
                   "clause of a for");
        is_apart |= varies || definition_among_many(node) || is_local_extern(node);
        if (shares_specifiers(own->tree, node))
            continue;
        if (is_apart && !own->refusal)
            declare_apart(own, first, node);
        first = node->next;
        is_apart = false;
    }
    EACH_CHILD (node, scope)
        give_constant_a_value(own, node);
}

/* ---- Functions ---- */

static bool is_plain_parameter(const syntax_tree *tree, const syntax_node *parameter)
{
    static const char *const qualifiers[] = {"static",   "const",      "volatile",
                                             "restrict", "__restrict", NULL};
    const token_range range = tokens_of(tree, parameter);
    for (int token = range.first; token < range.last; token++)
        if (token_is(tree, token, "[") && token_among(tree, token + 1, qualifiers))
            return false;
    return !has_variable_length(parameter->type);
}

static const char *spelled_parameter(translation *own, const syntax_node *parameter)
{
    const CXType type = parameter->type;
    return words(own->text, "%s %s",
                 is_array_type(type) ? spelled_pointer(own, type) : spelled(own, type),
                 declared_name(own, parameter));
}

static void translate_parameter(translation *own, const syntax_node *parameter)
{
    if (is_plain_parameter(own->tree, parameter))
        return;
    const syntax_node *body = body_of(parameter->parent);
    if (body && has_variable_length(target_of(parameter->type)))
        put_ahead(own->text, token_after(own->tree, tokens_of(own->tree, body).first),
                  declare_spans(own, parameter));
    replace(own->text, tokens_of(own->tree, parameter), spelled_parameter(own, parameter));
}

/* As in `double f(a, b) double a, b; { .. }`. */
static void translate_old_definition(translation *own, const syntax_node *function, int opening)
{
    const char *list = "";
    for (int i = 0; i < clang.Cursor_getNumArguments(function->cursor); i++)
        EACH_CHILD (child, function)
            if (clang.equalCursors(child->cursor,
                                   clang.Cursor_getArgument(function->cursor, (unsigned)i)))
                list = words(own->text, "%s%s%s", list, i > 0 ? ", " : "",
                             spelled_parameter(own, child));
    replace(own->text,
            (token_range){token_after(own->tree, opening),
                          tokens_of(own->tree, body_of(function)).first - 1},
            words(own->text, "%s)", list));
}

static void translate_function(translation *own, const syntax_node *function)
{
    const syntax_tree *tree = own->tree;
    const token_range range = tokens_of(tree, function);
    const int opening = token_after(tree, name_token(tree, function->cursor));
    const syntax_node *definition = function->declaration;
    if (!definition || !body_of(definition)) {
        /* It would hide the library's function. Our own are defined after the source. */
        const bool is_alone = token_is(tree, token_after(tree, range.last), ";") &&
                              !token_is(tree, token_before(tree, opening - 1), ",");
        if (is_alone && !throng_has_prefix(function->name, "throng_"))
            replace(own->text, range, "");
    } else if (function == definition) {
        const int last = token_before(tree, tokens_of(tree, body_of(function)).first);
        if (token_is(tree, last, ";"))
            translate_old_definition(own, function, opening);
    } else if (token_is(tree, opening, "(") && token_is(tree, token_after(tree, opening), ")")) {
        wrap(own->text, (token_range){opening, opening}, NULL,
             spelled_parameters(own, definition->type, NULL));
    }
}

void translate_declarations(translation *own, const syntax_node *node)
{
    const token_range range = tokens_of(own->tree, node);
    if (node->kind == CXCursor_DeclStmt || node->kind == CXCursor_TranslationUnit)
        translate_variables(own, node);
    else if (node->kind == CXCursor_ParmDecl)
        translate_parameter(own, node);
    else if (node->kind == CXCursor_FunctionDecl)
        translate_function(own, node);
    else if (node->kind == CXCursor_FieldDecl && node->type.kind == CXType_IncompleteArray)
        respell(own->text, token_after(own->tree, name_token(own->tree, node->cursor)), "[1");
    else if (node->kind == CXCursor_UnexposedAttr &&
             (token_is(own->tree, range.first, "constructor") ||
              token_is(own->tree, range.first, "__constructor__")))
        refuse(own, node, "the GPU runs no constructor functions");
}
