#include "copies.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <throng/support/error.h>
#include <throng/support/memory.h>
#include <throng/support/text.h>

#include "elf_image.h"

/* ---- State that cannot be copied ---- */

/* Each keeps one state for the whole process. */
static const char *const stateful_functions[] = {
    "rand",           "random",         "drand48",         "lrand48", "mrand48",
    "strtok",         "_gfortran_rand", "_gfortran_irand", "stdin",   "scanf",
    "__isoc99_scanf", "__isoc23_scanf", "getchar",         NULL};

/* The languages' own libraries, which are safe for threads but for those. */
static bool is_runtime(const char *library)
{
    static const char *const names[] = {
        "ld-linux",      "libc.so",      "libm.so",     "libmvec.so",     "libdl.so",
        "libpthread.so", "librt.so",     "libgcc_s.so", "libgomp.so",     "libomp.so",
        "libatomic.so",  "libstdc++.so", "libc++",      "libgfortran.so", "libquadmath.so"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (throng_has_prefix(library, names[i]))
            return true;
    return false;
}

static bool map_loaded_library(const char *name, elf_image *image)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    const struct link_map *map = NULL;
    const int descriptor = library && dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0
                               ? open(map->l_name, O_RDONLY | O_CLOEXEC)
                               : -1;
    const bool is_mapped = descriptor >= 0 && map_image(descriptor, image);
    if (descriptor >= 0)
        close(descriptor);
    if (library)
        dlclose(library);
    return is_mapped;
}

/* The first library that an image needs and that may keep state; or NULL. What cannot be read, or
 * lies too deep to follow, may. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as `depth` */
static const char *find_stateful_library(const elf_image *image, int depth)
{
    const char *name = NULL;
    for (int i = 0; (name = needed_library(image, i)); i++) {
        if (is_runtime(name))
            continue;
        elf_image needed = {0};
        const bool has_state =
            depth == 0 || !map_loaded_library(name, &needed) || static_state_bytes(&needed) > 0 ||
            find_import(&needed, stateful_functions) || find_stateful_library(&needed, depth - 1);
        unmap_image(&needed);
        if (has_state)
            break;
    }
    return name;
}

static void look_for_shared_state(const elf_image *image, code_copies *copies)
{
    enum { DEEPEST = 4 };
    const char *function = find_import(image, stateful_functions);
    const char *library = function ? NULL : find_stateful_library(image, DEEPEST);
    copies->takes_turns = function || library;
    if (!copies->takes_turns || copies->threads == 1)
        return;
    copies->threads = 1;
    copies->note =
        function
            ? throng_format("one thread evaluates, since all threads would share the state of "
                            "%s; keep a state of your own to use them all",
                            function)
            : throng_format("one thread evaluates, since the shared library %s may have static "
                            "state; link its object files or archive to use them all",
                            library);
}

static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void take_turn(void)
{
    pthread_mutex_lock(&turn);
}

void end_turn(void)
{
    pthread_mutex_unlock(&turn);
}

/* ---- Copies ---- */

static void fit_into_memory(double bytes_each, code_copies *copies)
{
    const int wanted = copies->threads;
    while (copies->threads > 1 &&
           throng_check_memory(2 * bytes_each * copies->threads) != THRONG_OK)
        copies->threads /= 2;
    if (copies->threads < wanted)
        copies->note =
            throng_format("only %d of %d threads evaluate, since each needs its own %.3g "
                          "GB of static data",
                          copies->threads, wanted, bytes_each / 1e9);
}

static throng_status copy_image(const elf_image *image, code_copies *copies)
{
    const size_t state_bytes = static_state_bytes(image);
    look_for_shared_state(image, copies);
    copies->has_static_state = state_bytes > 0 || copies->takes_turns;
    if (state_bytes == 0 || copies->threads <= 1)
        return THRONG_OK;
    fit_into_memory((double)state_bytes + (double)image->size, copies);
    if (!(copies->others = calloc((size_t)copies->threads, sizeof *copies->others)))
        return fail_memory();
    for (loaded_code *copy = copies->others; copy < copies->others + copies->threads - 1; copy++) {
        TRY(load_bytes("throng-copy", image->bytes, image->size, 0, copy));
        close(copy->descriptor);
        copy->descriptor = -1;
    }
    return THRONG_OK;
}

throng_status make_copies(const loaded_code *code, const void *unit, int threads,
                          code_copies *copies)
{
    *copies = (code_copies){.threads = threads, .unit = unit};
    if (!code->library)
        return THRONG_OK;
    elf_image image;
    if (!map_image(code->descriptor, &image))
        return fail(THRONG_ERROR_UNAVAILABLE, "cannot read compiled code: %s", strerror(errno));
    const throng_status status = copy_image(&image, copies);
    unmap_image(&image);
    return status;
}

void release_copies(code_copies *copies)
{
    for (int i = copies->threads - 2; copies->others && i >= 0; i--)
        unload_code(&copies->others[i]);
    free(copies->others);
    free(copies->note);
    *copies = (code_copies){0};
}

const void *unit_for(const code_copies *copies, int thread)
{
    return copies->others && thread > 0 ? copies->others[thread - 1].unit : copies->unit;
}
