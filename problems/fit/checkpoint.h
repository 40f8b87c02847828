/* Saves a search between its launches, and takes it up again. A round changes its groups only when
 * it is judged, and no group depends on another. So any moment before that is fit to go on from. */
#ifndef THRONG_FIT_CHECKPOINT_H
#define THRONG_FIT_CHECKPOINT_H

#include <throng/support/checkpoint.h>

#include "program.h"

/* What a checkpoint holds, beside the groups and their points in the compute queue. */
typedef struct fit_progress {
    char *is_searched; /* by group */
    double seconds;
} fit_progress;

/* A throng_checkpoint's description, of a fit_program. */
void describe_fit(const void *subject, FILE *out);

throng_status save_groups(throng_checkpoint *checkpoint, throng_queue *queue, const fit_work *work,
                          fit_progress *progress);
/* It changes nothing if there is no such file. */
throng_status restore_groups(throng_checkpoint *checkpoint, throng_queue *queue,
                             const fit_work *work, fit_progress *progress);

#endif
