#include "code.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../builtins.h"
#include "../compile/recall.h"
#include "../compile/toolchain.h"
#include "../plugin.h"
#include "elf_image.h"
#include "host_method.h"
#include "simd.h"
#include "unit_text.h"

/* Errors for mistakes that compilers only warn of, though the values would be wrong. A variable
 * that may be unset stays a warning, since the compiler sees some that are not. */
#define STRICT_FLAGS                                                                               \
    LANGUAGE_FLAGS                                                                                 \
    " -Werror=implicit-function-declaration -Werror=incompatible-pointer-types "                   \
    "-Werror=int-conversion -Werror=return-type -Werror=absolute-value -Wuninitialized"

/* A user's shared library must reach its own functions before any of the same name in this process,
 * such as the C library's `step`, as it would in a program of its own. But that is unsafe where the
 * host stands in for parts of the runtime: with a malloc of its own, or with C++'s streams. */
static int binding_for(const throng_project *project)
{
    void *libc = is_linked_with_more(project) ? dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (!libc)
        return 0;
    const bool is_plain_c =
        dlsym(libc, "malloc") == dlsym(RTLD_DEFAULT, "malloc") && !dlsym(RTLD_DEFAULT, "_ZSt4cout");
    dlclose(libc);
    return is_plain_c ? RTLD_DEEPBIND : 0;
}

/* The loader knows a library by its path. One that was never used lets the descriptor be closed at
 * once, where a thousand open ones would pass the usual limit. So a serial number's bits are spelt
 * into it, as steps that go nowhere. */
static void spell_new_path(int descriptor, char *path, size_t size)
{
    static _Atomic uint64_t paths_spelt;
    char *end = stpcpy(path, "/proc/self/fd/");
    for (uint64_t bits = atomic_fetch_add(&paths_spelt, 1) + 1; bits > 0; bits >>= 1)
        end = stpcpy(end, bits & 1 ? "./" : ".//");
    snprintf(end, size - (size_t)(end - path), "%d", descriptor);
}

/* From memory, so that neither the cache nor the temporary folder has to allow execution. */
throng_status load_bytes(const char *name, const char *bytes, size_t size, int binding,
                         loaded_code *code)
{
    const int descriptor = memfd_create(name, MFD_CLOEXEC);
    const bool is_written = descriptor >= 0 && write(descriptor, bytes, size) == (ssize_t)size;
    char path[256];
    spell_new_path(descriptor, path, sizeof path);
    void *library = is_written ? dlopen(path, RTLD_NOW | RTLD_LOCAL | binding) : NULL;
    *code = (loaded_code){library, descriptor, library ? dlsym(library, "throng_unit") : NULL};
    if (code->unit)
        return THRONG_OK;
    throng_set_error(THRONG_ERROR_UNAVAILABLE, "cannot load compiled code: %s",
                     is_written ? dlerror() : strerror(errno));
    if (!library && descriptor >= 0)
        close(descriptor);
    return THRONG_ERROR_UNAVAILABLE;
}

void unload_code(loaded_code *code)
{
    if (!code->library)
        return;
    dlclose(code->library);
    if (code->descriptor >= 0)
        close(code->descriptor);
    *code = (loaded_code){0};
}

/* `build` has the flags that go beyond the usual ones, or NULL. */
static throng_status load_build(c_build build, throng_simd simd, loaded_code *code, char **warnings)
{
    char *flags = throng_format(STRICT_FLAGS " -DTHRONG_GLIBC_MINOR=%d %s %s", __GLIBC_MINOR__,
                                simd_flags(simd), build.flags ? build.flags : "");
    build.flags = flags;
    throng_binary object = {0};
    *warnings = NULL;
    throng_status status = build.text_count > 0 && build.texts[0] && flags
                               ? compile_c(&build, &object, warnings)
                               : fail_memory();
    if (status == THRONG_OK) {
        weaken_unique_symbols(object.bytes, object.size);
        status =
            load_bytes("throng-code", object.bytes, object.size, binding_for(build.project), code);
    }
    free(object.bytes);
    free(flags);
    return status;
}

