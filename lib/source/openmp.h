/* A pass for a source that manages OpenMP's threads itself, by their numbers or by locks. Its
 * pragmas no longer say that iterations are independent, so it becomes the program of one thread.
 */
#ifndef THRONG_LIB_SOURCE_OPENMP_H
#define THRONG_LIB_SOURCE_OPENMP_H

#include "../syntax/syntax.h"
#include "passes.h"

throng_status serialise_openmp(const source_target *target, const syntax_tree *tree,
                               throng_prepared_source *source);

/* Stands in for <omp.h>, since libclang cannot read gcc's. It has what the pass answers. */
#define PLAIN_OMP                                                                                  \
    "int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void),\n"        \
    "omp_get_num_procs(void), omp_in_parallel(void);\nvoid omp_set_num_threads(int);\n"

#endif
