#include "nvrtc_unit.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "program_text.h"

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

static const char *kind_of_code(const gpu_card *card)
{
    return needs_ptx(card) ? "compute" : "sm";
}

/* As tools/nvrtc_process.h has them; in a key, without the NULs. */
static void write_files(FILE *out, const throng_source *files, int most, bool is_key)
{
    for (int i = 0; files && i < most && files[i].name; i++) {
        fprintf(out, "%s\n", files[i].name);
        fwrite(files[i].text, 1, strlen(files[i].text) + !is_key, out);
    }
}

/* A file in memory, so that neither process waits for the other; or NULL. */
static FILE *write_request(const nvrtc_unit *unit, const char *text)
{
    const int descriptor = memfd_create("throng.cu", MFD_CLOEXEC);
    FILE *out = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (!out) {
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    write_files(out, &(throng_source){"throng.cu", text}, 1, false);
    write_files(out, program_headers, INT_MAX, false);
    write_files(out, unit->more_headers, INT_MAX, false);
    write_files(out, unit->toolchain->headers, unit->toolchain->header_count, false);
    if (fflush(out) == 0 && !ferror(out) && lseek(descriptor, 0, SEEK_SET) == 0)
        return out;
    fclose(out);
    return NULL;
}

static nvrtcResult compile_text(nvrtc_unit *unit, const char *text, throng_binary *cubin)
{
    if (!text)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    FILE *request = write_request(unit, text);
    if (!request)
        return NVRTC_ERROR_INTERNAL_ERROR;
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s_%d",
             kind_of_code(unit->card), unit->card->target);
    const char *arguments[FIXED_FLAG_COUNT + 3] = {NULL, architecture};
    memcpy(arguments + 2, fixed_flags, sizeof fixed_flags);
    throng_binary output = {0};
    const nvrtcResult result = run_nvrtc(unit, arguments, fileno(request), &output);
    fclose(request);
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
    write_files(out, program_headers, INT_MAX, true);
    write_files(out, unit->more_headers, INT_MAX, true);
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
    if (unit->has_run_out)
        return THRONG_ERROR_STOPPED;
    if (result == NVRTC_ERROR_OUT_OF_MEMORY)
        return fail_memory(unit->host);
    if (result != NVRTC_ERROR_COMPILATION)
        return fail(unit->host, THRONG_ERROR_UNAVAILABLE, "NVRTC cannot compile for %s: %s",
                    unit->card->name, log);
    return fail(unit->host, THRONG_ERROR_COMPILE, "%s does not compile for the GPU:\n%s%s", name,
                log, advice);
}
