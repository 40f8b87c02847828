#include "code.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../builtins.h"
#include "../compile/recall.h"
#include "../compile/toolchain.h"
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

typedef struct descriptor_path {
    char text[32];
} descriptor_path;

static descriptor_path path_of(int descriptor)
{
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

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

/* From memory, so that neither the cache nor the temporary folder has to allow execution. The
 * loader knows libraries by path, so the descriptor stays open for as long as the code is in use.
 */
static throng_status load_binary(const throng_binary *binary, int binding, loaded_code *code,
                                 const void **unit)
{
    weaken_unique_symbols(binary->bytes, binary->size);
    const int descriptor = memfd_create("throng-code", MFD_CLOEXEC);
    const bool written =
        descriptor >= 0 && write(descriptor, binary->bytes, binary->size) == (ssize_t)binary->size;
    void *library =
        written ? dlopen(path_of(descriptor).text, RTLD_NOW | RTLD_LOCAL | binding) : NULL;
    *unit = library ? dlsym(library, "throng_unit") : NULL;
    if (library)
        *code = (loaded_code){library, descriptor};
    if (*unit)
        return THRONG_OK;
    throng_set_error(THRONG_ERROR_UNAVAILABLE, "cannot load compiled code: %s",
                     written ? dlerror() : strerror(errno));
    if (!library && descriptor >= 0)
        close(descriptor);
    return THRONG_ERROR_UNAVAILABLE;
}

void unload_code(loaded_code *code)
{
    if (!code->library)
        return;
    dlclose(code->library);
    /* Should the library stay loaded, a new one must never get its path. */
    if (!dlopen(path_of(code->descriptor).text, RTLD_NOW | RTLD_NOLOAD))
        close(code->descriptor);
    code->library = NULL;
}

/* `build` has the flags that go beyond the usual ones, or NULL. */
static throng_status load_build(c_build build, throng_simd simd, loaded_code *code,
                                const void **unit, char **warnings)
{
    char *flags = throng_format(STRICT_FLAGS " -DTHRONG_GLIBC_MINOR=%d %s %s", __GLIBC_MINOR__,
                                simd_flags(simd), build.flags ? build.flags : "");
    build.flags = flags;
    compiled_c compiled = {0};
    throng_status status = build.text_count > 0 && build.texts[0] && flags
                               ? compile_c(&build, &compiled)
                               : fail_memory();
    if (status == THRONG_OK)
        status = load_binary(&compiled.object, binding_for(build.project), code, unit);
    *warnings = compiled.warnings;
    free(compiled.object.bytes);
    free(flags);
    return status;
}

throng_status load_text(const throng_source *source, throng_simd simd, loaded_code *code,
                        const void **unit, char **warnings)
{
    const c_build build = {source->name, (char *const *)&source->text, 1, NULL, NULL};
    return load_build(build, simd, code, unit, warnings);
}

static throng_status compile_method(const throng_job *job, throng_simd simd, loaded_code *code,
                                    const void **unit)
{
    char *text = method_unit_text(job);
    char *warnings = NULL;
    const throng_status status =
        load_text(&(throng_source){job->method->kernel.name, text}, simd, code, unit, &warnings);
    free(warnings);
    free(text);
    return status;
}

/* Without `prepared`, the source is compiled as written. */
static throng_status compile_objective(const throng_job *job, const throng_objective *objective,
                                       const throng_prepared_source *prepared, throng_simd simd,
                                       loaded_code *code, const void **unit)
{
    argument_list texts =
        objective_unit_texts(job, objective, prepared && prepared->is_rewritten ? prepared : NULL);
    const c_build build = {objective->source.name, texts.items,
                           texts.lacks_memory ? 0 : texts.count, prepared ? prepared->flags : NULL,
                           objective->project};
    char *warnings = NULL;
    const throng_status status = load_build(build, simd, code, unit, &warnings);
    if (warnings)
        job->warn(job, warnings);
    free(warnings);
    free_arguments(&texts);
    return status;
}

static const void *built_in_unit(const throng_source *source, bool f32, throng_simd simd)
{
    for (const builtin_kernel *kernel = builtin_kernels; kernel->text; kernel++)
        if (strcmp(kernel->text, source->text) == 0)
            return kernel->units[f32][simd];
    return NULL;
}

throng_status load_method(const throng_job *job, loaded_code *code, const throng_method_unit **unit)
{
    throng_simd simd = THRONG_SIMD_AUTO;
    TRY(choose_simd(job->simd, &simd));
    const void *found =
        job->method->ask ? host_method_unit : built_in_unit(&job->method->kernel, job->f32, simd);
    if (!found)
        TRY(compile_method(job, simd, code, &found));
    *unit = found;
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

    const void *compiled = NULL;
    throng_status status = compile_objective(job, objective, job->source, simd, code, &compiled);
    if (status == THRONG_ERROR_COMPILE && job->source && job->source->is_rewritten) {
        /* As written, errors cite the user's own lines and columns. */
        char *warning =
            throng_format("no loop is shared, since in that form %s", throng_last_error());
        status = compile_objective(job, objective, NULL, simd, code, &compiled);
        if (status == THRONG_OK && warning)
            job->warn(job, warning);
        free(warning);
    }
    *entry = compiled;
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
    const void *compiled = NULL;
    const throng_status status =
        text ? compile_objective(job, &violation, NULL, simd, code, &compiled) : fail_memory();
    free(text);
    *entry = compiled;
    return status;
}
