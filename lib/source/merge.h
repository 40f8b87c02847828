/* Several files as one text, for the GPU and for analysis across them. */
#ifndef THRONG_LIB_SOURCE_MERGE_H
#define THRONG_LIB_SOURCE_MERGE_H

#include "preprocess.h"

/* `flats` has one for each of the objective's sources. The caller frees the text. */
throng_status merge_sources(const throng_objective *objective, bool f32, const flat_source *flats,
                            char **text);

#endif
