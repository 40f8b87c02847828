/* Shared objects from C text, by way of the system's compiler and the code cache. */
#ifndef THRONG_LIB_COMPILE_CC_H
#define THRONG_LIB_COMPILE_CC_H

#include <throng/backend.h>

/* Both parts are to be freed. */
typedef struct compiled_c {
    throng_binary object;
    throng_binary warnings; /* text with its terminator, or empty */
} compiled_c;

/* `flags` are separated by single spaces. `name` is what a failure is said to be in. */
throng_status compile_c(const char *name, const char *text, const char *flags, compiled_c *out);

#endif
