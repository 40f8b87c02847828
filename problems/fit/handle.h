/* A fit, and what is done with it as a whole. */
#ifndef THRONG_FIT_HANDLE_H
#define THRONG_FIT_HANDLE_H

#include <throng/support/checkpoint.h>
#include <throng/support/control.h>

#include "program.h"
#include "results.h"

struct throng_fit {
    throng_context *context;
    fit_request request;
    throng_control *control;
    throng_fit_progress_callback callback; /* or NULL */
    void *user;
    throng_checkpoint checkpoint; /* without a path there are none */

    /* These follow from the request, and go when it changes. */
    fit_model *model; /* or NULL */
    fit_results results;
};

/* Drops those two, as any change of the request must. */
fit_request *changed(throng_fit *fit);

/* Its columns, its groups and its table. */
void drop_data(throng_fit *fit);

/* As read_model, and then it reads those of the table's columns that the model uses. */
throng_status read_model_and_columns(fit_request *request, fit_model **model);

/* Of an open program, but without arrays. */
fit_work describe_work(fit_program *program);

/* Searches and polishes the groups that have not started. It fills the results' arrays, and leaves
 * the rest in the layout's groups. It closes the program's queue. */
throng_status fit_groups(throng_fit *fit, fit_program *program);

/* What a checkpoint holds, beside the groups and their points in the compute queue. */
typedef struct fit_progress {
    char *is_searched; /* by group */
    double seconds;
} fit_progress;

/* Restoring changes nothing if there is no such file. */
typedef enum checkpoint_action { SAVE, RESTORE } checkpoint_action;
throng_status use_checkpoint(throng_checkpoint *checkpoint, checkpoint_action action,
                             fit_program *program, const fit_work *work, fit_progress *progress);

#endif
