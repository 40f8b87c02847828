/* Order statistics of numbers that may be infinite, but not NaN. */
#ifndef CLI_STATISTICS_H
#define CLI_STATISTICS_H

void sort_numbers(double *values, int count);

/* Interpolates between ranks, as R and NumPy do by default. */
double quantile(const double *sorted, int count, double share);

#endif
