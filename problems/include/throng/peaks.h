/* What a method of the kind "points" gets as its shape's `details`.
 *
 * A clustering has the peaks of the points' density at a few scales. A candidate is a row: the
 * number of a scale, and then a gene for each of its peaks, the most promising first. A gene of 0.5
 * or more grows a cluster from its peak.
 */
#ifndef THRONG_PEAKS_H
#define THRONG_PEAKS_H

enum { THRONG_MAX_SCALES = 3 };

typedef struct throng_peaks {
    int genes; /* of every row; a scale with fewer peaks ignores the rest */
    int scale_count;
    struct {
        int peaks;
        int promising; /* how many of the first could each be a cluster */
    } scales[THRONG_MAX_SCALES];
    int least, most; /* clusters of a valid row; every scale has the least */
} throng_peaks;

#endif
