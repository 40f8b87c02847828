/* The syntax tree of an objective's flat text. */
#ifndef THRONG_LIB_SOURCE_PARSE_H
#define THRONG_LIB_SOURCE_PARSE_H

#include <throng/backend.h>

#include "../syntax/syntax.h"

/* parse_syntax, with the job's definitions and throng's headers. The functions of <tgmath.h> have
 * the types that <math.h> gives them. free_syntax undoes it, whatever the outcome. */
throng_status parse_source(const throng_objective *objective, bool f32, const char *text,
                           syntax_tree *tree);

#endif
