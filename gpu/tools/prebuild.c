/* A plugin for the build alone. It stands in for the CUDA back end, so that a check of any search
 * writes that method's generic program to PREBUILT_FILE: see prebuilt.h. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../compiler.h"
#include "../prebuilt.h"
#include "../program_text.h"

static throng_status write_program(FILE *out, const throng_job *job)
{
    static const int architectures[] = {0, PREBUILT_ARCHITECTURES}; /* there may be none */
    gpu_card card = nominal_card;
    const gpu_layout layout = lay_out_generic(job, &card);
    char *text = program_text(job, &layout, false);
    if (!text)
        return fail_memory(job->host);
    fwrite(text, strlen(text) + 1, 1, out);
    free(text);
    for (size_t i = 1; i < sizeof architectures / sizeof *architectures; i++) {
        card.architecture = card.target = architectures[i];
        throng_binary cubin;
        TRY(compile_program(job, &card, &layout, NULL, &cubin));
        fwrite(&(prebuilt_head){(uint32_t)card.target, (uint32_t)cubin.size}, sizeof(prebuilt_head),
               1, out);
        fwrite(cubin.bytes, cubin.size, 1, out);
        free(cubin.bytes);
    }
    fwrite(&(prebuilt_head){0}, sizeof(prebuilt_head), 1, out);
    return THRONG_OK;
}

static throng_status prebuild(const throng_job *job)
{
    FILE *out = fopen(PREBUILT_FILE, "we");
    const throng_status status = out ? write_program(out, job) : THRONG_OK;
    const bool is_whole = out && !ferror(out);
    if (!out || fclose(out) != 0 || !is_whole)
        return fail(job->host, THRONG_ERROR_UNAVAILABLE, "cannot write %s", PREBUILT_FILE);
    return status;
}

/* A back end must have these too, though a check calls none. */
#define UNCALLED(operation) .operation = (__typeof__(stand_in.operation))(void (*)(void))abort

static const throng_backend stand_in = {
    .size = sizeof stand_in,
    .name = "cuda",
    .help = "compiles kernels for the build",
    .compile = prebuild,
    UNCALLED(describe),
    UNCALLED(evaluate),
    UNCALLED(open),
    UNCALLED(close),
    UNCALLED(advance),
    UNCALLED(propose),
    UNCALLED(accept),
    UNCALLED(read),
};

THRONG_PLUGIN(host, context)
{
    return host->add_backend(context, &stand_in);
}
