#include "nvrtc_unit.h"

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
    "--diag-suppress=68,2361",    /* C narrows initialisers without being asked */
    "--diag-suppress=546",        /* and it jumps past them */
    "--diag-error=117,940",       /* a missing return value, as on the CPU */
    "--diag-error=549",           /* a variable that is certainly unset */
};
enum { FIXED_FLAG_COUNT = sizeof fixed_flags / sizeof *fixed_flags };

typedef struct header_list {
    const char *names[MAX_HEADERS], *texts[MAX_HEADERS];
    int count;
} header_list;

static void add_headers(header_list *list, const throng_source *headers, int most)
{
    for (int i = 0; headers && i < most && headers[i].name && list->count < MAX_HEADERS; i++) {
        list->names[list->count] = headers[i].name;
        list->texts[list->count++] = headers[i].text;
    }
}

static header_list own_headers(const nvrtc_unit *unit)
{
    header_list list = {0};
    add_headers(&list, program_headers, MAX_HEADERS);
    add_headers(&list, unit->more_headers, MAX_HEADERS);
    return list;
}

static const char *kind_of_code(const gpu_card *card)
{
    return needs_ptx(card) ? "compute" : "sm";
}

static nvrtcResult compile_text(nvrtc_unit *unit, const char *text, throng_binary *cubin)
{
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s_%d",
             kind_of_code(unit->card), unit->card->target);
    const char *flags[FIXED_FLAG_COUNT + 1] = {architecture};
    memcpy(flags + 1, fixed_flags, sizeof fixed_flags);
    header_list headers = own_headers(unit);
    add_headers(&headers, unit->toolchain->headers, unit->toolchain->header_count);

    if (!text)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    const nvrtc_request request = {.text = text,
                                   .wants_ptx = needs_ptx(unit->card),
                                   .refuses_races = !strstr(text, "<throng_cuda/translated.cuh>"),
                                   .flag_count = FIXED_FLAG_COUNT + 1,
                                   .header_count = headers.count,
                                   .flags = flags,
                                   .header_names = headers.names,
                                   .header_texts = headers.texts};
    throng_binary output;
    const nvrtcResult result = unit->patience.name
                                   ? call_nvrtc_apart(&request, &unit->patience, &output)
                                   : call_nvrtc(&request, &output);
    if (result == NVRTC_SUCCESS) {
        *cubin = output;
    } else {
        free(unit->log);
        unit->log = output.bytes;
    }
    return result;
}

/* All that shapes the code, but for the host's headers, which the cache adds. */
static char *cache_key(const nvrtc_unit *unit, const char *text)
{
    char *key = NULL;
    size_t size = 0;
    FILE *out = text ? open_memstream(&key, &size) : NULL;
    if (!out)
        return NULL;
    int major = 0;
    int minor = 0;
    nvrtcVersion(&major, &minor);
    fprintf(out, "NVRTC %d.%d %s_%d\n", major, minor, kind_of_code(unit->card), unit->card->target);
    for (int i = 0; i < FIXED_FLAG_COUNT; i++)
        fprintf(out, "%s\n", fixed_flags[i]);
    const header_list headers = own_headers(unit);
    for (int i = 0; i < headers.count; i++)
        fprintf(out, "%s\n%s", headers.names[i], headers.texts[i]);
    fputs(text, out);
    if (fclose(out) == 0)
        return key;
    free(key);
    return NULL;
}

bool load_cached(const nvrtc_unit *unit, const char *filed_as, throng_binary *cubin)
{
    char *key = cache_key(unit, filed_as);
    const bool is_found = key && unit->toolchain->cache_load(key, cubin);
    free(key);
    return is_found;
}

nvrtcResult load_or_compile(nvrtc_unit *unit, const char *filed_as, const char *text,
                            throng_binary *cubin)
{
    *cubin = (throng_binary){0};
    char *key = cache_key(unit, filed_as);
    nvrtcResult result = key ? NVRTC_SUCCESS : NVRTC_ERROR_OUT_OF_MEMORY;
    if (key && !unit->toolchain->cache_load(key, cubin) &&
        (result = compile_text(unit, text, cubin)) == NVRTC_SUCCESS)
        unit->toolchain->cache_store(key, cubin);
    free(key);
    return result;
}

throng_status fail_to_compile(const nvrtc_unit *unit, nvrtcResult result, const char *name,
                              const char *advice)
{
    const char *log = unit->log && unit->log[0] ? unit->log : nvrtcGetErrorString(result);
    if (unit->patience.has_run_out)
        return THRONG_ERROR_STOPPED;
    if (result == NVRTC_ERROR_OUT_OF_MEMORY)
        return fail_memory(unit->host);
    if (result != NVRTC_ERROR_COMPILATION)
        return fail(unit->host, THRONG_ERROR_UNAVAILABLE, "NVRTC cannot compile for %s: %s",
                    unit->card->name, log);
    return fail(unit->host, THRONG_ERROR_COMPILE, "%s does not compile for the GPU:\n%s%s", name,
                log, advice);
}
