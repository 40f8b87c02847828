/* Which of the independent loops to share, and how widely. A plan follows from the objective, the
 * dimension and the shapes of the data alone. It fixes the order of every sum, so a point's value
 * is the same bits in any batch, on any number of threads or blocks. */
#ifndef THRONG_LIB_LOOPS_PLANS_H
#define THRONG_LIB_LOOPS_PLANS_H

#include "study.h"

/* Each fills in the plans of the regions, and its own part of `sharing`. */
void plan_for_cpu(loop_study *study, throng_sharing *sharing);
/* Returns why no loop at all can be shared, or NULL. */
const char *plan_for_gpu(loop_study *study, throng_sharing *sharing);

#endif
