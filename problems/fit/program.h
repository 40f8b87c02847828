/* A model's tasks, compiled for a back end, and the compute queue that runs them. */
#ifndef THRONG_FIT_PROGRAM_H
#define THRONG_FIT_PROGRAM_H

#include <throng/queue.h>
#include <throng/support/placement.h>

#include "layout.h"

/* A descent over more chunks of rows would hold its launch up, if one thread made its passes. */
enum { MOST_CHUNKS_OF_A_THREAD = 8 };

enum { SAMPLED_ROWS = 8192 };

/* Whether its search begins on a sample of so many rows. One with a limit or a target does not. */
static inline bool is_sampled(const fit_model *model, const fit_group *group)
{
    const throng_setting *options = model->request->options;
    return group->rows >= 4 * SAMPLED_ROWS && model->state_count == 0 &&
           !options[FIT_OPTION_EVALS].present && !options[FIT_OPTION_TIME].present &&
           !options[FIT_OPTION_TARGET].present;
}

/* To check, it compiles as for a fit, and the compute queue stays shut. */
typedef enum fit_purpose { TO_CHECK, TO_FIT, TO_PREDICT } fit_purpose;

/* It must not move while it is open. */
typedef struct fit_program {
    const fit_model *model;
    row_layout *layout;
    fit_purpose purpose;

    throng_queue queue;
    const throng_backend *backend;
    bool is_on_cpu;
    int chunk_rows; /* as in fit_work */
    throng_program code;
} fit_program;

/* How long the fit should take, by which backend=auto places it. */
throng_forecast forecast_fit(const fit_model *model, const row_layout *layout);

/* A throng_attempt, for a program that is zeroed but for its model, layout and purpose. Unless it
 * only checks, a success leaves its queue open. */
throng_status open_program(void *subject, const throng_backend *backend);

#endif
