/* What the files of the translation for CUDA share. A rule gets each node after its children, and
 * leaves alone those that are not its business. */
#ifndef THRONG_LIB_SOURCE_CUDA_RULES_H
#define THRONG_LIB_SOURCE_CUDA_RULES_H

#include <throng/support/text.h>

#include "edits.h"
#include "passes.h"

typedef struct translation {
    const source_target *target;
    const syntax_tree *tree;
    edited_text *text;

    bool *is_clashing_tag; /* by token */
    long long *offsets;    /* by a variable's index, of its copy in an evaluation's state; or -1 */
    long long state_bytes;
    bool has_recursion, uses_complex, allocates;

    const char *refusal; /* why the first thing that cannot be translated cannot; or NULL */
    int refused_place;
} translation;

/* cuda.c */
void refuse(translation *own, const syntax_node *node, const char *reason);
bool is_implicit_conversion(const syntax_node *node);
const syntax_node *enclosing_function(const syntax_node *node); /* or NULL */
/* The child that is an expression and begins at a token, or NULL. */
const syntax_node *expression_at(const syntax_tree *tree, const syntax_node *node, int token);

/* cuda_types.c. A type is spelled so that a name can follow it. */
const char *spelled(translation *own, CXType type);
const char *spelled_pointer(translation *own, CXType address);
const char *spelled_parameters(translation *own, CXType function, const char *prefix_of_names);
/* How many levels of arrays lie above the first element of a fixed size, and that element. */
int variable_rank(CXType type);
CXType fixed_element(CXType type);
bool has_variable_length(CXType type); /* also behind pointers */
const char *member_name(translation *own, CXCursor field);
void translate_type_words(translation *own);
void translate_tags(translation *own, const syntax_node *node);
void hoist_tag(translation *own, const syntax_node *tag, int ahead_of);

/* cuda_declarations.c */
void translate_declarations(translation *own, const syntax_node *node);

/* cuda_expressions.c */
bool is_library_function(const syntax_node *node);
void translate_expressions(translation *own, const syntax_node *node);

/* cuda_initialisers.c */
void translate_initialisers(translation *own, const syntax_node *node);

/* cuda_arrays.c */
void translate_variable_arrays(translation *own, const syntax_node *node);
/* Declarations of the sizes that go with a variable or parameter of such a type. */
const char *declare_spans(translation *own, const syntax_node *variable);
const char *declare_variable_array(translation *own, const syntax_node *variable);

/* cuda_statics.c */
void lay_out_statics(translation *own);
void translate_static_uses(translation *own, const syntax_node *node);
void translate_static_functions(translation *own, const syntax_node *node);
void add_entries_with_statics(translation *own);

/* recursion.c. Whether a node names one of the source's own functions, just before its arguments.
 */
bool is_called(const syntax_tree *tree, const syntax_node *node);
bool has_its_address_taken(const syntax_tree *tree, const syntax_node *function);
/* A pointer may be to any function whose address is taken. Without memory the answer is yes. */
bool has_recursion(const syntax_tree *tree);

/* writes.c. `object` is a variable's `declaration`, or a compound literal. In doubt, or without
 * memory, the answer is yes. */
bool may_be_written(const syntax_tree *tree, const syntax_node *object);

#endif
