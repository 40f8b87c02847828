/* Presents the Hessian's modes at a point. */
#ifndef CLI_MODES_H
#define CLI_MODES_H

#include "../base/json.h"
#include "problem.h"

void print_modes(const posed_problem *problem, const throng_modes *modes);
json_t *modes_json(const posed_problem *problem, const throng_modes *modes);
/* A row per mode, with its vector. */
void write_modes(FILE *stream, const posed_problem *problem, const throng_modes *modes);

#endif
