/* Takes a fit's groups through their tasks, in launches short enough to honour a stop. Both
 * functions close the program's queue. */
#ifndef THRONG_FIT_ROUNDS_H
#define THRONG_FIT_ROUNDS_H

#include <throng/support/control.h>

#include "checkpoint.h"
#include "results.h"

typedef struct fit_watch {
    throng_control *control;
    throng_fit_progress_callback callback; /* or NULL */
    void *user;
    throng_checkpoint checkpoint; /* without a path there are none */
} fit_watch;

/* Searches and polishes the groups that have not started. It fills the results' arrays, and leaves
 * the rest in the layout's groups. */
throng_status fit_groups(fit_program *program, const fit_model *model, fit_watch *watch,
                         row_layout *layout, fit_results *results);

/* Writes each row's values to its origin in `values`. */
throng_status predict_groups(fit_program *program, const fit_model *model, const row_layout *layout,
                             const double *parameters, double *values);

#endif
