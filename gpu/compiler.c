#include "compiler.h"

#include <math.h>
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

static nvrtc_patience patience_for(const throng_job *job, const gpu_layout *layout,
                                   const atomic_bool *is_abandoned)
{
    enum { SECONDS_FOR_A_METHOD = 30 }; /* which a fused program has beside its source's own */
    if (layout->kind == PROGRAM_SPLIT || !job->objective->project)
        return (nvrtc_patience){is_abandoned, job->toolchain, "the GPU's code", INFINITY, false};
    return (nvrtc_patience){is_abandoned, job->toolchain, job->objective->source.name,
                            layout->kind == PROGRAM_SCORE ? 0 : SECONDS_FOR_A_METHOD, false};
}

static throng_status compile_with(nvrtc_patience patience, const throng_job *job,
                                  const gpu_card *card, const gpu_layout *layout,
                                  throng_binary *cubin)
{
    compilation work = {
        job,
        layout,
        {.host = job->host, .toolchain = job->toolchain, .card = card, .patience = patience}};
    char *text = program_text(job, layout, false);
    nvrtcResult result = load_or_compile(&work.unit, text, text, cubin);
    if (result == NVRTC_ERROR_COMPILATION && wants_a_constant(&work)) {
        char *with_constant = program_text(job, layout, true);
        result = load_or_compile(&work.unit, text, with_constant, cubin);
        free(with_constant);
    }
    const throng_status status = result == NVRTC_SUCCESS ? THRONG_OK : report(&work, result);
    free(work.unit.log);
    free(text);
    return status;
}

throng_status compile_in_process(const throng_job *job, const gpu_card *card,
                                 const gpu_layout *layout, throng_binary *cubin)
{
    return compile_with((nvrtc_patience){0}, job, card, layout, cubin);
}

throng_status compile_program(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                              const atomic_bool *is_abandoned, throng_binary *cubin)
{
    return compile_with(patience_for(job, layout, is_abandoned), job, card, layout, cubin);
}

bool find_compiled(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                   throng_binary *cubin)
{
    const nvrtc_unit unit = {.host = job->host, .toolchain = job->toolchain, .card = card};
    char *text = program_text(job, layout, false);
    const bool is_found = load_cached(&unit, text, cubin);
    free(text);
    return is_found;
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

throng_status compile_tasks(const throng_queue *queue, const gpu_card *card, throng_binary *cubin)
{
    nvrtc_unit unit = {.host = queue->host,
                       .toolchain = queue->toolchain,
                       .card = card,
                       .more_headers = queue->task_files,
                       .patience = {NULL, queue->toolchain, "the GPU's code", INFINITY, false}};
    char *text = include_each(queue->task_files);
    const nvrtcResult result = load_or_compile(&unit, text, text, cubin);
    const char *subject = queue->subject ? queue->subject : "a task";
    const throng_status status =
        result == NVRTC_SUCCESS ? THRONG_OK : fail_to_compile(&unit, result, subject, "");
    free(unit.log);
    free(text);
    return status;
}
