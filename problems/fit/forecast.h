/* How long a fit should take, by which backend=auto places it. */
#ifndef THRONG_FIT_FORECAST_H
#define THRONG_FIT_FORECAST_H

#include <throng/support/placement.h>

#include "layout.h"

throng_forecast forecast_fit(const fit_model *model, const row_layout *layout);

#endif
