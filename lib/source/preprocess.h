/* A user's source as one flat text, by the system's preprocessor.
 *
 * The user's own files and <throng/ode.h> are in it with every macro expanded, between #line
 * markers. A #pragma has a line of its own. Each header of the system or of throng is left as its
 * #include line, with the user's macros defined around it. The functions of <tgmath.h>,
 * THRONG_FUNCTION and the THRONG_TEAM_ macros keep their names. After toolchain.definitions, the
 * text compiles to what the source does. */
#ifndef THRONG_LIB_SOURCE_PREPROCESS_H
#define THRONG_LIB_SOURCE_PREPROCESS_H

#include <throng/backend.h>

typedef struct flat_source {
    char *text;            /* to be freed */
    uint64_t digest;       /* of all that the preprocessor made, the system's headers included */
    uint64_t files_digest; /* of the user's files that it read, as they are written */
    bool long_form, type_generic; /* it includes <throng/objective.h>, <tgmath.h> */
} flat_source;

/* `source` is one of the objective's files. */
throng_status preprocess_source(const throng_objective *objective, const throng_source *source,
                                bool f32, flat_source *flat);

/* Stands in for <tgmath.h>, whose macros are each compiler's own. */
#define PLAIN_TGMATH "#include <math.h>\n#include <complex.h>\n"

#endif
