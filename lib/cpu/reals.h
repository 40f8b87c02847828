/* Arrays of reals whose precision is known only at run time, by the size of an element. */
#ifndef THRONG_LIB_CPU_REALS_H
#define THRONG_LIB_CPU_REALS_H

#include <throng/backend.h>

static inline size_t real_size(const throng_job *job)
{
    return job->f32 ? sizeof(float) : sizeof(double);
}

void convert_reals(void *to, size_t to_size, const void *from, size_t from_size, size_t count);

void reals_to_ints(int *to, const void *from, size_t from_size, int count);

/* `from` itself if its elements are of the wanted size; otherwise `room`, filled. */
const void *reals_as(size_t wanted_size, void *room, const void *from, size_t from_size,
                     size_t count);

/* A new array, or NULL without memory. */
void *copy_reals(size_t wanted_size, const double *from, size_t count);

/* How many rows make a tile: few enough to stay in the first-level cache. */
int tile_rows(int dim);

#endif
