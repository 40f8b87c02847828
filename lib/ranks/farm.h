/* Rank 0's solver searches as it would alone, and the slots of all ranks evaluate its points. */
#ifndef THRONG_LIB_RANKS_FARM_H
#define THRONG_LIB_RANKS_FARM_H

#include "../evaluators/evaluator.h"

typedef struct point_farm point_farm;

/* As open_evaluator, for one whose work the slots do. */
throng_status open_farm_evaluator(point_farm *farm, evaluator_settings settings,
                                  evaluator **opened);

#endif
