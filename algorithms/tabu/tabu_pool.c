/* It declares the phases that the kernels go on to define. */
#pragma GCC diagnostic ignored "-Wunused-function"
#include "tabu_pool.h"

#include "tabu.h"

THRONG_EMBED(tabu_pool_text, "algorithms/tabu/tabu_pool.h");

size_t tabu_pool_bytes(const throng_shape *shape, int array)
{
    const size_t row = (size_t)shape->dim * sizeof(int);
    const size_t searches = (size_t)shape->population;
    const size_t bytes[] = {[TABU_ITEMS] = 2 * row,
                            [TABU_MATRICES] = 0,
                            [TABU_WALKERS] = searches * sizeof(tabu_walker),
                            [TABU_PERMUTATIONS] = searches * TABU_ROWS * row,
                            [TABU_SPENT] = searches * sizeof(int32_t),
                            [TABU_CANDIDATES] = sizeof(int32_t)};
    return bytes[array];
}

/* The free items get the free places in order. Until then the second row marks those taken. */
void tabu_fill_items(const throng_shape *shape, int array, void *bytes)
{
    (void)array;
    int *items = bytes;
    const int n = shape->dim;
    int *p = items + n;
    for (int item = 0; item < n; item++)
        if (shape->lower[item] == shape->upper[item])
            p[(int)shape->lower[item]] = 1;
    int *free_places = items;
    for (int place = 0, count = 0; place < n; place++)
        if (!p[place])
            free_places[count++] = place;
    for (int item = 0; item < n; item++)
        p[item] =
            shape->lower[item] == shape->upper[item] ? (int)shape->lower[item] : *free_places++;
    tabu_list_free(shape, items);
}

void tabu_suit_pool(throng_shape *shape, throng_method *method)
{
    shape->constants[TABU_SEARCHES] = shape->population;
    shape->constants[TABU_FREE_COUNT] = tabu_list_free(shape, NULL);
    method->preambles[1] = (throng_source){"tabu_pool.h", tabu_pool_text};
}
