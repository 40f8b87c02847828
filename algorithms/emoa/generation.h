/* The generations of all three methods on the host. */
#ifndef EMOA_GENERATION_H
#define EMOA_GENERATION_H

#include "population.h"

/* Of any generation but the first. */
bool is_of_permutations(const throng_shape *shape);
int count_children(const throng_shape *shape);

size_t emoa_state_bytes(const throng_shape *shape, int array);
/* A slot that is still empty is as bad as an invalid point. */
void fill_costs(const throng_shape *shape, int array, void *bytes);

int ask_for_children(throng_host_search *search, double *rows);
void tell_child(throng_host_search *search, int row, const double *coordinates,
                const throng_evaluation *evaluation);

#endif
