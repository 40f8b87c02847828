#include "syntax.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

#include "../compile/toolchain.h"

/* Whoever walks the tree does so by recursion. */
enum { DEEPEST_NESTING = 2000 };

/* ---- Building ---- */

typedef struct builder {
    syntax_tree *tree;
    syntax_node *parent, *last;
    int depth;
    throng_status status;
} builder;

/* -1 if it is in another file. clang_File_isEqual takes all files in memory for the same. */
static int place_of(const syntax_tree *tree, CXSourceLocation location)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang.getExpansionLocation(location, &file, NULL, NULL, &offset);
    return file == tree->file ? (int)offset : -1;
}

static bool has_name(enum CXCursorKind kind)
{
    return clang.isDeclaration(kind) || kind == CXCursor_DeclRefExpr ||
           kind == CXCursor_MemberRefExpr || kind == CXCursor_MemberRef || kind == CXCursor_TypeRef;
}

/* libclang visits the lengths of an array from the last to the first. */
static void adopt(builder *own, syntax_node *node)
{
    syntax_node **link = own->last ? &own->last->next : &own->parent->first;
    if (own->last && node->start < own->last->start && own->parent != own->tree->root)
        for (link = &own->parent->first; (*link)->start <= node->start;)
            link = &(*link)->next;
    else
        own->last = node;
    node->next = *link;
    *link = node;
}

static enum CXChildVisitResult add_node(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    builder *own = data;
    const CXSourceRange extent = clang.getCursorExtent(cursor);
    const int start = place_of(own->tree, clang.getRangeStart(extent));
    const int end = place_of(own->tree, clang.getRangeEnd(extent));
    if (start < 0 || end < start)
        return CXChildVisit_Continue;
    if (own->depth > DEEPEST_NESTING) {
        own->status = fail(THRONG_ERROR_COMPILE, "it nests more than %d deep", DEEPEST_NESTING);
        return CXChildVisit_Break;
    }
    syntax_node *node = malloc(sizeof *node);
    if (!node) {
        own->status = fail_memory();
        return CXChildVisit_Break;
    }
    *node = (syntax_node){.kind = clang.getCursorKind(cursor),
                          .cursor = cursor,
                          .type = clang.getCanonicalType(clang.getCursorType(cursor)),
                          .start = start,
                          .end = end,
                          .parent = own->parent};
    adopt(own, node);
    if (has_name(node->kind)) {
        const CXString name = clang.getCursorSpelling(cursor);
        node->name = strdup(clang.getCString(name));
        clang.disposeString(name);
    }
    builder inner = {own->tree, node, NULL, own->depth + 1,
                     node->name || !has_name(node->kind) ? THRONG_OK : fail_memory()};
    if (inner.status == THRONG_OK)
        clang.visitChildren(cursor, add_node, &inner);
    own->status = inner.status;
    return own->status == THRONG_OK ? CXChildVisit_Continue : CXChildVisit_Break;
}

static throng_status read_tokens(syntax_tree *tree)
{
    CXToken *tokens = NULL;
    unsigned count = 0;
    const CXSourceRange whole = clang.getRange(
        clang.getLocationForOffset(tree->unit, tree->file, 0),
        clang.getLocationForOffset(tree->unit, tree->file, (unsigned)tree->root->end));
    clang.tokenize(tree->unit, whole, &tokens, &count);
    tree->tokens = calloc((size_t)count + 1, sizeof *tree->tokens);
    syntax_token last = {0};
    for (unsigned i = 0; tree->tokens && i < count; i++) {
        const CXSourceRange extent = clang.getTokenExtent(tree->unit, tokens[i]);
        const int start = place_of(tree, clang.getRangeStart(extent));
        const bool opens_line =
            i == 0 || memchr(tree->text + last.end, '\n', (size_t)(start - last.end));
        last = (syntax_token){start, place_of(tree, clang.getRangeEnd(extent)),
                              opens_line ? tree->text[start] == '#' : last.is_directive};
        tree->tokens[tree->token_count++] = last;
    }
    clang.disposeTokens(tree->unit, tokens, count);
    return tree->tokens ? THRONG_OK : fail_memory();
}

