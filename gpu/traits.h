/* What an objective's source says of itself, as far as a layout must know before compiling it. */
#ifndef THRONG_GPU_TRAITS_H
#define THRONG_GPU_TRAITS_H

#include <throng/backend.h>

typedef struct source_traits {
    bool long_form;    /* it takes the working precision, not always doubles */
    bool type_generic; /* its maths functions follow their arguments' type */
    bool shares_loops;
    bool allocates;
} source_traits;

/* All false unless the objective is source. */
source_traits traits_of(const throng_job *job);

#endif
