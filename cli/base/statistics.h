/* Order statistics of numbers that may be infinite, but not NaN. */
#ifndef CLI_STATISTICS_H
#define CLI_STATISTICS_H

void sort_numbers(double *values, int count);

/* Interpolates between ranks, as R and NumPy do by default. */
double quantile(const double *sorted, int count, double share);

enum { LOWER_QUARTILE, MEDIAN, UPPER_QUARTILE, QUARTILE_COUNT };
void take_quartiles(const double *sorted, int count, double quartiles[QUARTILE_COUNT]);

/* The rank of one of the values, from 1. Equal ones share the mean of theirs. */
double mid_rank(const double *values, int count, double value);

/* The two-sided p-value of Wilcoxon's rank-sum test of two sorted samples. It is exact, with ties
 * too, for up to 60 values in all, and else from the normal distribution. */
double rank_sum_p(const double *a, int a_count, const double *b, int b_count);

#endif
