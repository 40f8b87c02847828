#include "compiler.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nvrtc_unit.h"
#include "program_text.h"

/* Of throng's own code, whose time does not count against the limit on a user's source. */
static nvrtc_unit unit_for(const throng_host *host, const throng_toolchain *toolchain,
                           const gpu_card *card)
{
    return (nvrtc_unit){host, toolchain, card, .name = "the GPU's code", .free_seconds = INFINITY};
}

static bool logs(const nvrtc_unit *unit, const char *text)
{
    return unit->log && strstr(unit->log, text);
}

static bool wants_a_constant(const nvrtc_unit *unit, const throng_job *job, bool has_objective)
{
    return has_objective && logs(unit, "expression must have a constant value") &&
           strcmp(job->objective->entry, "objective") == 0;
}

static throng_status report(const nvrtc_unit *unit, const throng_job *job, bool has_objective,
                            nvrtcResult result)
{
    const char *method = job->method->kernel.name;
    const char *objective = job->objective->source.name;
    const bool method_at_fault =
        !has_objective || (!logs(unit, objective) &&
                           (logs(unit, method) || logs(unit, "referenced but not defined")));
    return fail_to_compile(
        unit, result, method_at_fault ? method : objective,
        wants_a_constant(unit, job, has_objective)
            ? "\nOn the GPU an array's length may depend on the dimension only within "
              "`objective` itself. Elsewhere use a fixed length, or data->scratch."
            : "");
}

throng_status compile_program(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                              const atomic_bool *is_abandoned, throng_binary *cubin)
{
    enum { SECONDS_FOR_A_METHOD = 30 }; /* which a fused program has beside its source's own */
    const bool has_objective = layout->kind != PROGRAM_SPLIT;
    nvrtc_unit unit = unit_for(job->host, job->toolchain, card);
    unit.is_abandoned = is_abandoned;
    if (has_objective && job->objective->project) {
        unit.name = job->objective->source.name;
        unit.free_seconds = layout->kind == PROGRAM_SCORE ? 0 : SECONDS_FOR_A_METHOD;
    }
    char *text = program_text(job, layout, false);
    nvrtcResult result = load_or_compile(&unit, text, text, cubin);
    if (result == NVRTC_ERROR_COMPILATION && wants_a_constant(&unit, job, has_objective)) {
        char *with_constant = program_text(job, layout, true);
        result = load_or_compile(&unit, text, with_constant, cubin);
        free(with_constant);
    }
    const throng_status status =
        result == NVRTC_SUCCESS ? THRONG_OK : report(&unit, job, has_objective, result);
    free(unit.log);
    free(text);
    return status;
}

bool find_compiled(const throng_job *job, const gpu_card *card, const gpu_layout *layout,
                   throng_binary *cubin)
{
    const nvrtc_unit unit = unit_for(job->host, job->toolchain, card);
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
    nvrtc_unit unit = unit_for(queue->host, queue->toolchain, card);
    unit.more_headers = queue->task_files;
    char *text = include_each(queue->task_files);
    const nvrtcResult result = load_or_compile(&unit, text, text, cubin);
    const char *subject = queue->subject ? queue->subject : "a task";
    const throng_status status =
        result == NVRTC_SUCCESS ? THRONG_OK : fail_to_compile(&unit, result, subject, "");
    free(unit.log);
    free(text);
    return status;
}
