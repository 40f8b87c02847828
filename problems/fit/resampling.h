/* Draws measurements anew around fitted values: from the residuals, or from the errors'
 * distribution where that is known. */
#ifndef THRONG_FIT_RESAMPLING_H
#define THRONG_FIT_RESAMPLING_H

#include "layout.h"

typedef struct resampler {
    const fit_model *model;
    const row_layout *layout;
    const double *fitted; /* as columns of the layout, as is the next */
    double *residuals;    /* of the pool, from the top of each column */
    int counts[MAX_RESPONSES];
    group_pool pool;
} resampler;

/* The residuals are multiplied by `inflation`. */
void take_pool(resampler *own, group_pool pool, double inflation);

/* Writes the pool's measurements to columns of `stride` rows, `shift` rows further on than in the
 * layout. They depend on the seed, `resample` and the pool's own data alone. */
void draw_measurements(const resampler *own, int resample, double *columns, int64_t stride,
                       int64_t shift);

#endif
