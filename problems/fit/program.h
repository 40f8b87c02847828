/* A model's tasks, compiled for a back end, and the compute queue that runs them. */
#ifndef THRONG_FIT_PROGRAM_H
#define THRONG_FIT_PROGRAM_H

#include <throng/queue.h>

#include "layout.h"

/* A descent over more chunks of rows would hold its launch up, if one thread made its passes. */
enum { MOST_CHUNKS_OF_A_THREAD = 8 };

/* To check, it compiles as for a fit, and the compute queue stays shut. */
typedef enum fit_purpose { TO_CHECK, TO_FIT, TO_PREDICT } fit_purpose;

/* It must not move while it is open. */
typedef struct fit_program {
    const fit_model *model;
    const row_layout *layout;
    fit_purpose purpose;

    throng_queue queue;
    const throng_backend *backend;
    bool is_on_cpu;
    int chunk_rows; /* as in fit_work */
    throng_program code;
} fit_program;

/* A throng_attempt, for a program that is zeroed but for its model, layout and purpose. Unless it
 * only checks, a success leaves its queue open. */
throng_status open_program(void *subject, const throng_backend *backend);

/* What the CPU's tasks call, while the queue is open. */
fit_residuals residuals_of(const fit_program *program);

#endif
