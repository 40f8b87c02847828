#include "code.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../builtins.h"
#include "../compile/cc.h"
#include "../compile/toolchain.h"
#include "../error.h"
#include "../text.h"
#include "simd.h"

THRONG_EMBED(method_unit_head, "lib/cpu/unit/method_unit.h");
THRONG_EMBED(method_unit_tail, "lib/cpu/unit/method_unit.inc");
THRONG_EMBED(objective_unit_head, "lib/cpu/unit/objective_unit.h");
THRONG_EMBED(objective_unit_tail, "lib/cpu/unit/objective_unit.inc");

/* The text around a source. A fault in the tail is the source's, so the tail's name is the hint. */
typedef struct wrapping {
    const char *head;
    throng_source tail;
} wrapping;

static const wrapping method_wrapping = {method_unit_head,
                                         {"<a method needs four phases>", method_unit_tail}};

/* Errors for mistakes that compilers only warn of, though the values would be wrong. A variable
 * that may be unset stays a warning, since the compiler sees some that are not. */
#define STRICT_FLAGS                                                                               \
    LANGUAGE_FLAGS                                                                                 \
        " -Werror=implicit-function-declaration -Werror=incompatible-pointer-types "               \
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

/* From memory, so that neither the cache nor the temporary folder has to allow execution. The
 * loader knows libraries by path, so the descriptor stays open for as long as the code is in use.
 */
static throng_status load_binary(const throng_binary *binary, loaded_code *code, const void **unit)
{
    const int descriptor = memfd_create("throng-code", MFD_CLOEXEC);
    const bool written =
        descriptor >= 0 && write(descriptor, binary->bytes, binary->size) == (ssize_t)binary->size;
    void *library = written ? dlopen(path_of(descriptor).text, RTLD_NOW | RTLD_LOCAL) : NULL;
    *unit = library ? dlsym(library, "throng_unit") : NULL;
    if (library)
        *code = (loaded_code){library, descriptor};
    if (*unit)
        return THRONG_OK;
    set_error(THRONG_ERROR_UNAVAILABLE, "cannot load compiled code: %s",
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

static throng_status load_with(const throng_source *source, const char *more_flags,
                               throng_simd simd, loaded_code *code, const void **unit,
                               char **warnings)
{
    char *flags = format_text(STRICT_FLAGS " -DTHRONG_GLIBC_MINOR=%d %s %s", __GLIBC_MINOR__,
                              simd_flags(simd), more_flags ? more_flags : "");
    compiled_c compiled = {0};
    throng_status status = source->text && flags
                               ? compile_c(source->name, source->text, flags, &compiled)
                               : fail_memory();
    if (status == THRONG_OK)
        status = load_binary(&compiled.object, code, unit);
    *warnings = compiled.warnings.bytes;
    free(compiled.object.bytes);
    free(flags);
    return status;
}

throng_status load_text(const throng_source *source, throng_simd simd, loaded_code *code,
                        const void **unit, char **warnings)
{
    return load_with(source, NULL, simd, code, unit, warnings);
}

/* Without an objective, it is the method's. `rewritten` is NULL for a source as written. */
static throng_status compile_unit(const throng_job *job, const throng_objective *objective,
                                  const throng_prepared_source *rewritten, throng_simd simd,
                                  loaded_code *code, const void **unit)
{
    const throng_source *source = objective ? &objective->source : &job->method->kernel;
    const wrapping *around =
        objective ? &(wrapping){objective_unit_head,
                                {toolchain.signature_hint(objective), objective_unit_tail}}
                  : &method_wrapping;
    char *definitions = toolchain.definitions(job->f32, objective);
    char *body = objective ? toolchain.cite_objective(objective, rewritten)
                           : toolchain.cite_method(job->method);
    char *tail = toolchain.cite(&around->tail);
    char *text =
        definitions && body && tail
            ? format_text("%s#define THRONG_UNIT "
                          "__attribute__((__visibility__(\"default\"))) throng_unit\n%s%s%s",
                          definitions, around->head, body, tail)
            : NULL;
    char *warnings = NULL;
    const throng_status status =
        load_with(&(throng_source){source->name, text}, rewritten ? rewritten->flags : NULL, simd,
                  code, unit, &warnings);
    if (objective && warnings)
        job->warn(job, warnings);
    free(warnings);
    free(text);
    free(tail);
    free(body);
    free(definitions);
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
    const void *found = built_in_unit(&job->method->kernel, job->f32, simd);
    if (!found)
        TRY(compile_unit(job, NULL, NULL, simd, code, &found));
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
    throng_status status = THRONG_ERROR_COMPILE;
    if (job->source && job->source->is_rewritten)
        status = compile_unit(job, objective, job->source, simd, code, &compiled);
    if (status == THRONG_ERROR_COMPILE) /* so that errors cite the user's own lines and columns */
        status = compile_unit(job, objective, NULL, simd, code, &compiled);
    *entry = compiled;
    return status;
}

throng_status load_formulas(const throng_job *job, loaded_code *code,
                            const throng_compiled_entry **entry)
{
    throng_simd simd = THRONG_SIMD_AUTO;
    TRY(choose_simd(job->simd, &simd));
    char *text = format_text("#include <throng/detail/terms.h>\n"
                             "double objective(const double *x, int n)\n{\n%s}\n",
                             job->formulas);
    const throng_objective violation = {
        .form = THRONG_FORM_SOURCE, .source = {"the constraints", text}, .entry = "objective"};
    const void *compiled = NULL;
    const throng_status status =
        text ? compile_unit(job, &violation, NULL, simd, code, &compiled) : fail_memory();
    free(text);
    *entry = compiled;
    return status;
}
