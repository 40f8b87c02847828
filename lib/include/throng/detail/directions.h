/* Reference directions: the lattice of Das and Dennis on the simplex, and a second one at half the
 * size where the first has no inner points. A point finds its own by rounding, so they are never
 * listed, and may be as many as a huge population. The host and a GPU share this. */
#ifndef THRONG_DETAIL_DIRECTIONS_H
#define THRONG_DETAIL_DIRECTIONS_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include <throng/run.h>

#ifdef __CUDACC__
#define THRONG_DIRECTIONS_FUNCTION static inline __host__ __device__
#else
#define THRONG_DIRECTIONS_FUNCTION static inline
#endif

typedef struct throng_lattice {
    int objectives;
    int divisions[2]; /* of the outer and the inner layer; 0 if there is none */
    int outer_count, count;
    double pull; /* the weight of the distance along a direction, beside that from it */
} throng_lattice;

THRONG_DIRECTIONS_FUNCTION double throng_binomial(int n, int k)
{
    double ways = 1;
    for (int i = 1; i <= k; i++)
        ways = ways * (n - k + i) / i;
    return ways;
}

THRONG_DIRECTIONS_FUNCTION int throng_most_divisions(int objectives, int directions)
{
    int divisions = 0;
    while (throng_binomial(divisions + objectives, objectives - 1) <= directions)
        divisions++;
    return divisions;
}

/* With no more directions than survivors, unless those are fewer than the axes. */
THRONG_DIRECTIONS_FUNCTION throng_lattice throng_lattice_of(throng_survival survival)
{
    const int m = survival.objectives;
    throng_lattice own = {m, {0, 0}, 0, 0, survival.rule == THRONG_BY_PENALTY ? 0.2 : 0};
    own.divisions[0] = throng_most_divisions(m, survival.keep > m ? survival.keep : m);
    own.count = own.outer_count = (int)throng_binomial(own.divisions[0] + m - 1, m - 1);
    if (own.divisions[0] < m)
        own.divisions[1] = throng_most_divisions(m, survival.keep - own.outer_count);
    if (own.divisions[1] > 0)
        own.count += (int)throng_binomial(own.divisions[1] + m - 1, m - 1);
    return own;
}

/* Shares as whole numbers that add up to `total`, by the largest remainders. */
THRONG_DIRECTIONS_FUNCTION void throng_apportion(double *shares, int count, int total, int *parts)
{
    double sum = 0;
    for (int m = 0; m < count; m++)
        sum += shares[m];
    int left = total;
    for (int m = 0; m < count; m++) {
        shares[m] = shares[m] / sum * total;
        parts[m] = (int)shares[m];
        shares[m] -= parts[m];
        left -= parts[m];
    }
    for (; left > 0; left--) {
        int largest = 0;
        for (int m = 1; m < count; m++)
            largest = shares[m] > shares[largest] ? m : largest;
        parts[largest]++;
        shares[largest]--;
    }
}

typedef struct throng_niche {
    int index;
    double distance;
} throng_niche;

THRONG_DIRECTIONS_FUNCTION throng_niche throng_niche_in_layer(const throng_lattice *lattice,
                                                              int layer, const double *z)
{
    const int count = lattice->objectives;
    const int divisions = lattice->divisions[layer];
    double sum = 0;
    for (int m = 0; m < count; m++)
        sum += z[m];
    double shares[THRONG_MAX_OBJECTIVES];
    for (int m = 0; m < count; m++)
        shares[m] = fmax(z[m] - layer * sum / (2 * count), 1e-300);
    int parts[THRONG_MAX_OBJECTIVES];
    throng_apportion(shares, count, divisions, parts);

    double along = 0;
    double length = 0;
    double *direction = shares;
    throng_niche niche = {layer * lattice->outer_count, 0};
    for (int m = 0, before = 0; m < count; m++) {
        direction[m] = parts[m] + (double)(layer * divisions) / count;
        along += direction[m] * z[m];
        length += direction[m] * direction[m];
        before += parts[m];
        if (m < count - 1 && before > 0) /* the combinatorial number system */
            niche.index += (int)throng_binomial(before + m, m + 1);
    }
    for (int m = 0; m < count; m++) {
        const double off = z[m] - along / length * direction[m];
        niche.distance += off * off;
    }
    niche.distance = sqrt(niche.distance) + lattice->pull * along / sqrt(length);
    return niche;
}

/* A cost as a share of its objective's span, which may be 0. */
THRONG_DIRECTIONS_FUNCTION double throng_scaled(double cost, double ideal, double span)
{
    return span > 0 ? (cost - ideal) / span : 0;
}

THRONG_DIRECTIONS_FUNCTION throng_niche throng_niche_of(const throng_lattice *lattice,
                                                        const double *costs, const double *ideal,
                                                        const double *spans)
{
    double z[THRONG_MAX_OBJECTIVES];
    for (int m = 0; m < lattice->objectives; m++)
        z[m] = fmin(throng_scaled(costs[m], ideal[m], spans[m]), 1e100);
    const throng_niche outer = throng_niche_in_layer(lattice, 0, z);
    if (lattice->divisions[1] == 0)
        return outer;
    const throng_niche inner = throng_niche_in_layer(lattice, 1, z);
    return inner.distance < outer.distance ? inner : outer;
}

/* The point of the first front for which this is least is its end along an axis. One that is far
 * out, for a trifling gain in the other objectives, is not. */
THRONG_DIRECTIONS_FUNCTION double throng_distance_from_end(const double *costs, int objectives,
                                                           int axis, const double *ideal,
                                                           const double *ranges)
{
    double sum = 0;
    for (int m = 0; m < objectives; m++)
        sum += throng_scaled(costs[m], ideal[m], ranges[m]) * (m == axis ? 1e-3 : 1);
    return sum;
}

/* An objective's span is to its end, unless the front has none along that axis. */
THRONG_DIRECTIONS_FUNCTION double throng_span(double end, double ideal, double range)
{
    return end - ideal > 1e-4 * range ? end - ideal : range;
}

/* Random bits for a row, by which niches are filled. It is the mixer of SplitMix64. */
THRONG_DIRECTIONS_FUNCTION uint64_t throng_mix_bits(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

#endif
