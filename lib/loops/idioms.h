/* The shapes in which people write counted loops and reductions. These go by syntax alone. */
#ifndef THRONG_LIB_LOOPS_IDIOMS_H
#define THRONG_LIB_LOOPS_IDIOMS_H

#include "study.h"

/* Any of them but the body may be NULL. */
typedef struct loop_parts {
    const syntax_node *init, *condition, *increment, *body;
} loop_parts;

loop_parts parts_of(const syntax_tree *tree, const syntax_node *loop);
/* Its counter is NULL unless it is a counted loop. */
loop_header header_of(const syntax_tree *tree, const syntax_node *loop);

/* Whether a statement is an update, and then which. */
bool is_update(const syntax_tree *tree, const syntax_node *statement, update *found);

/* The declaration of the variable that an expression is, or NULL. */
const syntax_node *variable_in(const syntax_node *expression);
bool mentions(const syntax_node *node, const syntax_node *variable);
bool assigns(const syntax_node *node, const syntax_node *variable);
/* Whether it assigns anything, or calls a function. */
bool may_have_effects(const syntax_node *expression);
/* The node around one, past parentheses and implicit conversions. */
const syntax_node *user_of(const syntax_node *expression);
/* Whether a node names a function, other than to call it. */
bool is_function_pointer(const syntax_node *node);
/* Whether two lvalues are written alike, of the same variables. */
bool same_lvalue(const syntax_tree *tree, const syntax_node *a, const syntax_node *b);
/* Whether an expression is a whole statement, so that its value goes unused. */
bool is_statement(const syntax_node *expression);
/* Whether the compiler takes it as a whole number, and then which. */
bool is_integer_constant(const syntax_node *expression, int64_t *number);

/* Such as "unsigned long"; NULL unless it is a real type that C has a plain name for. */
const char *arithmetic_name(CXType type);
/* Of at least the size of an int. Narrower ones wrap where the study would not see it. */
bool is_wide_number(CXType type);
/* A parameter that is declared as an array is none. */
bool is_array_variable(const syntax_node *declaration);
/* Whether it, or each of its elements, is const. */
bool is_read_only(CXType type);

#endif
