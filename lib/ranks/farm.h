/* Rank 0's solver searches as it would alone, and the slots of all ranks evaluate its points. */
#ifndef THRONG_LIB_RANKS_FARM_H
#define THRONG_LIB_RANKS_FARM_H

#include "../program/pool.h"

typedef struct point_farm point_farm;

/* For any objective but a program. It marks each row that it has finished, and fills the others
 * with NaN: after an interruption or a failure there may be some. */
throng_status farm_out_rows(point_farm *farm, const double *points, int64_t count, double *numbers,
                            program_reply *marks);

/* For a program. */
const pool_agents *agents_of(const point_farm *farm);

#endif
