/* Finds a source's writes to its static variables in compiled code. That is all there is to go by
 * where the host has not parsed the source, and so has not given each evaluation its own copies. */
#ifndef THRONG_GPU_RACES_H
#define THRONG_GPU_RACES_H

#include <stdbool.h>

/* Without memory the answer is yes. */
bool writes_static_variable(const char *ptx);

#endif
