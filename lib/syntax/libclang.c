#include "libclang.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include <throng/support/error.h>

libclang_table clang;

static pthread_once_t loading = PTHREAD_ONCE_INIT;
static char obstacle[512]; /* why loading failed, or "" */

/* Returns the name of a function that is missing, or NULL. */
static const char *find_functions(void *library)
{
#define FIND(name)                                                                                 \
    if (!(clang.name = (__typeof__(clang.name))dlsym(library, "clang_" #name)))                    \
        return "clang_" #name;
    LIBCLANG_FUNCTIONS(FIND)
    return NULL;
}

static void load_once(void)
{
    const char *chosen = secure_getenv("THRONG_LIBCLANG");
    const char *name = chosen && *chosen ? chosen : LIBCLANG_SONAME;
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    const char *missing = library ? find_functions(library) : NULL;
    if (!library)
        snprintf(obstacle, sizeof obstacle, "libclang is not installed (%s)", dlerror());
    else if (missing)
        snprintf(obstacle, sizeof obstacle, "%s is too old: it lacks %s", name, missing);
}

throng_status load_libclang(void)
{
    pthread_once(&loading, load_once);
    return obstacle[0]
               ? fail(THRONG_ERROR_UNAVAILABLE,
                      "%s; install libclang-dev, or name the library in THRONG_LIBCLANG", obstacle)
               : THRONG_OK;
}
