#include "reals.h"

#include <string.h>

#include "../memory.h"

void convert_reals(void *to, size_t to_size, const void *from, size_t from_size, size_t count)
{
    if (to_size == from_size) {
        memcpy(to, from, count * to_size);
    } else if (to_size == sizeof(float)) { /* NOLINT(bugprone-branch-clone): the types differ */
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            ((float *)to)[i] = (float)((const double *)from)[i];
    } else {
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            ((double *)to)[i] = ((const float *)from)[i];
    }
}

void reals_to_ints(int *to, const void *from, size_t from_size, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from_size == sizeof(float) ? (int)((const float *)from)[i]
                                           : (int)((const double *)from)[i];
}

const void *reals_as(size_t wanted_size, void *room, const void *from, size_t from_size,
                     size_t count)
{
    if (wanted_size == from_size)
        return from;
    convert_reals(room, wanted_size, from, from_size, count);
    return room;
}

void *copy_reals(size_t wanted_size, const double *from, size_t count)
{
    void *copy = allocate_aligned(count * wanted_size);
    if (copy)
        convert_reals(copy, wanted_size, from, sizeof *from, count);
    return copy;
}

int tile_rows(int dim)
{
    const int coordinates = 1024;
    const int most = 64;
    return dim >= coordinates ? 1 : dim * most <= coordinates ? most : coordinates / dim;
}
