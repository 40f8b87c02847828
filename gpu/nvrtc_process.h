/* throng-nvrtc makes one call of NVRTC for the CUDA back end. It is a process so that it can be
 * killed: whoever left a thread behind would have to wait for it, at the latest on exit.
 *
 * Its arguments are NVRTC's flags, with the architecture first. Its input is the text to compile
 * and then the headers, each as a name, a line end, the content and a NUL. */
#ifndef THRONG_GPU_NVRTC_PROCESS_H
#define THRONG_GPU_NVRTC_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

/* Its output is this, and then the code, or after a failure the log. */
typedef struct answer_head {
    int64_t result, size;
} answer_head;

/* tools/races.c. Without memory the answer is yes. */
bool writes_static_variable(const char *ptx);

#endif
