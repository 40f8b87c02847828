/* Whether a source may write to an object, by its name or through any pointer to it. */
#ifndef THRONG_LIB_SOURCE_WRITES_H
#define THRONG_LIB_SOURCE_WRITES_H

#include "../syntax/syntax.h"

/* `object` is a variable's `declaration`, or a compound literal. In doubt, or without memory, the
 * answer is yes. */
bool may_be_written(const syntax_tree *tree, const syntax_node *object);

/* Whether a node is the `declaration` of a variable that outlives a call and may be written. */
bool is_static_state(const syntax_tree *tree, const syntax_node *node);

#endif
