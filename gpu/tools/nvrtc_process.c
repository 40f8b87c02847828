/* Makes one call of NVRTC for the CUDA back end. */
#include <nvrtc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <throng/backend.h>

#include "../nvrtc_process.h"

enum { MAX_FILES = 1024 };

static char *names[MAX_FILES], *texts[MAX_FILES];

static bool read_until(char end, char **text)
{
    size_t room = 0;
    const ssize_t length = getdelim(text, &room, end, stdin);
    if (length > 0)
        (*text)[length - 1] = '\0';
    return length > 0;
}

static nvrtcResult copy_out(nvrtcProgram program, nvrtcResult (*size_of)(nvrtcProgram, size_t *),
                            nvrtcResult (*get)(nvrtcProgram, char *), throng_binary *output)
{
    size_t size = 0;
    const nvrtcResult result = size_of(program, &size);
    if (result != NVRTC_SUCCESS)
        return result;
    if (!(output->bytes = calloc(size + 1, 1)))
        return NVRTC_ERROR_OUT_OF_MEMORY;
    output->size = size;
    return get(program, output->bytes);
}

static void copy_log(nvrtcProgram program, throng_binary *log)
{
    if (copy_out(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog, log) != NVRTC_SUCCESS)
        return;
    for (size_t size = strlen(log->bytes); size > 0 && log->bytes[size - 1] == '\n'; size--)
        log->bytes[size - 1] = '\0';
}

static nvrtcResult refuse_races(nvrtcProgram program, throng_binary *log)
{
    throng_binary ptx = {0};
    nvrtcResult result = copy_out(program, nvrtcGetPTXSize, nvrtcGetPTX, &ptx);
    if (result == NVRTC_SUCCESS && writes_static_variable(ptx.bytes)) {
        log->bytes = strdup("It writes a static variable, which all threads would share. With "
                            "libclang installed, an objective's evaluations each get their own.");
        log->size = log->bytes ? strlen(log->bytes) : 0;
        result = NVRTC_ERROR_COMPILATION;
    }
    free(ptx.bytes);
    return result;
}

static nvrtcResult call_nvrtc(int file_count, int flag_count, const char *const *flags,
                              throng_binary *output)
{
    nvrtcProgram program = NULL;
    nvrtcResult result =
        nvrtcCreateProgram(&program, texts[0], names[0], file_count - 1,
                           (const char *const *)texts + 1, (const char *const *)names + 1);
    if (result != NVRTC_SUCCESS)
        return result;
    result = nvrtcCompileProgram(program, flag_count, flags);
    if (result != NVRTC_SUCCESS)
        copy_log(program, output);
    else if (!strstr(texts[0], "<throng_cuda/translated.cuh>"))
        result = refuse_races(program, output);
    if (result == NVRTC_SUCCESS)
        result = strstr(flags[0], "=compute_")
                     ? copy_out(program, nvrtcGetPTXSize, nvrtcGetPTX, output)
                     : copy_out(program, nvrtcGetCUBINSize, nvrtcGetCUBIN, output);
    nvrtcDestroyProgram(&program);
    return result;
}

int main(int argc, char **argv)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* its caller may end without a word */
    setpgid(0, 0);                    /* Ctrl-C is for that to act on */
    int count = 0;
    while (argc > 1 && !isatty(STDIN_FILENO) && count < MAX_FILES &&
           read_until('\n', &names[count]) && read_until('\0', &texts[count]))
        count++;
    if (count == 0 || !feof(stdin)) {
        fputs("This is a part of throng's CUDA back end, and no command.\n", stderr);
        return EXIT_FAILURE;
    }
    throng_binary output = {0};
    const nvrtcResult result = call_nvrtc(count, argc - 1, (const char *const *)argv + 1, &output);
    fwrite(&(answer_head){result, (int64_t)output.size}, sizeof(answer_head), 1, stdout);
    if (output.bytes)
        fwrite(output.bytes, 1, output.size, stdout);
    free(output.bytes);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
