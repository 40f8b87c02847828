/* Shared objects from C text, by way of the system's compiler and the code cache. */
#ifndef THRONG_LIB_COMPILE_CC_H
#define THRONG_LIB_COMPILE_CC_H

#include <throng/backend.h>

typedef struct c_build {
    const char *name;   /* what a failure is said to be in */
    char *const *texts; /* each is compiled apart */
    int text_count;
    const char *flags;             /* separated by spaces */
    const throng_project *project; /* if it is a user's source; else NULL */
} c_build;

/* Both parts are to be freed. */
typedef struct compiled_c {
    throng_binary object;
    char *warnings; /* or NULL */
} compiled_c;

throng_status compile_c(const c_build *build, compiled_c *out);

#endif