throng_status load_text(const throng_source *source, throng_simd simd, loaded_code *code,
                        char **warnings)
{
    const c_build build = {source->name, (char *const *)&source->text, 1, NULL, NULL};
    return load_build(build, simd, code, warnings);
}

static throng_status compile_method(const throng_job *job, throng_simd simd, loaded_code *code)
{
    char *text = method_unit_text(job);
    char *warnings = NULL;
    const throng_status status =
        load_text(&(throng_source){job->method->kernel.name, text}, simd, code, &warnings);
    free(warnings);
    free(text);
    return status;
}

/* Without `prepared`, the source is compiled as written. */
static throng_status compile_objective(const throng_job *job, const throng_objective *objective,
                                       const throng_prepared_source *prepared, throng_simd simd,
                                       loaded_code *code)
{
    argument_list texts =
        objective_unit_texts(job, objective, prepared && prepared->is_rewritten ? prepared : NULL);
    const c_build build = {objective->source.name, texts.items,
                           texts.lacks_memory ? 0 : texts.count, prepared ? prepared->flags : NULL,
                           objective->project};
    char *warnings = NULL;
    const throng_status status = load_build(build, simd, code, &warnings);
    if (warnings)
        job->warn(job, warnings);
    free(warnings);
    free_arguments(&texts);
    return status;
}

static const void *built_in_unit(const throng_source *source, bool f32, throng_simd simd)
{
    const builtin_kernel *kernel = find_builtin_kernel(source);
    return kernel ? kernel->units[f32][simd] : NULL;
}

throng_status load_method(const throng_job *job, loaded_code *code, const throng_method_unit **unit)
{
    throng_simd simd = THRONG_SIMD_AUTO;
    TRY(choose_simd(job->simd, &simd));
    const void *found = is_host_method(job->method)
                            ? host_method_unit
                            : built_in_unit(&job->method->kernel, job->f32, simd);
    if (!found)
        TRY(compile_method(job, simd, code));
    *unit = found ? found : code->unit;
    for (int i = 0; i < job->stage_count; i++)
        if ((job->stages[i].kind == THRONG_STAGE_WORK ||
             job->stages[i].kind == THRONG_STAGE_GROUP) &&
            !(*unit)->work)
            return fail(THRONG_ERROR_COMPILE,
                        "%s must define THRONG_METHOD_HAS_WORK and throng_work",
                        job->method->kernel.name);
    return THRONG_OK;
}

throng_status load_objective(const throng_job *job, loaded_code *code,
                             const throng_compiled_entry **entry)
{
    throng_simd simd = THRONG_SIMD_AUTO;
    TRY(choose_simd(job->simd, &simd));
    const throng_objective *objective = job->objective;
    const bool users_own = strcmp(objective->entry, "objective") == 0;
    *entry = users_own ? NULL : built_in_unit(&objective->source, job->f32, simd);
    for (; *entry && (*entry)->name; ++*entry)
        if (strcmp((*entry)->name, objective->entry) == 0)
            return THRONG_OK;

    throng_status status = compile_objective(job, objective, job->source, simd, code);
    if (status == THRONG_ERROR_COMPILE && job->source && job->source->is_rewritten) {
        /* As written, errors cite the user's own lines and columns. */
        char *warning =
            throng_format("no loop is shared, since in that form %s", throng_last_error());
        status = compile_objective(job, objective, NULL, simd, code);
        if (status == THRONG_OK && warning)
            job->warn(job, warning);
        free(warning);
    }
    *entry = code->unit;
    return status;
}

throng_status load_formulas(const throng_job *job, loaded_code *code,
                            const throng_compiled_entry **entry)
{
    throng_simd simd = THRONG_SIMD_AUTO;
    TRY(choose_simd(job->simd, &simd));
    char *text = throng_format("#include <throng/detail/constraints.h>\n"
                               "double objective(const double *x, int n)\n{\n%s}\n",
                               job->formulas);
    const throng_objective violation = {
        .form = THRONG_FORM_SOURCE, .source = {"the constraints", text}, .entry = "objective"};
    const throng_status status =
        text ? compile_objective(job, &violation, NULL, simd, code) : fail_memory();
    free(text);
    *entry = code->unit;
    return status;
}
