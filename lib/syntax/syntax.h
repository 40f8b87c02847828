/* The syntax tree of preprocessed C, from libclang, and printing it back with changes. Only the
 * text's own declarations are in it, not those of the system headers that it includes. */
#ifndef THRONG_LIB_SYNTAX_SYNTAX_H
#define THRONG_LIB_SYNTAX_SYNTAX_H

#include <stdbool.h>
#include <stdio.h>

#include "../compile/compiler.h"
#include "libclang.h"

typedef struct syntax_node syntax_node;
struct syntax_node {
    enum CXCursorKind kind;
    CXCursor cursor;
    CXType type;       /* canonical */
    int index;         /* from 0: a node's descendants follow it */
    int start, end;    /* in the text */
    char *name;        /* that it declares or refers to; else NULL */
    char operation[4]; /* of a unary, binary or compound operator, such as "+=" */
    /* What a name refers to, or a declaration repeats: its definition, or else its first
     * declaration. NULL if that is in a system header. */
    const syntax_node *declaration;
    syntax_node *parent, *first, *next; /* children are in the order of the text */
};

typedef struct syntax_token {
    int start, end;
    bool is_directive; /* part of a line such as #line or #pragma */
} syntax_token;

/* From the first to the last, inclusive. */
typedef struct token_range {
    int first, last;
} token_range;

typedef struct syntax_tree {
    const char *text; /* the caller's, which must outlive the tree */
    syntax_node *root;
    int node_count;
    syntax_token *tokens;
    int token_count;
    CXIndex index;
    CXTranslationUnit unit;
    CXFile file;
} syntax_tree;

/* The first of `files` is the text, and the others stand in for headers. libclang must have been
 * loaded. It fails with the first compile error. free_syntax undoes it, whatever the outcome. */
throng_status parse_syntax(struct CXUnsavedFile *files, int count, const argument_list *arguments,
                           syntax_tree *tree);
void free_syntax(syntax_tree *tree);

#define EACH_CHILD(child, node) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                   \
    for (const syntax_node *child = (node)->first; child; child = child->next)
/* The node itself comes first. */
#define EACH_WITHIN(inner, node) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                  \
    for (const syntax_node *inner = (node); inner; inner = next_within(inner, node))

const syntax_node *next_within(const syntax_node *inner, const syntax_node *outer);
const syntax_node *child_at(const syntax_node *node, int place); /* or NULL */
const syntax_node *last_child(const syntax_node *node);
bool is_within(const syntax_node *inner, const syntax_node *outer);

/* Without the parentheses and implicit conversions around it. */
const syntax_node *bare(const syntax_node *expression);
bool is_operation(const syntax_node *node, const char *operation);
bool is_tag(const syntax_node *node); /* a struct, union or enum */
bool is_loop_statement(const syntax_node *node);
bool has_static_storage(const syntax_node *declaration);
/* The lvalue that `=`, `+=`, `++` or the like changes; NULL for any other node. */
const syntax_node *assigned_by(const syntax_node *node);
/* Whether `node` is a name for the declaration, in an expression. */
bool refers_to(const syntax_node *node, const syntax_node *declaration);
/* Of a variable; NULL if it has none. */
const syntax_node *initialiser_of(const syntax_node *variable);
/* False unless libclang can fold the expression into an integer. */
bool evaluate_integer(const syntax_node *expression, long long *value);
/* Of a function's definition; NULL for any other node. */
const syntax_node *body_of(const syntax_node *function);
/* Whether an expression is a function's name, and not a pointer to one. */
bool is_function_name(const syntax_node *expression);
/* The function of that name with its body, or NULL. */
const syntax_node *find_function(const syntax_tree *tree, const char *name);

bool is_function_type(CXType type);
CXType target_of(CXType address);
bool is_integer_type(CXType type);
bool is_floating_type(CXType type); /* real, not complex */
bool is_array_type(CXType type);
/* A pointer or an array: libclang shows a parameter that is written as an array as one. */
bool is_address_type(CXType type);

/* The first token that begins at or after a place in the text; token_count if none does. */
int token_from(const syntax_tree *tree, int place);
token_range tokens_of(const syntax_tree *tree, const syntax_node *node);
/* These pass over directives. Past either end they give a number for which token_is is false. */
int token_after(const syntax_tree *tree, int token);
int token_before(const syntax_tree *tree, int token);
/* The token that names a declaration or a reference, even in a macro's argument; -1 in a header. */
int name_token(const syntax_tree *tree, CXCursor cursor);
bool token_is(const syntax_tree *tree, int token, const char *word);
bool token_among(const syntax_tree *tree, int token, const char *const *list); /* up to a NULL */
bool is_tag_keyword(const syntax_tree *tree, int token);
/* Whether two nodes are the same tokens. */
bool same_tokens(const syntax_tree *tree, const syntax_node *a, const syntax_node *b);

/* A place in the user's own files, by the text's line markers. */
typedef struct source_line {
    char file[256];
    int number;
} source_line;
source_line line_at(const syntax_tree *tree, int place);

/* Prints a tree's text, with some nodes in other words. */
typedef struct syntax_printer syntax_printer;
struct syntax_printer {
    const syntax_tree *tree;
    FILE *out;
    /* Prints a node in its own way and returns true, or leaves it as it is. */
    bool (*rewrite)(syntax_printer *printer, const syntax_node *node);
};
void print_node(syntax_printer *printer, const syntax_node *node);
/* The part of a node's own text from `start` up to `end`, with the children there rewritten. */
void print_part(syntax_printer *printer, const syntax_node *node, int start, int end);
/* A line marker by which what follows stands at that place again. */
void print_line_marker(const syntax_printer *printer, int place);

#endif
