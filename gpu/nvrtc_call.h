/* One call of NVRTC, in this process or in one of its own. */
#ifndef THRONG_GPU_NVRTC_CALL_H
#define THRONG_GPU_NVRTC_CALL_H

#include <nvrtc.h>
#include <stdatomic.h>

#include <throng/backend.h>

typedef struct nvrtc_request {
    const char *text;
    bool wants_ptx;
    bool refuses_races; /* see races.c */
    int flag_count, header_count;
    const char *const *flags, *const *header_names, *const *header_texts;
} nvrtc_request;

/* `output` is the code, or after a failure the log as a string, or empty. The caller frees it. */
nvrtcResult call_nvrtc(const nvrtc_request *request, throng_binary *output);

/* Without memory the answer is yes. */
bool writes_static_variable(const char *ptx);

/* What may end a call early. */
typedef struct nvrtc_patience {
    const atomic_bool *is_abandoned; /* or NULL, to wait by the toolchain's await_compiler */
    const throng_toolchain *toolchain;
    const char *name;
    double free_seconds;
    bool has_run_out; /* by that, which has then set the message */
} nvrtc_patience;

/* The same by the program of tools/nvrtc_process.c, which is killed if the call is abandoned. A
 * thread could not be: whoever left it behind would have to wait for it, at the latest on exit. */
nvrtcResult call_nvrtc_apart(const nvrtc_request *request, nvrtc_patience *patience,
                             throng_binary *output);

/* That program reads a request's head, and then its text, flags, names and texts, each with its
 * NUL. It writes an answer's head, and then the output. */
typedef struct request_head {
    int wants_ptx, refuses_races, flag_count, header_count;
} request_head;

typedef struct answer_head {
    int64_t result, size;
} answer_head;

#endif
