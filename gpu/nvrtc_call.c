#include "nvrtc_call.h"

#include <stdlib.h>
#include <string.h>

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

nvrtcResult call_nvrtc(const nvrtc_request *request, throng_binary *output)
{
    *output = (throng_binary){0};
    nvrtcProgram program = NULL;
    nvrtcResult result =
        nvrtcCreateProgram(&program, request->text, "throng.cu", request->header_count,
                           request->header_texts, request->header_names);
    if (result != NVRTC_SUCCESS)
        return result;
    result = nvrtcCompileProgram(program, request->flag_count, request->flags);
    if (result != NVRTC_SUCCESS)
        copy_log(program, output);
    else if (request->refuses_races)
        result = refuse_races(program, output);
    if (result == NVRTC_SUCCESS)
        result = request->wants_ptx ? copy_out(program, nvrtcGetPTXSize, nvrtcGetPTX, output)
                                    : copy_out(program, nvrtcGetCUBINSize, nvrtcGetCUBIN, output);
    nvrtcDestroyProgram(&program);
    return result;
}
