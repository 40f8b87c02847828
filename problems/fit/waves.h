/* Descents over groups of many rows, a wave at a time, with each pass spread over the device. The
 * host only learns which descents go on. */
#ifndef THRONG_FIT_WAVES_H
#define THRONG_FIT_WAVES_H

#include "program.h"

/* Zeroed but for its program, it is ready. Its memory grows to fit the largest wave. */
typedef struct fit_waves {
    fit_program *program;
    size_t descent_room, sum_room;
    void *descents, *chunk_sums, *needs, *waiting; /* in the compute queue */
} fit_waves;

/* At least 1. */
int descents_in_a_wave(const fit_waves *waves, const fit_work *work, int rows);

/* Does the work of fit_explore or fit_polish for `count` items, whose groups have at most so many
 * rows. It notices a stop after every pass. */
void descend_in_waves(fit_waves *waves, const fit_work *batch, int count, int rows);

void free_waves(fit_waves *waves);

#endif
