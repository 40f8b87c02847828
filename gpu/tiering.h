/* A search that starts on the split schedule and moves to its fused program later: because a
 * generic program can start at once, or because a generation must first prove short enough for one
 * launch. The schedules visit the same points, so the moment of the move changes no result. */
#ifndef THRONG_GPU_TIERING_H
#define THRONG_GPU_TIERING_H

#include <stdatomic.h>

#include "program.h"

typedef struct gpu_tiering {
    const throng_job *job; /* NULL if there is no program to move to */
    const gpu_card *card;
    gpu_program fused;
    double seconds; /* of searching, so far */
    bool is_quick;  /* its latest generations */
    bool is_compiling;
    pthread_t thread;
    atomic_bool is_done, is_abandoned;
} gpu_tiering;

/* Builds the program that the job's method begins on. end_tiering follows in any case. */
throng_status build_first_tier(const throng_job *job, const gpu_card *card, gpu_tiering *tiering,
                               gpu_program *first);

/* The best layout that a search of the job can come to. */
gpu_layout last_tier(const throng_job *job, const gpu_card *card);

/* Learns how long a burst took, and may begin to compile. */
void note_burst(gpu_tiering *tiering, int generations, double seconds);

/* Returns true at most once, with a program that is ready to be loaded. */
bool take_fused(gpu_tiering *tiering, gpu_program *fused);

/* Gives up a compilation that is under way, within milliseconds. */
void end_tiering(gpu_tiering *tiering);

#endif
