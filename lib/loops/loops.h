/* Finds the loops of an objective whose iterations are independent, and shares them among SIMD
 * lanes and threads, or among the threads and blocks of a GPU.
 *
 *   study.h       follows the objective: what each loop reads and writes, and its work
 *   dependence.h  judges each loop
 *   *_plan.c      choose which to share, and how widely
 *   writer.h      writes that as C
 */
#ifndef THRONG_LIB_LOOPS_H
#define THRONG_LIB_LOOPS_H

#include <throng/backend.h>

#include "../syntax/syntax.h"

/* For a source in which no loop needs the vector sine: a sine and a cosine are then one call. */
#define SCALAR_WAVES "-DTHRONG_SCALAR_WAVES"

/* Gives `source` its report, its sharing and its flags, and new text if any loop is shared. `tree`
 * is of a copy of its text. `obstacle`, unless NULL, is why that must stay as it is. */
throng_status share_loops(const syntax_tree *tree, const throng_objective *objective, int dim,
                          bool on_gpu, const char *obstacle, throng_prepared_source *source);

#endif
