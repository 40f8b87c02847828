/* Equalities that hold relative to their own scale: the sum, over the variables, of each slope
 * times that variable's size. So neither their units nor the width of the box matter.
 *
 * A formula's slopes are exact at every point. Those of the objective's own equalities are measured
 * at one point of a run, its anchor, by probes along each variable. They serve wherever they still
 * predict the equalities' values. */
#ifndef THRONG_LIB_CONSTRAINTS_EQUALITIES_H
#define THRONG_LIB_CONSTRAINTS_EQUALITIES_H

#include "../problem/problem.h"
#include "projection.h"

/* Of its scale, by which one of the objective's own equalities may miss: for a method that is told
 * the constraints' values, and for one that only ranks points, which crawls along a thin band. */
#define NARROW_SHARE 1e-7
#define WIDE_SHARE 1e-5

typedef struct equality_scales {
    const throng_problem *problem;
    double share;
    bool f32;
    int own_count;      /* of the objective's own */
    int formula_count;  /* that are equalities */
    size_t anchor_size; /* in doubles, of each run */
    double *anchors;
    double *slopes; /* room for one formula's */
    formula_tape *tape;
    projector *projector; /* NULL if there are too many equalities */
} equality_scales;

double equality_scales_bytes(const throng_problem *problem, int runs);
/* Call release_equality_scales whatever the outcome. */
throng_status open_equality_scales(const throng_problem *problem, double share, bool f32, int runs,
                                   equality_scales *scales);
void release_equality_scales(equality_scales *scales);

/* Of a point's constraints, in an evaluation's order: 0 for an inequality, and for one of the
 * objective's own equalities before the run has an anchor. */
void find_tolerances(const equality_scales *scales, int run, const throng_evaluation *point,
                     double *tolerances);

/* Whether the run's slopes hold at a point. They always do if the objective has no equalities. */
bool is_anchor_near(const equality_scales *scales, int run, const throng_evaluation *point);
/* Learns which equalities are not linear. */
void note_curvature(const equality_scales *scales, int run, const throng_evaluation *point);

/* Moves a point onto the equalities that can be known without the objective: the formulas, and
 * those of its own that have been linear so far. One that a method has placed with care changes
 * only in its last bits. Returns whether it has moved. */
bool move_onto_equalities(const equality_scales *scales, int run, bool is_placed, double *x);

/* ---- Measuring ---- */

void move_anchor(const equality_scales *scales, int run, const throng_evaluation *point);
enum { PROBES_PER_VARIABLE = 2 };
/* Writes one of the probes, or returns false if the bounds leave it no room. */
bool write_probe(const equality_scales *scales, int run, int index, double *x);
/* `constraints` is the objective's own `count`, or NULL if it failed. */
void take_probe(const equality_scales *scales, int run, const double *x, const double *constraints,
                int count);

#endif
