/* What a method of the kind "points" gets as its shape's `details`.
 *
 * A clustering has the peaks of the points' density at a few scales. A candidate is a row: the
 * number of a scale, and then a gene for each of its peaks, the most promising first. A gene of 0.5
 * or more grows a cluster from its peak.
 *
 * Under a fitness of centres or Gaussians there is a breeder, and only its rows are solutions.
 */
#ifndef THRONG_PEAKS_H
#define THRONG_PEAKS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

enum { THRONG_MAX_SCALES = 3 };

struct throng_host_search; /* see plugin.h */

typedef struct throng_breeding {
    int population;
    double crossover, mutation; /* chances */
} throng_breeding;

/* The generations of a host method with one state array. They are the problem's, since each child
 * is refined on its points. */
typedef struct throng_breeder {
    int usual_population;
    size_t (*state_bytes)(const struct throng_breeder *breeder, int population);
    int (*ask)(const struct throng_breeder *breeder, throng_breeding breeding,
               struct throng_host_search *search, double *rows);
    /* Has a caller's start join the next generation. */
    void (*adopt)(const struct throng_breeder *breeder, struct throng_host_search *search,
                  const double *row);
} throng_breeder;

typedef struct throng_peaks {
    int genes; /* of every row; a scale with fewer peaks ignores the rest */
    int scale_count;
    struct {
        int peaks;
        int promising; /* how many of the first could each be a cluster */
    } scales[THRONG_MAX_SCALES];
    int least, most;               /* clusters of a valid row; every scale has the least */
    const throng_breeder *breeder; /* or NULL */
} throng_peaks;

/* Whether columns with these standard deviations are taken to be in different units, where the
 * widest would hide the others. */
static inline bool throng_units_differ(const double *spreads, int dim)
{
    const double most_in_one_unit = 20;
    double least = INFINITY;
    double most = 0;
    for (int d = 0; d < dim; d++) {
        least = spreads[d] > 0 ? fmin(least, spreads[d]) : least;
        most = fmax(most, spreads[d]);
    }
    return most > most_in_one_unit * least;
}

#endif
