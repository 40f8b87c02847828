/* No child lands by chance on a curved equality, or where two inequalities meet, and fronts often
 * lie there. So one that misses is corrected by Broyden's method, an evaluation for each step. It
 * inherits its parent's slopes, and the step from that parent already improves them. So each part
 * of a front keeps slopes of its own, at no cost. */
#ifndef EMOA_REPAIR_H
#define EMOA_REPAIR_H

#include "population.h"

int count_equalities_of(const throng_shape *shape);

/* The constraints that have slopes: all of them, or just the equalities. */
int count_repaired(const throng_shape *shape, bool with_inequalities);

/* Of one child of this generation. */
int most_corrections(const throng_host_search *search, int64_t generation);

/* For each slot: those constraints' values at its point, and then a row of slopes for each. */
size_t repair_bytes(const throng_shape *shape);

/* Gives a slot the point, the values and the slopes of another, to go on from. */
void inherit_slopes(const throng_host_search *search, int slot, int parent_slot);
/* Before the new point takes the slot. */
void update_slopes(const throng_host_search *search, int slot, const double *x,
                   const throng_evaluation *evaluation);

/* Writes the slot's next point, or returns false if it needs none or has no way. */
bool write_correction(const throng_host_search *search, int slot, double *x);

#endif