static int code_token_from(const syntax_tree *tree, int place)
{
    return token_after(tree, token_from(tree, place) - 1);
}

/* Before version 17, libclang tells an operator only by its token. */
static void read_operation(const syntax_tree *tree, syntax_node *node)
{
    if (!node->first ||
        (node->kind != CXCursor_UnaryOperator && node->kind != CXCursor_BinaryOperator &&
         node->kind != CXCursor_CompoundAssignOperator))
        return;
    const bool is_prefix = node->first->start > node->start;
    const syntax_token token =
        tree->tokens[code_token_from(tree, is_prefix ? node->start : node->first->end)];
    if (token.end - token.start < (int)sizeof node->operation)
        memcpy(node->operation, tree->text + token.start, (size_t)(token.end - token.start));
}

/* Of the token that a cursor's declaration is known by; token_count if that is elsewhere. */
static int naming_token(const syntax_tree *tree, CXCursor cursor)
{
    const int place = place_of(tree, clang.getCursorLocation(cursor));
    return place < 0 ? tree->token_count : token_from(tree, place);
}

static throng_status link_nodes(syntax_tree *tree)
{
    const syntax_node **declared = calloc((size_t)tree->token_count + 1, sizeof(syntax_node *));
    if (!declared)
        return fail_memory();
    EACH_WITHIN (node, tree->root) {
        ((syntax_node *)node)->index = tree->node_count++;
        read_operation(tree, (syntax_node *)node);
        if (node->name && clang.isDeclaration(node->kind))
            declared[naming_token(tree, node->cursor)] = node;
    }
    declared[tree->token_count] = NULL;
    EACH_WITHIN (node, tree->root) {
        if (!node->name)
            continue;
        const CXCursor referenced = clang.getCursorReferenced(node->cursor);
        const CXCursor definition = clang.getCursorDefinition(referenced);
        ((syntax_node *)node)->declaration = declared[naming_token(
            tree,
            clang.Cursor_isNull(definition) ? clang.getCanonicalCursor(referenced) : definition)];
    }
    free(declared);
    return THRONG_OK;
}

static throng_status check_diagnostics(const syntax_tree *tree)
{
    throng_status status = THRONG_OK;
    for (unsigned i = 0; status == THRONG_OK && i < clang.getNumDiagnostics(tree->unit); i++) {
        CXDiagnostic diagnostic = clang.getDiagnostic(tree->unit, i);
        if (clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            const CXString words = clang.formatDiagnostic(diagnostic, 0);
            status = fail(THRONG_ERROR_COMPILE, "libclang reports an %s", clang.getCString(words));
            clang.disposeString(words);
        }
        clang.disposeDiagnostic(diagnostic);
    }
    return status;
}

throng_status parse_syntax(struct CXUnsavedFile *files, int count, const argument_list *arguments,
                           syntax_tree *tree)
{
    *tree = (syntax_tree){.text = files->Contents, .index = clang.createIndex(0, 0)};
    clang.toggleCrashRecovery(0); /* gives the program its own signal handlers back */
    const enum CXErrorCode error = clang.parseTranslationUnit2(
        tree->index, files->Filename, (const char *const *)arguments->items, arguments->count,
        files, (unsigned)count, 0, &tree->unit);
    if (error != CXError_Success)
        return fail(THRONG_ERROR_COMPILE, "libclang failed with code %d", error);
    tree->file = clang.getFile(tree->unit, files->Filename);
    TRY(check_diagnostics(tree));
    if (!(tree->root = malloc(sizeof *tree->root)))
        return fail_memory();
    *tree->root = (syntax_node){.kind = CXCursor_TranslationUnit,
                                .cursor = clang.getTranslationUnitCursor(tree->unit),
                                .end = (int)files->Length};
    builder top = {.tree = tree, .parent = tree->root};
    clang.visitChildren(tree->root->cursor, add_node, &top);
    TRY(top.status);
    TRY(read_tokens(tree));
    return link_nodes(tree);
}

static void free_nodes(syntax_node *node)
{
    for (syntax_node *next = NULL; node; node = next) {
        next = node->next;
        free_nodes(node->first);
        free(node->name);
        free(node);
    }
}

