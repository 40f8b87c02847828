/* Ranks points where equalities are relative. Each violation is divided by its constraint's usual
 * size, so no constraint steers the search by its units alone. */
#ifndef THRONG_LIB_CONSTRAINTS_JUDGE_H
#define THRONG_LIB_CONSTRAINTS_JUDGE_H

#include "../checkpoint/file.h"
#include "equalities.h"

typedef struct constraint_judge {
    equality_scales scales;
    int runs, room; /* the second is the most constraints that a point may have */
    double *sizes;  /* of each run's constraints; 0 until one has been seen to be anything else */
    double *tolerances; /* of the point judged last */
} constraint_judge;

double judge_bytes(const throng_problem *problem, int runs);
/* Call release_judge whatever the outcome. */
throng_status open_judge(const throng_problem *problem, double share, bool f32, int runs,
                         constraint_judge *judge);
void release_judge(constraint_judge *judge);

/* For each point of a run's first round, before any is judged. */
void survey_point(const constraint_judge *judge, int run, const throng_evaluation *point);

/* Sets the violation and the cost of a point that was assessed with no tolerance. The objective's
 * own equalities get none if the point would cost less than `record` far from the anchor. */
void judge_point(const constraint_judge *judge, int run, double record, throng_evaluation *point);

void save_judge(checkpoint_writer *writer, const constraint_judge *judge);
throng_status load_judge(const checkpoint_file *file, const constraint_judge *judge);

#endif
