/* Designated initialisers, compound literals, and strings that fill their arrays. A list with
 * designators is played out on a tree of the object's parts, by C11 6.7.9, and then written out in
 * order. */
#include <string.h>

#include "cuda_rules.h"

/* C++ must spell out the gaps. */
enum { LAST_DESIGNATED_INDEX = 1 << 20 };

typedef struct part {
    CXType type;
    CXCursor field; /* if it is a member of a struct or union */
    const syntax_node *value;

    struct part *parent;
    long long place; /* in its parent */
    struct part **members;
    long long room, used; /* of `members`; a union's last used one is the one with a value */
} part;

static bool is_union(CXType type)
{
    return clang.getCursorKind(clang.getTypeDeclaration(type)) == CXCursor_UnionDecl;
}

static bool is_aggregate(CXType type)
{
    return type.kind == CXType_Record || is_array_type(type);
}

/* ---- Fields ---- */

typedef struct field_search {
    long long left;
    CXCursor found;
} field_search;

static bool is_named(CXCursor field, const char *name)
{
    const CXString spelling = clang.getCursorSpelling(field);
    const bool is_same = strcmp(clang.getCString(spelling), name) == 0;
    clang.disposeString(spelling);
    return is_same;
}

static enum CXVisitorResult count_field(CXCursor field, CXClientData data)
{
    field_search *search = data;
    search->found = field;
    const bool is_padding = clang.Cursor_isBitField(field) && is_named(field, "");
    return !is_padding && search->left-- == 0 ? CXVisit_Break : CXVisit_Continue;
}

static bool find_field(CXType record, long long place, CXCursor *field)
{
    field_search search = {.left = place};
    clang.Type_visitFields(record, count_field, &search);
    *field = search.found;
    return search.left < 0;
}

/* Of the field with that name, or of the anonymous one that has it; or -1. */
static long long place_of_field(CXType record, const char *name)
{
    CXCursor field;
    for (long long place = 0; find_field(record, place, &field); place++) {
        const CXType type = clang.getCanonicalType(clang.getCursorType(field));
        if (clang.Cursor_isAnonymousRecordDecl(clang.getTypeDeclaration(type))
                ? place_of_field(type, name) >= 0
                : is_named(field, name))
            return place;
    }
    return -1;
}

/* ---- Parts ---- */

/* NULL past the end, or without memory. */
static part *member(translation *own, part *whole, long long place)
{
    part made = {.parent = whole, .place = place};
    if (!whole || place < 0 ||
        (whole->type.kind == CXType_Record          ? !find_field(whole->type, place, &made.field)
         : whole->type.kind == CXType_ConstantArray ? place >= clang.getArraySize(whole->type)
                                                    : !is_array_type(whole->type)))
        return NULL;
    made.type = is_array_type(whole->type)
                    ? target_of(whole->type)
                    : clang.getCanonicalType(clang.getCursorType(made.field));
    if (place >= whole->room) {
        part **members = kept_memory(own->text, 2 * ((size_t)place + 1) * sizeof(part *));
        if (!members)
            return NULL;
        if (whole->members)
            memcpy(members, whole->members, (size_t)whole->room * sizeof(part *));
        whole->members = members;
        whole->room = 2 * (place + 1);
    }
    if (!whole->members[place] && (whole->members[place] = kept_memory(own->text, sizeof made)))
        *whole->members[place] = made;
    if (place >= whole->used || is_union(whole->type))
        whole->used = place + 1;
    whole->value = NULL;
    return whole->members[place];
}

/* The part after one that has its value, within the braces of `whole`. */
static part *next_part(translation *own, const part *done, const part *whole)
{
    for (; done && done != whole; done = done->parent) {
        part *next =
            is_union(done->parent->type) ? NULL : member(own, done->parent, done->place + 1);
        if (next)
            return next;
    }
    return NULL;
}

static bool is_designation(const syntax_tree *tree, const syntax_node *item)
{
    const int first = tokens_of(tree, item).first;
    return item->kind == CXCursor_UnexposedExpr &&
           (token_is(tree, first, ".") || token_is(tree, first, "["));
}

static bool has_designation(const syntax_tree *tree, const syntax_node *list)
{
    EACH_CHILD (item, list)
        if (is_designation(tree, item) ||
            (item->kind == CXCursor_InitListExpr && has_designation(tree, item)))
            return true;
    return false;
}

/* Whether a value is that of the whole part, and not of the first scalar in it. */
static bool fills(const syntax_node *value, CXType type)
{
    if (is_array_type(type))
        return value->kind == CXCursor_StringLiteral && !is_array_type(target_of(type)) &&
               target_of(type).kind != CXType_Record;
    return type.kind != CXType_Record || clang.equalCursors(clang.getTypeDeclaration(type),
                                                            clang.getTypeDeclaration(value->type));
}

static void fill(translation *own, part *whole, const syntax_node *list);

/* Returns the part that has got the value. */
static part *assign(translation *own, part *to, const syntax_node *value)
{
    const bool is_list = value->kind == CXCursor_InitListExpr;
    while (to && !is_list && !fills(value, to->type))
        to = member(own, to, 0);
    if (!to)
        return NULL;
    *to = (part){.type = to->type,
                 .field = to->field,
                 .value = value,
                 .parent = to->parent,
                 .place = to->place};
    if (is_list && value->first && is_aggregate(to->type) && !fills(value->first, to->type))
        fill(own, to, value); /* since a later designator may amend it */
    return to;
}

static long long index_at(translation *own, const syntax_node *item, int token)
{
    const syntax_node *index = expression_at(own->tree, item, token_after(own->tree, token));
    long long value = 0;
    if (index && evaluate_integer(index, &value) && value <= LAST_DESIGNATED_INDEX)
        return value;
    refuse(own, item,
           words(own->text, "on the GPU, a designator may be at most %d", LAST_DESIGNATED_INDEX));
    return 0;
}