void free_syntax(syntax_tree *tree)
{
    free_nodes(tree->root);
    free(tree->tokens);
    if (tree->unit)
        clang.disposeTranslationUnit(tree->unit);
    if (tree->index)
        clang.disposeIndex(tree->index);
    *tree = (syntax_tree){0};
}

/* ---- Nodes ---- */

const syntax_node *next_within(const syntax_node *inner, const syntax_node *outer)
{
    if (inner->first)
        return inner->first;
    while (inner != outer && !inner->next)
        inner = inner->parent;
    return inner == outer ? NULL : inner->next;
}

const syntax_node *child_at(const syntax_node *node, int place)
{
    const syntax_node *child = node->first;
    while (child && place-- > 0)
        child = child->next;
    return child;
}

const syntax_node *last_child(const syntax_node *node)
{
    const syntax_node *child = node->first;
    while (child && child->next)
        child = child->next;
    return child;
}

bool is_within(const syntax_node *inner, const syntax_node *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

const syntax_node *bare(const syntax_node *expression)
{
    while (
        expression->first && !expression->first->next &&
        (expression->kind == CXCursor_ParenExpr || (expression->kind == CXCursor_UnexposedExpr &&
                                                    expression->first->start == expression->start &&
                                                    expression->first->end == expression->end)))
        expression = expression->first;
    return expression;
}

bool is_operation(const syntax_node *node, const char *operation)
{
    return strcmp(node->operation, operation) == 0;
}

bool is_tag(const syntax_node *node)
{
    return node->kind == CXCursor_StructDecl || node->kind == CXCursor_UnionDecl ||
           node->kind == CXCursor_EnumDecl;
}

bool is_loop_statement(const syntax_node *node)
{
    return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt ||
           node->kind == CXCursor_DoStmt;
}

bool has_static_storage(const syntax_node *declaration)
{
    return declaration->kind == CXCursor_VarDecl &&
           clang.Cursor_hasVarDeclGlobalStorage(declaration->cursor) == 1;
}

const syntax_node *assigned_by(const syntax_node *node)
{
    return node->kind == CXCursor_CompoundAssignOperator || is_operation(node, "=") ||
                   is_operation(node, "++") || is_operation(node, "--")
               ? bare(node->first)
               : NULL;
}

bool refers_to(const syntax_node *node, const syntax_node *declaration)
{
    return node->kind == CXCursor_DeclRefExpr && node->declaration == declaration;
}

const syntax_node *initialiser_of(const syntax_node *variable)
{
    const bool has_one = variable->kind == CXCursor_VarDecl &&
                         !clang.Cursor_isNull(clang.Cursor_getVarDeclInitializer(variable->cursor));
    return has_one ? last_child(variable) : NULL;
}

bool evaluate_integer(const syntax_node *expression, long long *value)
{
    CXEvalResult result = clang.Cursor_Evaluate(expression->cursor);
    const bool is_integer = result && clang.EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang.EvalResult_getAsLongLong(result);
    if (result)
        clang.EvalResult_dispose(result);
    return is_integer;
}

const syntax_node *body_of(const syntax_node *function)
{
    const syntax_node *last =
        function && function->kind == CXCursor_FunctionDecl ? last_child(function) : NULL;
    return last && last->kind == CXCursor_CompoundStmt ? last : NULL;
}

bool is_function_name(const syntax_node *expression)
{
    const syntax_node *name = bare(expression);
    return name->kind == CXCursor_DeclRefExpr &&
           clang.getCursorKind(clang.getCursorReferenced(name->cursor)) == CXCursor_FunctionDecl;
}

const syntax_node *find_function(const syntax_tree *tree, const char *name)
{
    EACH_CHILD (node, tree->root)
        if (body_of(node) && strcmp(node->name, name) == 0)
            return node;
    return NULL;
}

bool is_function_type(CXType type)
{
    return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

CXType target_of(CXType address)
{
    return clang.getCanonicalType(address.kind == CXType_Pointer
                                      ? clang.getPointeeType(address)
                                      : clang.getArrayElementType(address));
}

bool is_integer_type(CXType type)
{
    return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
}

bool is_floating_type(CXType type)
{
    return type.kind >= CXType_Float && type.kind <= CXType_LongDouble;
}

bool is_array_type(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

bool is_address_type(CXType type)
{
    return type.kind == CXType_Pointer || is_array_type(type);
}

/* ---- Tokens and lines ---- */

int token_from(const syntax_tree *tree, int place)
{
    int low = 0;
    for (int high = tree->token_count; low < high;) {
        const int middle = (low + high) / 2;
        if (tree->tokens[middle].start < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

token_range tokens_of(const syntax_tree *tree, const syntax_node *node)
{
    return (token_range){token_from(tree, node->start), token_from(tree, node->end) - 1};
}

static int step_from(const syntax_tree *tree, int token, int step)
{
    do
        token += step;
    while (token >= 0 && token < tree->token_count && tree->tokens[token].is_directive);
    return token;
}

int token_after(const syntax_tree *tree, int token)
{
    return step_from(tree, token, 1);
}

int token_before(const syntax_tree *tree, int token)
{
    return step_from(tree, token, -1);
}

int name_token(const syntax_tree *tree, CXCursor cursor)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang.getFileLocation(clang.getCursorLocation(cursor), &file, NULL, NULL, &offset);
    return file == tree->file ? token_from(tree, (int)offset) : -1;
}

static bool token_has(const syntax_tree *tree, int token, const char *text, int length)
{
    return token >= 0 && token < tree->token_count &&
           tree->tokens[token].end - tree->tokens[token].start == length &&
           memcmp(tree->text + tree->tokens[token].start, text, (size_t)length) == 0;
}

bool token_is(const syntax_tree *tree, int token, const char *word)
{
    return token_has(tree, token, word, (int)strlen(word));
}

bool token_among(const syntax_tree *tree, int token, const char *const *list)
{
    for (; *list; list++)
        if (token_is(tree, token, *list))
            return true;
    return false;
}

bool is_tag_keyword(const syntax_tree *tree, int token)
{
    return token_is(tree, token, "struct") || token_is(tree, token, "union") ||
           token_is(tree, token, "enum");
}

bool same_tokens(const syntax_tree *tree, const syntax_node *a, const syntax_node *b)
{
    int in_a = a->start;
    int in_b = b->start;
    while (in_a < a->end && in_b < b->end) {
        const syntax_token own = tree->tokens[code_token_from(tree, in_a)];
        const int other = code_token_from(tree, in_b);
        if (!token_has(tree, other, tree->text + own.start, own.end - own.start))
            return false;
        in_a = own.end;
        in_b = tree->tokens[other].end;
    }
    return in_a >= a->end && in_b >= b->end;
}

source_line line_at(const syntax_tree *tree, int place)
{
    CXString file;
    unsigned number = 0;
    clang.getPresumedLocation(clang.getLocationForOffset(tree->unit, tree->file, (unsigned)place),
                              &file, &number, NULL);
    source_line line = {.number = (int)number};
    snprintf(line.file, sizeof line.file, "%s", clang.getCString(file));
    clang.disposeString(file);
    return line;
}

/* ---- Printing ---- */

void print_node(syntax_printer *printer, const syntax_node *node)
{
    if (!printer->rewrite(printer, node))
        print_part(printer, node, node->start, node->end);
}

/* Declarations that share a type overlap, so a child may have been printed with another. */
void print_part(syntax_printer *printer, const syntax_node *node, int start, int end)
{
    const char *text = printer->tree->text;
    EACH_CHILD (child, node) {
        if (child->end <= start || child->end > end)
            continue;
        if (child->start >= start) {
            fwrite(text + start, 1, (size_t)(child->start - start), printer->out);
            print_node(printer, child);
        } else {
            print_part(printer, child, start, child->end);
        }
        start = child->end;
    }
    fwrite(text + start, 1, (size_t)(end - start), printer->out);
}

void print_line_marker(const syntax_printer *printer, int place)
{
    const source_line line = line_at(printer->tree, place);
    fputc('\n', printer->out);
    write_line_marker(printer->out, line.number, line.file);
}
