#include "compiler.h"

#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program_text.h"

enum { MAX_HEADERS = 96 };

static const char *const fixed_flags[] = {
    "--std=c++20", /* for designated initialisers */
    "--device-as-default-execution-space",
    "--fmad=false",               /* as on the CPU, and so that every schedule rounds alike */
    "--modify-stack-limit=false", /* or it would call setrlimit on the host's process */
    "--generate-line-info",       /* compute-sanitizer then names the objective's file and line */
    "--diag-suppress=177,550",    /* unused names: our own would bury the user's errors */
    "--diag-suppress=2361",       /* C narrows initialisers without being asked */
    "--diag-error=117,940",       /* a missing return value, as on the CPU */
    "--diag-error=549",           /* a variable that is certainly unset */
};
enum { FIXED_FLAG_COUNT = sizeof fixed_flags / sizeof *fixed_flags };

typedef struct compilation {
    const throng_job *job;
    const gpu_card *card;
    const gpu_layout *layout;
    char *log; /* of a failure */
} compilation;

static nvrtcResult create_program(const throng_job *job, const char *text, nvrtcProgram *program)
{
    const char *names[MAX_HEADERS];
    const char *texts[MAX_HEADERS];
    int count = 0;
    for (; program_headers[count].name; count++) {
        names[count] = program_headers[count].name;
        texts[count] = program_headers[count].text;
    }
    for (int i = 0; i < job->toolchain->header_count && count < MAX_HEADERS; i++, count++) {
        names[count] = job->toolchain->headers[i].name;
        texts[count] = job->toolchain->headers[i].text;
    }
    return nvrtcCreateProgram(program, text, "throng.cu", count, texts, names);
}

static char *log_of(nvrtcProgram program)
{
    size_t size = 0;
    char *log =
        nvrtcGetProgramLogSize(program, &size) == NVRTC_SUCCESS ? calloc(size + 1, 1) : NULL;
    if (!log)
        return NULL;
    nvrtcGetProgramLog(program, log);
    for (size = strlen(log); size > 0 && log[size - 1] == '\n'; size--)
        log[size - 1] = '\0';
    return log;
}

static nvrtcResult cubin_of(nvrtcProgram program, throng_binary *cubin)
{
    const nvrtcResult result = nvrtcGetCUBINSize(program, &cubin->size);
    if (result != NVRTC_SUCCESS)
        return result;
    cubin->bytes = malloc(cubin->size);
    return cubin->bytes ? nvrtcGetCUBIN(program, cubin->bytes) : NVRTC_ERROR_OUT_OF_MEMORY;
}

static nvrtcResult compile_text(compilation *work, bool constant_dim, throng_binary *cubin)
{
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=sm_%d",
             work->card->architecture);
    const char *flags[FIXED_FLAG_COUNT + 1] = {architecture};
    memcpy(flags + 1, fixed_flags, sizeof fixed_flags);

    char *text = program_text(work->job, work->layout, constant_dim);
    nvrtcProgram program = NULL;
    nvrtcResult result =
        text ? create_program(work->job, text, &program) : NVRTC_ERROR_OUT_OF_MEMORY;
    free(text);
    if (result != NVRTC_SUCCESS)
        return result;
    result = nvrtcCompileProgram(program, FIXED_FLAG_COUNT + 1, flags);
    if (result == NVRTC_SUCCESS) {
        result = cubin_of(program, cubin);
    } else {
        free(work->log);
        work->log = log_of(program);
    }
    nvrtcDestroyProgram(&program);
    return result;
}

static bool wants_a_constant(const compilation *work)
{
    return work->layout->kind != PROGRAM_SPLIT && work->log &&
           strstr(work->log, "expression must have a constant value") &&
           strcmp(work->job->objective->entry, "objective") == 0;
}

static throng_status report(const compilation *work, nvrtcResult result)
{
    const throng_job *job = work->job;
    const char *log = work->log && work->log[0] ? work->log : nvrtcGetErrorString(result);
    if (result == NVRTC_ERROR_OUT_OF_MEMORY)
        return fail_memory(job->host);
    if (result != NVRTC_ERROR_COMPILATION)
        return fail(job->host, THRONG_ERROR_UNAVAILABLE, "NVRTC cannot compile for %s: %s",
                    work->card->name, log);
    const bool method_at_fault =
        work->layout->kind == PROGRAM_SPLIT ||
        (strstr(log, job->method->kernel.name) && !strstr(log, job->objective->source.name));
    return fail(job->host, THRONG_ERROR_COMPILE, "%s does not compile for the GPU:\n%s%s",
                method_at_fault ? job->method->kernel.name : job->objective->source.name, log,
                wants_a_constant(work)
                    ? "\nOn the GPU an array's length may depend on the dimension only within "
                      "`objective` itself. Elsewhere use a fixed length, or data->scratch."
                    : "");
}

static throng_status compile_afresh(compilation *work, throng_binary *cubin)
{
    nvrtcResult result = compile_text(work, false, cubin);
    if (result == NVRTC_ERROR_COMPILATION && wants_a_constant(work))
        result = compile_text(work, true, cubin);
    return result == NVRTC_SUCCESS ? THRONG_OK : report(work, result);
}

/* Everything that shapes the code, but for the host's headers, which the cache adds. */
static char *cache_key(const compilation *work)
{
    char *text = program_text(work->job, work->layout, false);
    char *key = NULL;
    size_t size = 0;
    FILE *out = text ? open_memstream(&key, &size) : NULL;
    if (out) {
        int major = 0;
        int minor = 0;
        nvrtcVersion(&major, &minor);
        fprintf(out, "NVRTC %d.%d sm_%d\n", major, minor, work->card->architecture);
        for (int i = 0; i < FIXED_FLAG_COUNT; i++)
            fprintf(out, "%s\n", fixed_flags[i]);
        for (const throng_source *header = program_headers; header->name; header++)
            fprintf(out, "%s\n%s", header->name, header->text);
        fputs(text, out);
        if (fclose(out) != 0) {
            free(key);
            key = NULL;
        }
    }
    free(text);
    return key;
}

throng_status compile_program(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                              throng_binary *cubin)
{
    compilation work = {job, card, layout, NULL};
    *cubin = (throng_binary){0};
    char *key = cache_key(&work);
    if (!key)
        return fail_memory(job->host);
    throng_status status = THRONG_OK;
    if (!job->toolchain->cache_load(key, cubin)) {
        status = compile_afresh(&work, cubin);
        if (status == THRONG_OK)
            job->toolchain->cache_store(key, cubin);
    }
    free(work.log);
    free(key);
    return status;
}
