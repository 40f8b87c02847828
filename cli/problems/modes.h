/* Presents the Hessian's modes at a point. */
#ifndef CLI_MODES_H
#define CLI_MODES_H

#include "../base/json.h"
#include "problem.h"

void print_modes(const problem_input *problem, const throng_modes *modes);
json_t *modes_json(const problem_input *problem, const throng_modes *modes);
/* A row per mode, with its vector. */
void write_modes(FILE *stream, const problem_input *problem, const throng_modes *modes);

#endif
