/* An objective's source as a back end is to compile it. */
#ifndef THRONG_LIB_SOURCE_PREPARE_H
#define THRONG_LIB_SOURCE_PREPARE_H

#include "preprocess.h"

/* All that a pass may depend on beside the text: the outcome is cached by these. Of the objective's
 * data, that is the names and the shapes, but not the values. */
typedef struct source_target {
    const throng_objective *objective;
    int dim;
    bool f32, on_gpu;
    bool is_fused; /* it must run within the method's kernel there, a thread for each point */
} source_target;

/* What has been made of one objective, which must not change meanwhile. Zeroed, it holds nothing.
 */
typedef struct source_memo {
    flat_source *flats[2]; /* by precision: one for each source, and an empty one */
    throng_prepared_source *prepared[2][3]; /* by precision; for the CPU, the GPU, or fused */
} source_memo;

/* One for each of a user's sources. They are the memo's. */
throng_status flatten_sources(source_memo *memo, const throng_objective *objective, bool f32,
                              const flat_source **flats);
/* Only a user's own source is preprocessed and parsed. The result is the memo's. */
throng_status prepare_source(source_memo *memo, const source_target *target,
                             const throng_prepared_source **source);
void clear_memo(source_memo *memo);

#endif
