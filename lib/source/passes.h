/* What becomes of a user's flat text on its way to a back end. */
#ifndef THRONG_LIB_SOURCE_PASSES_H
#define THRONG_LIB_SOURCE_PASSES_H

#include "../syntax/syntax.h"
#include "prepare.h"

/* Stands in for <omp.h>, since libclang cannot read gcc's. It has what openmp.c answers. */
#define PLAIN_OMP                                                                                  \
    "int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void),\n"        \
    "omp_get_num_procs(void), omp_in_parallel(void);\nvoid omp_set_num_threads(int);\n"

/* parse_syntax, with the job's definitions and throng's headers. The functions of <tgmath.h> have
 * the types that <math.h> gives them. free_syntax undoes it, whatever the outcome. */
throng_status parse_source(const throng_objective *objective, bool f32, const char *text,
                           syntax_tree *tree);

/* Makes one text of `flats`, which has one for each of the objective's sources. */
throng_status merge_sources(const throng_objective *objective, bool f32, const flat_source *flats,
                            char **text);

/* `source` comes with the flat text and its traits, and owns its strings. A pass that fails as
 * unavailable or with a compile error leaves the source to run as written, with that as a note. */
throng_status run_passes(const source_target *target, throng_prepared_source *source);

/* `tree` is that of the text as the pass gets it. */
typedef throng_status source_pass(const source_target *target, const syntax_tree *tree,
                                  throng_prepared_source *source);
source_pass serialise_openmp, resolve_generic_selections, translate_for_cuda;

/* For a pass: takes over `text`, in place of the source's. NULL stands for a lack of memory. */
throng_status replace_text(throng_prepared_source *source, char *text);

#endif
