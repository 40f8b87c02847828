/* Writes a model as the C functions that a fit's kernels call. None of the user's text goes in. */
#ifndef THRONG_FIT_MODEL_CODE_H
#define THRONG_FIT_MODEL_CODE_H

#include "model.h"

/* Whether they include exact slopes. Otherwise the kernels take differences. */
bool has_exact_slopes(const fit_model *model);

/* False without memory. */
bool write_model_code(FILE *out, const fit_model *model);

#endif
