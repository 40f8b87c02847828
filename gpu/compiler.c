#include "compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nvrtc_unit.h"
#include "program_text.h"

typedef struct compilation {
    const throng_job *job;
    const gpu_layout *layout;
    nvrtc_unit unit;
} compilation;

static bool logs(const compilation *work, const char *text)
{
    return work->unit.log && strstr(work->unit.log, text);
}

static bool wants_a_constant(const compilation *work)
{
    return work->layout->kind != PROGRAM_SPLIT &&
           logs(work, "expression must have a constant value") &&
           strcmp(work->job->objective->entry, "objective") == 0;
}

static throng_status report(const compilation *work, nvrtcResult result)
{
    const char *method = work->job->method->kernel.name;
    const char *objective = work->job->objective->source.name;
    const bool method_at_fault =
        work->layout->kind == PROGRAM_SPLIT || (logs(work, method) && !logs(work, objective));
    return fail_to_compile(
        &work->unit, result, method_at_fault ? method : objective,
        wants_a_constant(work)
            ? "\nOn the GPU an array's length may depend on the dimension only within "
              "`objective` itself. Elsewhere use a fixed length, or data->scratch."
            : "");
}

static throng_status compile_afresh(compilation *work, const char *text, throng_binary *cubin)
{
    nvrtcResult result = compile_text(&work->unit, text, cubin);
    if (result == NVRTC_ERROR_COMPILATION && wants_a_constant(work)) {
        char *with_constant = program_text(work->job, work->layout, true);
        result = compile_text(&work->unit, with_constant, cubin);
        free(with_constant);
    }
    return result == NVRTC_SUCCESS ? THRONG_OK : report(work, result);
}

throng_status compile_program(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                              throng_binary *cubin)
{
    compilation work = {
        job, layout, {.host = job->host, .toolchain = job->toolchain, .card = card}};
    *cubin = (throng_binary){0};
    char *text = program_text(job, layout, false);
    char *key = cache_key(&work.unit, text);
    throng_status status = key ? THRONG_OK : fail_memory(job->host);
    if (key && !job->toolchain->cache_load(key, cubin)) {
        status = compile_afresh(&work, text, cubin);
        if (status == THRONG_OK)
            job->toolchain->cache_store(key, cubin);
    }
    free(work.unit.log);
    free(key);
    free(text);
    return status;
}

static char *include_each(const throng_source *files)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    for (; files->name; files++)
        fprintf(out, "#include \"%s\"\n", files->name);
    if (fclose(out) == 0)
        return text;
    free(text);
    return NULL;
}

throng_status compile_tasks(const throng_workshop *shop, const gpu_card *card, throng_binary *cubin)
{
    nvrtc_unit unit = {shop->host, shop->toolchain, card, shop->task_files, NULL};
    *cubin = (throng_binary){0};
    char *text = include_each(shop->task_files);
    char *key = cache_key(&unit, text);
    nvrtcResult result = key ? NVRTC_SUCCESS : NVRTC_ERROR_OUT_OF_MEMORY;
    if (key && !shop->toolchain->cache_load(key, cubin) &&
        (result = compile_text(&unit, text, cubin)) == NVRTC_SUCCESS)
        shop->toolchain->cache_store(key, cubin);
    const throng_status status =
        result == NVRTC_SUCCESS ? THRONG_OK : fail_to_compile(&unit, result, "a task", "");
    free(unit.log);
    free(key);
    free(text);
    return status;
}
