/* Tabu search has a kernel for each kind of problem. These suit the descriptor and the shape to
 * one. */
#ifndef TABU_H
#define TABU_H

#include <throng/plugin.h>

void tabu_suit_reals(throng_shape *shape, throng_method *method);
throng_status tabu_suit_swaps(const throng_host *host, throng_shape *shape, throng_method *method);
throng_status tabu_suit_assignment(const throng_host *host, throng_shape *shape,
                                   throng_method *method);

/* The variables that are not fixed, or the items that are not pinned. Lists them unless `list` is
 * NULL. */
int tabu_list_free(const throng_shape *shape, int *list);

/* The state that the two kernels for permutations share: see tabu_pool.h. */
#define TABU_POOL_NAMES "items", "matrices", "walkers", "permutations", "spent", "candidates"
void tabu_suit_pool(throng_shape *shape, throng_method *method);
size_t tabu_pool_bytes(const throng_shape *shape, int array);
void tabu_fill_items(const throng_shape *shape, int array, void *bytes);

#endif
