/* Which of a source's functions may call which. */
#ifndef THRONG_LIB_SOURCE_RECURSION_H
#define THRONG_LIB_SOURCE_RECURSION_H

#include "../syntax/syntax.h"

/* Whether a node names one of the source's own functions, just before its arguments. */
bool is_called(const syntax_tree *tree, const syntax_node *node);
bool has_its_address_taken(const syntax_tree *tree, const syntax_node *function);

/* Whether any function may call itself. A pointer may be to any whose address is taken. Without
 * memory the answer is yes. */
bool has_recursion(const syntax_tree *tree);

#endif