/* Follows an item's designators from `token` on, and returns the last part that got its value. */
static part *designate(translation *own, part *whole, const syntax_node *item, int token)
{
    const syntax_tree *tree = own->tree;
    if (whole && token_is(tree, token, ".")) {
        const int name = token_after(tree, token);
        const char *spelling = original_token(own->text, name);
        do
            whole = member(own, whole, place_of_field(whole->type, spelling));
        while (whole && !is_named(whole->field, spelling));
        return designate(own, whole, item, token_after(tree, name));
    }
    if (!whole || !token_is(tree, token, "["))
        return assign(own, whole, last_child(item));
    const int closing = closing_bracket(tree, token);
    int dots = token; /* of GNU C's [first ... last] */
    for (int inner = token; inner < closing; inner++)
        dots = token_is(tree, inner, "...") ? inner : dots;
    part *done = NULL;
    const long long last = index_at(own, item, dots);
    for (long long index = index_at(own, item, token); index <= last; index++)
        done = designate(own, member(own, whole, index), item, token_after(tree, closing));
    return done;
}

static void fill(translation *own, part *whole, const syntax_node *list)
{
    part *done = NULL;
    EACH_CHILD (item, list)
        if (is_designation(own->tree, item))
            done = designate(own, whole, item, tokens_of(own->tree, item).first);
        else
            done = assign(own,
                          item == list->first ? member(own, whole, 0) : next_part(own, done, whole),
                          item);
}

static void write_part(translation *own, part *whole, FILE *out)
{
    if (whole && whole->value) {
        fputs(text_of(own->text, tokens_of(own->tree, whole->value)), out);
        return;
    }
    /* To NVRTC, empty braces are no constant of a class. */
    fputs(whole && whole->type.kind == CXType_Complex ? "{0" : "{", out);
    if (whole && whole->used > 0 && is_union(whole->type) && whole->members[whole->used - 1]) {
        part *chosen = whole->members[whole->used - 1];
        fprintf(out, ".%s = ", member_name(own, chosen->field));
        write_part(own, chosen, out);
    } else {
        for (long long place = 0; whole && place < whole->used; place++) {
            fputs(place > 0 ? ", " : "", out);
            write_part(own, member(own, whole, place), out);
        }
    }
    fputc('}', out);
}

static void translate_list(translation *own, const syntax_node *list)
{
    const syntax_node *parent = list->parent;
    if (parent->kind == CXCursor_InitListExpr || is_designation(own->tree, parent) ||
        !has_designation(own->tree, list))
        return;
    part whole = {.type = parent->type};
    fill(own, &whole, list);
    throng_text text;
    char *made = NULL;
    if (throng_open_text(&text)) {
        write_part(own, &whole, text.stream);
        made = throng_close_text(&text);
    }
    replace(own->text, tokens_of(own->tree, list), kept_text(own->text, made));
}

/* ---- Literals ---- */

/* C++ wants room for the null at the end. Escapes make the test err on the safe side. */
static void translate_string(translation *own, const syntax_node *string)
{
    const syntax_node *parent = string->parent;
    const long long length = clang.getArraySize(string->type);
    const bool is_initialiser = parent->kind == CXCursor_VarDecl ||
                                parent->kind == CXCursor_InitListExpr ||
                                is_designation(own->tree, parent);
    if (!is_initialiser || length + 2 > string->end - string->start)
        return;
    const bool has_braces = parent->kind == CXCursor_InitListExpr && is_array_type(parent->type) &&
                            is_integer_type(target_of(parent->type));
    const token_range range = tokens_of(own->tree, string);
    const char *literal = text_of(own->text, range);
    const char *list = "";
    for (long long i = 0; i < length; i++)
        list = words(own->text, "%sthrong_character(%s, %lld), ", list, literal, i);
    replace(own->text, range, has_braces ? list : words(own->text, "{%s}", list));
}

/* A literal is an object that lasts as long as its block, where a temporary of C++ would not. */
static void translate_compound_literal(translation *own, const syntax_node *literal)
{
    const syntax_tree *tree = own->tree;
    const token_range list = tokens_of(tree, last_child(literal));
    const token_range whole = tokens_of(tree, literal);
    const char *type = spelled(own, literal->type);
    const syntax_node *statement = literal;
    while (statement->parent->kind != CXCursor_CompoundStmt && statement->parent != tree->root)
        statement = statement->parent;
    const int start = tokens_of(tree, statement).first;
    const char *name = words(own->text, "throng_literal%d", whole.first);

    replace(own->text, (token_range){whole.first, list.first - 1}, "");
    if (is_implicit_conversion(literal->parent) && !is_array_type(literal->type)) {
        wrap(own->text, whole, words(own->text, "(throng_type<%s>", type), ")"); /* only read */
    } else if (statement->parent != tree->root) {
        put_ahead(own->text, start, words(own->text, "throng_room<%s> %s; ", type, name));
        wrap(own->text, whole, words(own->text, "%s.throng_hold({", name), "})");
    } else {
        if (may_be_written(tree, literal))
            refuse(own, literal,
                   "on the GPU, a compound literal outside a function cannot be written to");
        put_ahead(own->text, start,
                  words(own->text, "static %s %s = %s; ", type, name, text_of(own->text, list)));
        replace(own->text, whole, name);
    }
}

void translate_initialisers(translation *own, const syntax_node *node)
{
    if (node->kind == CXCursor_InitListExpr)
        translate_list(own, node);
    else if (node->kind == CXCursor_StringLiteral)
        translate_string(own, node);
    else if (node->kind == CXCursor_CompoundLiteralExpr)
        translate_compound_literal(own, node);
}
