/* The layout of an objective whose loops are divided among a team: see kernels/spread.cuh. */
#ifndef THRONG_GPU_SPREAD_H
#define THRONG_GPU_SPREAD_H

#include "layout.h"

/* Whether the host has rewritten the job's source for that. */
static inline bool is_spread(const throng_job *job)
{
    return job->source && job->source->sharing.team_width > 1;
}

/* Completes the layout of a scoring program whose rows have been laid out. Its blocks are the most
 * that a card could hold at once. */
void lay_out_spread(const throng_job *job, const gpu_card *card, gpu_layout *layout);

#endif
