/* Shared objects from C text, by way of the system's compiler and the code cache. */
#ifndef THRONG_LIB_COMPILE_CC_H
#define THRONG_LIB_COMPILE_CC_H

#include "recall.h"

/* Both parts are to be freed. */
typedef struct compiled_c {
    throng_binary object;
    char *warnings; /* or NULL */
} compiled_c;

throng_status compile_c(const c_build *build, compiled_c *out);

#endif
