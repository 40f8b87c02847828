/* The Lennard-Jones energy of a cluster, 4 (r^-12 - r^-6) over all pairs, and its gradient. A point
 * is x, y and z of each atom in turn. */
#ifndef LJ_KERNEL_H
#define LJ_KERNEL_H

#include <throng/objective.h>

#include <stddef.h>

/* A GPU's thread takes one pair at a time, and a CPU's as many as its vectors hold. Compilers do
 * not find those by themselves here. */
#ifdef __CUDACC_RTC__
typedef throng_real lj_lanes;
#else
#if defined(__AVX512F__)
#define LJ_BYTES 64
#elif defined(__AVX__)
#define LJ_BYTES 32
#else
#define LJ_BYTES 16
#endif
typedef throng_real lj_lanes
    __attribute__((vector_size(LJ_BYTES), aligned(sizeof(throng_real)), may_alias));
#endif

typedef struct lj_pair {
    lj_lanes energy;
    lj_lanes pull; /* times an atom's offset from the other, its gradient */
} lj_pair;

/* Of the reciprocal of the squared distance, so that 0 is no pair at all. */
THRONG_FUNCTION lj_pair lj_pair_at(lj_lanes closeness)
{
    const lj_lanes sixth = closeness * closeness * closeness;
    const lj_pair pair = {4 * sixth * (sixth - 1), (24 - 48 * sixth) * sixth * closeness};
    return pair;
}

#ifdef __CUDACC_RTC__

/* A lane takes an atom and all its pairs. That computes each twice, but needs no sum across lanes.
 */
THRONG_FUNCTION throng_real lj_sum(const throng_real *x, int n, const throng_data *,
                                   throng_real *gradient)
{
    throng_real twice = 0;
    THRONG_TEAM_SUM (twice, i, n / 3) {
        const throng_real own[3] = {x[3 * i], x[3 * i + 1], x[3 * i + 2]};
        throng_real slope[3] = {0, 0, 0};
#pragma unroll 4
        for (int j = 0; j < n / 3; j++) {
            const throng_real dx = own[0] - x[3 * j];
            const throng_real dy = own[1] - x[3 * j + 1];
            const throng_real dz = own[2] - x[3 * j + 2];
            const throng_real square = fma(dx, dx, fma(dy, dy, dz * dz));
            const throng_real closeness = 1 / (j == i ? 1 : square);
            const lj_pair pair = lj_pair_at(j == i ? 0 : closeness);
            twice += pair.energy;
            slope[0] = fma(pair.pull, dx, slope[0]);
            slope[1] = fma(pair.pull, dy, slope[1]);
            slope[2] = fma(pair.pull, dz, slope[2]);
        }
        for (int axis = 0; gradient && axis < 3; axis++)
            gradient[3 * i + axis] = slope[axis];
    }
    return twice / 2;
}

#else

enum { LJ_LANES = LJ_BYTES / sizeof(throng_real) };

THRONG_FUNCTION throng_real lj_total(lj_lanes lanes)
{
    throng_real sum = 0;
    for (int k = 0; k < LJ_LANES; k++)
        sum += lanes[k];
    return sum;
}

/* Each pair once. The scratch has a row of whole vectors for each axis of the positions, and then
 * of the gradient. */
THRONG_FUNCTION throng_real lj_sum(const throng_real *x, int n, const throng_data *data,
                                   throng_real *gradient)
{
    const int atoms = n / 3;
    const int row = (atoms + LJ_LANES - 1) / LJ_LANES;
    lj_lanes *positions = (lj_lanes *)data->scratch;
    lj_lanes *slopes = positions + 3 * row;
    for (int i = 0; i < 6 * row; i++)
        positions[i] = (lj_lanes){0};
    for (int i = 0; i < atoms; i++)
        for (int axis = 0; axis < 3; axis++)
            data->scratch[axis * row * LJ_LANES + i] = x[3 * i + axis];
    lj_lanes lane_numbers;
    for (int k = 0; k < LJ_LANES; k++)
        lane_numbers[k] = (throng_real)k;

    lj_lanes energy = {0};
    for (int i = 0; i < atoms; i++) {
        lj_lanes own[3] = {{0}};
        for (int block = 0; block * LJ_LANES < i; block++) {
            lj_lanes offsets[3];
            for (int axis = 0; axis < 3; axis++)
                offsets[axis] = x[3 * i + axis] - positions[axis * row + block];
            const lj_lanes closeness =
                1 / (offsets[0] * offsets[0] + offsets[1] * offsets[1] + offsets[2] * offsets[2]);
            const __auto_type is_earlier = lane_numbers < (throng_real)(i - block * LJ_LANES);
            const lj_pair pair =
                lj_pair_at((lj_lanes)((__typeof__(is_earlier))closeness & is_earlier));
            energy += pair.energy;
            for (int axis = 0; gradient && axis < 3; axis++) {
                own[axis] += pair.pull * offsets[axis];
                slopes[axis * row + block] -= pair.pull * offsets[axis];
            }
        }
        for (int axis = 0; gradient && axis < 3; axis++)
            gradient[3 * i + axis] = lj_total(own[axis]);
    }
    for (int i = 0; gradient && i < atoms; i++)
        for (int axis = 0; axis < 3; axis++)
            gradient[3 * i + axis] += data->scratch[(3 + axis) * row * LJ_LANES + i];
    return lj_total(energy);
}

#endif

THRONG_FUNCTION throng_real lj_energy(const throng_real *x, int n, const throng_data *data)
{
    return lj_sum(x, n, data, NULL);
}

THRONG_FUNCTION throng_real lj_energy_gradient(const throng_real *x, int n, const throng_data *data,
                                               throng_real *gradient)
{
    return lj_sum(x, n, data, gradient);
}

#define THRONG_ENTRIES(X) X(lj_energy)
#ifndef THRONG_GRADIENT_ENTRY
#define THRONG_GRADIENT_ENTRY lj_energy_gradient
#endif

#endif
