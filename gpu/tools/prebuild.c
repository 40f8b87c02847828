/* A plugin for the build alone. It stands in for the CUDA back end, so that a check of any search
 * writes that method's generic program to PREBUILT_FILE: see prebuilt.h. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../compiler.h"
#include "../prebuilt.h"
#include "../program_text.h"

typedef struct compilation {
    const throng_job *job;
    const gpu_layout *layout;
    gpu_card card;
    throng_binary cubin;
    pthread_t thread;
    bool has_thread;
} compilation;

static void *compile_aside(void *argument)
{
    compilation *own = argument;
    compile_program(own->job, &own->card, own->layout, NULL, &own->cubin);
    return NULL;
}

/* The build has nothing else left to do, so the architectures are compiled side by side. One that
 * fails is compiled again on this thread, for its message. */
static throng_status write_program(FILE *out, const throng_job *job)
{
    static const int architectures[] = {0, PREBUILT_ARCHITECTURES}; /* there may be none */
    enum { END = sizeof architectures / sizeof *architectures };
    const gpu_layout layout = lay_out_generic(job, &nominal_card);
    char *text = program_text(job, &layout, false);
    if (!text)
        return fail_memory(job->host);
    fwrite(text, strlen(text) + 1, 1, out);
    free(text);
    compilation all[END];
    for (int i = 1; i < END; i++) {
        all[i] = (compilation){.job = job, .layout = &layout, .card = nominal_card};
        all[i].card.architecture = all[i].card.target = architectures[i];
        all[i].has_thread = pthread_create(&all[i].thread, NULL, compile_aside, &all[i]) == 0;
    }
    for (int i = 1; i < END; i++)
        if (all[i].has_thread)
            pthread_join(all[i].thread, NULL);
    for (compilation *own = all + 1; own < all + END; own++) {
        TRY(own->cubin.bytes ? THRONG_OK
                             : compile_program(job, &own->card, &layout, NULL, &own->cubin));
        fwrite(&(prebuilt_head){(uint32_t)own->card.target, (uint32_t)own->cubin.size},
               sizeof(prebuilt_head), 1, out);
        fwrite(own->cubin.bytes, own->cubin.size, 1, out);
        free(own->cubin.bytes);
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
