/* The generic program of the default method, as it was compiled with the library. */
#ifndef THRONG_GPU_PREBUILT_H
#define THRONG_GPU_PREBUILT_H

#include "layout.h"

/* The file that tools/prebuild.c writes is the program's text with its NUL, and then each cubin
 * behind one of these. The last has no size. */
typedef struct prebuilt_head {
    uint32_t architecture, size;
} prebuilt_head;

/* Whether that program is this method's, if perhaps for another precision or card. */
bool is_prebuilt(const throng_method *method);

/* Gives a copy of the code, if there is any for this layout's text that the card runs. */
bool find_prebuilt(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                   throng_binary *cubin);

#endif
