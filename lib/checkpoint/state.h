/* A method's state in a checkpoint. It lies there as in memory, beside a section that names its
 * arrays, so a later version of the method finds its own. */
#ifndef THRONG_LIB_CHECKPOINT_STATE_H
#define THRONG_LIB_CHECKPOINT_STATE_H

#include <throng/backend.h>

#include "file.h"

throng_status save_state(checkpoint_writer *writer, const throng_job *job,
                         const throng_backend *backend, void *session);

/* Returns false if the file has no state. */
bool read_saved_constants(const checkpoint_file *file, int constants[THRONG_MAX_CONSTANTS]);

/* All runs' states, as the job lays them out. The caller frees `*copy`, whatever the outcome: they
 * lie there if they had to be rearranged, and else in the file. */
throng_status load_state(const checkpoint_file *file, const throng_job *job, const void **state,
                         char **copy);

#endif
