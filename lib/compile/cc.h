/* Shared objects from C text, by way of the system's compiler and the code cache. */
#ifndef THRONG_LIB_COMPILE_CC_H
#define THRONG_LIB_COMPILE_CC_H

#include <throng/backend.h>

/* `flags` are separated by single spaces. `name` is what a failure is said to be in. */
throng_status compile_c(const char *name, const char *text, const char *flags,
                        throng_binary *binary);

#endif
