/* What becomes of a user's flat text on its way to a back end. */
#ifndef THRONG_LIB_SOURCE_PASSES_H
#define THRONG_LIB_SOURCE_PASSES_H

#include <throng/backend.h>

/* All that a pass may depend on beside the text: the outcome is cached by these. Of the objective's
 * data, that is the names and the shapes, but not the values. */
typedef struct source_target {
    const throng_objective *objective;
    int dim;
    bool f32, on_gpu;
    bool is_fused; /* it must run within the method's kernel there, a thread for each point */
} source_target;

/* For a source in which no loop needs the vector sine: a sine and a cosine are then one call. */
#define SCALAR_WAVES "-DTHRONG_SCALAR_WAVES"

/* `source` comes with the flat text and its traits, and owns its strings. A pass that fails as
 * unavailable or with a compile error leaves the source to run as written, with that as a note. */
throng_status run_passes(const source_target *target, throng_prepared_source *source);

/* For a pass: takes over `text`, in place of the source's. NULL stands for a lack of memory. */
throng_status replace_text(throng_prepared_source *source, char *text);

#endif
