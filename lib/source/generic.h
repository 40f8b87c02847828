/* A pass that leaves of each _Generic only the expression that it selects. */
#ifndef THRONG_LIB_SOURCE_GENERIC_H
#define THRONG_LIB_SOURCE_GENERIC_H

#include "../syntax/syntax.h"
#include "passes.h"

throng_status resolve_generic_selections(const source_target *target, const syntax_tree *tree,
                                         throng_prepared_source *source);

#endif
