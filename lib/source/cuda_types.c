/* C's types in C++: their words, their tags, and spelling out those that libclang has found. */
#include <string.h>

#include "cuda_rules.h"

int variable_rank(CXType type)
{
    if (!is_array_type(type))
        return 0;
    const int below = variable_rank(target_of(type));
    return below > 0 || type.kind == CXType_VariableArray ? below + 1 : 0;
}

CXType fixed_element(CXType type)
{
    return variable_rank(type) > 0 ? fixed_element(target_of(type)) : type;
}

bool has_variable_length(CXType type)
{
    return type.kind == CXType_VariableArray ||
           (is_address_type(type) && has_variable_length(target_of(type)));
}

static const char *kept_string(translation *own, CXString string)
{
    const char *kept = words(own->text, "%s", clang.getCString(string));
    clang.disposeString(string);
    return kept;
}

/* ---- Spelling ---- */

/* A tag without a name is known by its keyword's token. */
static const char *tag_name(translation *own, int token)
{
    if (is_tag_keyword(own->tree, token))
        return words(own->text, "throng_tag%d", token);
    return words(own->text, own->is_clashing_tag[token] ? "throng_tag_%s" : "%s",
                 original_token(own->text, token));
}

static const char *spelled_tag(translation *own, CXCursor tag)
{
    const int token = name_token(own->tree, tag);
    if (token < 0)
        return kept_string(own, clang.getTypeSpelling(clang.getCursorType(tag)));
    const enum CXCursorKind kind = clang.getCursorKind(tag);
    return words(own->text, "%s %s",
                 kind == CXCursor_EnumDecl    ? "enum"
                 : kind == CXCursor_UnionDecl ? "union"
                                              : "struct",
                 tag_name(own, token));
}

/* An array of variable length is its elements in a row, and a pointer to one points to those. */
const char *spelled_pointer(translation *own, CXType address)
{
    if (is_function_type(address))
        return words(own->text, "%s *", spelled(own, address));
    const CXType target = target_of(address);
    const bool is_const = clang.isConstQualifiedType(is_array_type(address) ? address : target);
    const CXType element = fixed_element(target);
    return words(own->text, "%s%s *", spelled(own, element),
                 is_const && !clang.isConstQualifiedType(element) ? " const" : "");
}

const char *spelled_parameters(translation *own, CXType function, const char *prefix_of_names)
{
    const char *list = "";
    for (int i = 0; i < clang.getNumArgTypes(function); i++) {
        const CXType type = clang.getCanonicalType(clang.getArgType(function, (unsigned)i));
        list = words(own->text, "%s%s%s %s", list, i > 0 ? ", " : "",
                     is_array_type(type) ? spelled_pointer(own, type) : spelled(own, type),
                     prefix_of_names ? words(own->text, "%s%d", prefix_of_names, i) : "");
    }
    return list;
}

/* libclang would put the qualifiers in. */
static const char *spelled_number(translation *own, CXType type)
{
    const char *name = kept_string(own, clang.getTypeSpelling(type));
    name += throng_has_prefix(name, "const ") ? strlen("const ") : 0;
    name += throng_has_prefix(name, "volatile ") ? strlen("volatile ") : 0;
    return type.kind == CXType_LongDouble ? "double" : name;
}

static const char *spelled_unqualified(translation *own, CXType type)
{
    edited_text *text = own->text;
    switch (type.kind) {
    case CXType_Pointer:
        return spelled_pointer(own, type);
    case CXType_ConstantArray:
        return words(text, "throng_type<%s[%lld]>", spelled(own, target_of(type)),
                     clang.getArraySize(type));
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return words(text, "throng_type<%s[]>", spelled(own, target_of(type)));
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return words(text, "throng_type<%s(%s)>", spelled(own, clang.getResultType(type)),
                     spelled_parameters(own, type, NULL));
    case CXType_Complex:
        own->uses_complex = true;
        return words(text, "throng_complex<%s>", spelled(own, clang.getElementType(type)));
    case CXType_Record:
    case CXType_Enum:
        return spelled_tag(own, clang.getTypeDeclaration(type));
    default:
        return spelled_number(own, type);
    }
}

const char *spelled(translation *own, CXType type)
{
    type = clang.getCanonicalType(type);
    return words(own->text, "%s%s%s", spelled_unqualified(own, type),
                 clang.isConstQualifiedType(type) ? " const" : "",
                 clang.isVolatileQualifiedType(type) ? " volatile" : "");
}

/* ---- Words ---- */

static const char *const specifiers[] = {"const",  "volatile", "static",   "extern",
                                         "inline", "typedef",  "register", NULL};

/* Specifiers come in any order, as in `const long _Complex static double`. Returns the last. */
static int translate_specifiers(translation *own, int first)
{
    static const char *const complex_words[] = {"_Complex", "__complex__", NULL};
    static const char *const real_words[] = {"float", "double", "long", NULL};
    const syntax_tree *tree = own->tree;
    int complex_word = -1;
    const char *real = NULL;
    int end = first;
    for (;; end = token_after(tree, end)) {
        if (token_among(tree, end, complex_words))
            complex_word = end;
        else if (token_is(tree, end, "float") || token_is(tree, end, "double"))
            real = token_is(tree, end, "float") ? "float" : "double";
        else if (!token_among(tree, end, real_words) && !token_among(tree, end, specifiers))
            break;
    }
    for (int token = first; token < end; token = token_after(tree, token))
        if (complex_word >= 0 ? token_among(tree, token, real_words)
                              : real && token_is(tree, token, "long"))
            respell(own->text, token, "");
    if (complex_word >= 0) {
        own->uses_complex = true;
        respell(own->text, complex_word,
                words(own->text, "throng_complex<%s>", real ? real : "double"));
    }
    return end > first ? end - 1 : first;
}

