/* Where a fit runs. */
#ifndef THRONG_LIB_FIT_PLACEMENT_H
#define THRONG_LIB_FIT_PLACEMENT_H

#include "layout.h"

int fit_threads(const fit_request *request);

/* From sizes and limits alone, as for a solver. */
bool repays_a_gpu(const fit_model *model, const row_layout *layout);

#endif
