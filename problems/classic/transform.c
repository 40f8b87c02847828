#include "transform.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef enum purpose { FOR_SHIFT, FOR_ROTATION } purpose;

/* SplitMix64. */
static uint64_t next_word(uint64_t *state)
{
    uint64_t word = *state += 0x9e3779b97f4a7c15U;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    return word ^ word >> 31;
}

static uint64_t first_state(const char *name, int dim, purpose use)
{
    uint64_t state = 2 * (uint64_t)dim + use;
    for (; *name; name++)
        state = next_word(&state) ^ (unsigned char)*name;
    return state;
}

static double next_uniform(uint64_t *state)
{
    return (double)(next_word(state) >> 11) * 0x1p-53;
}

/* Close to normal. The exact methods need a logarithm, whose last bit depends on the C library. */
static double next_bell(uint64_t *state)
{
    double sum = -6;
    for (int i = 0; i < 12; i++)
        sum += next_uniform(state);
    return sum;
}

void classic_shift(const char *name, int dim, const double *lower, const double *upper,
                   double *shift)
{
    uint64_t state = first_state(name, dim, FOR_SHIFT);
    for (int d = 0; d < dim; d++) {
        const double u = next_uniform(&state) - 0.5;
        const double reach = u + copysign(0.3, u);
        shift[d] = (float)((lower[d] + upper[d]) / 2 + reach * (upper[d] - lower[d]) / 2);
    }
}

static void add_multiple(double *sum, double factor, const double *row, int size)
{
#pragma omp simd
    for (int j = 0; j < size; j++)
        sum[j] += factor * row[j];
}

/* Multiplies the leading size x size block, from the left, by the reflection that takes the last
 * axis to a random direction. */
static void reflect_block(uint64_t *state, double *matrix, int dim, int size)
{
    double normal[CLASSIC_MAX_ROTATED_DIM];
    double others_squared = 0;
    for (int i = 0; i < size - 1; i++) {
        normal[i] = next_bell(state);
        others_squared += normal[i] * normal[i];
    }
    /* The mirror's normal is the direction less the axis, here without cancellation. */
    const double last = next_bell(state);
    const double length = sqrt(others_squared + last * last);
    normal[size - 1] = last > 0 ? -others_squared / (last + length) : last - length;
    const double scale = -2 / (others_squared + normal[size - 1] * normal[size - 1]);

    double projection[CLASSIC_MAX_ROTATED_DIM] = {0};
    for (int i = 0; i < size; i++)
        add_multiple(projection, normal[i], matrix + i * dim, size);
    for (int i = 0; i < size; i++)
        add_multiple(matrix + i * dim, scale * normal[i], projection, size);
}

/* Stewart's method: a random orthogonal matrix grows by one dimension with each reflection. */
void classic_rotation(const char *name, int dim, double *matrix)
{
    uint64_t state = first_state(name, dim, FOR_ROTATION);
    memset(matrix, 0, (size_t)dim * (size_t)dim * sizeof *matrix);
    matrix[0] = dim % 2 ? 1 : -1; /* each of the dim - 1 reflections flips the determinant */
    for (int size = 2; size <= dim; size++) {
        matrix[(size - 1) * (dim + 1)] = 1;
        reflect_block(&state, matrix, dim, size);
    }
}