static bool names_its_tag(translation *own, const syntax_node *type_name)
{
    const CXType type = type_name->type;
    return (type.kind == CXType_Record || type.kind == CXType_Enum) &&
           !clang.isConstQualifiedType(type) &&
           token_is(own->tree, name_token(own->tree, clang.getTypeDeclaration(type)),
                    type_name->name);
}

/* C++ lets a typedef share a tag's name only if they are the same type. */
static void rename_clashing_tags(translation *own, const syntax_node *type_name)
{
    const syntax_tree *tree = own->tree;
    for (int token = 0; token < tree->token_count; token++) {
        if (!token_is(tree, token, type_name->name) ||
            !is_tag_keyword(tree, token_before(tree, token)))
            continue;
        own->is_clashing_tag[token] = true;
        respell(own->text, token, tag_name(own, token));
    }
}

/* Those that keywords.cuh cannot define away, since C's headers and our own macros use them. */
static const char *const free_words[] = {
    "alignas",     "and",      "asm",    "bitand",   "bitor", "bool",    "compl",
    "constexpr",   "decltype", "false",  "noexcept", "not",   "nullptr", "or",
    "static_cast", "true",     "typeid", "wchar_t",  "xor",   NULL};

static void rename_word(translation *own, const char *word)
{
    for (int token = 0; token < own->tree->token_count; token++)
        if (!own->tree->tokens[token].is_directive && token_is(own->tree, token, word))
            respell(own->text, token, words(own->text, "throng_%s", word));
}

void translate_type_words(translation *own)
{
    static const char *const typeof_words[] = {"typeof", "__typeof", "__typeof__", NULL};
    static const char *const idle_words[] = {"auto", "_Thread_local", "__thread", "__extension__",
                                             NULL};
    const syntax_tree *tree = own->tree;
    bool *starts_expression = kept_memory(own->text, (size_t)tree->token_count + 1);
    if (!starts_expression)
        return;
    EACH_WITHIN (node, tree->root) {
        if (clang.isExpression(node->kind))
            starts_expression[token_from(tree, node->start)] = true;
        else if (node->kind == CXCursor_TypedefDecl && !names_its_tag(own, node))
            rename_clashing_tags(own, node);
        if (node->name && node->declaration == node &&
            token_among(tree, name_token(tree, node->cursor), free_words))
            rename_word(own, node->name);
    }
    for (int token = token_after(tree, -1); token < tree->token_count;
         token = token_after(tree, token)) {
        if (token_among(tree, token, typeof_words))
            respell(own->text, token,
                    starts_expression[token_after(tree, token)] ? "THRONG_TYPE_OF" : "THRONG_TYPE");
        else if (token_is(tree, token, "_Alignas") &&
                 token_among(tree, token_before(tree, token), specifiers))
            respell(own->text, token, "__align__"); /* alignas would have to come first */
        else if (token_among(tree, token, idle_words))
            respell(own->text, token, "");
        else
            token = translate_specifiers(own, token);
    }
}

/* ---- Tags ---- */

static const char *anonymous_member_name(translation *own, CXCursor record)
{
    return words(own->text, "throng_member%d", name_token(own->tree, record));
}

/* NVRTC 12.0 has no anonymous structs, so they and anonymous unions become named members. */
const char *member_name(translation *own, CXCursor field)
{
    const CXCursor type = clang.getTypeDeclaration(clang.getCursorType(field));
    return clang.Cursor_isAnonymousRecordDecl(type)
               ? anonymous_member_name(own, type)
               : kept_string(own, clang.getCursorSpelling(field));
}

static void name_anonymous_members(translation *own, const syntax_node *reference)
{
    const int token = name_token(own->tree, reference->cursor);
    const char *path = NULL;
    for (const syntax_node *record = reference->declaration->parent;
         clang.Cursor_isAnonymousRecordDecl(record->cursor); record = record->parent)
        path =
            words(own->text, "%s.%s", anonymous_member_name(own, record->cursor), path ? path : "");
    if (path && token_is(own->tree, token, reference->name))
        wrap(own->text, (token_range){token, token}, path, NULL);
}

void hoist_tag(translation *own, const syntax_node *tag, int ahead_of)
{
    const token_range range = tokens_of(own->tree, tag);
    put_ahead(own->text, ahead_of, words(own->text, "%s; ", text_of(own->text, range)));
    replace(own->text, range, spelled_tag(own, tag->cursor));
}

/* Of the declaration that the outermost tag around a node is part of. */
static int start_of_declaration(const syntax_tree *tree, const syntax_node *node)
{
    while (is_tag(node->parent))
        node = node->parent;
    int start = node->start;
    EACH_CHILD (sibling, node->parent)
        if (sibling->start < start && sibling->end >= node->end)
            start = sibling->start;
    return token_from(tree, start);
}

void translate_tags(translation *own, const syntax_node *node)
{
    if (node->kind == CXCursor_MemberRefExpr && node->declaration)
        name_anonymous_members(own, node);
    if (!is_tag(node) || !clang.isCursorDefinition(node->cursor))
        return;
    const token_range range = tokens_of(own->tree, node);
    const int name = name_token(own->tree, node->cursor);
    if (is_tag_keyword(own->tree, name))
        respell(own->text, name, spelled_tag(own, node->cursor));
    if (is_tag(node->parent)) /* where C++ would hide it, and an enum's constants too */
        hoist_tag(own, node, start_of_declaration(own->tree, node));
    if (clang.Cursor_isAnonymousRecordDecl(node->cursor))
        wrap(own->text, range, NULL, anonymous_member_name(own, node->cursor));
}
