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

typedef struct shared_source {
    char *text; /* NULL if nothing is shared */
    char *report;
    bool is_studied; /* so each loop that gains from SIMD is in `text` */
    throng_sharing sharing;
} shared_source;

/* `tree` is of the objective's flat text. `obstacle`, unless NULL, is why it must stay as it is.
 * The caller frees the strings, whatever the outcome. */
throng_status share_loops(const syntax_tree *tree, const throng_objective *objective, int dim,
                          bool on_gpu, const char *obstacle, shared_source *shared);

#endif
