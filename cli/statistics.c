#include "statistics.h"

#include <stdlib.h>

static int compare_numbers(const void *first, const void *second)
{
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

void sort_numbers(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare_numbers);
}

double quantile(const double *sorted, int count, double share)
{
    const double rank = share * (count - 1);
    const int below = (int)rank;
    const double weight = rank - below;
    if (weight == 0 || sorted[below] == sorted[below + 1])
        return sorted[below];
    return (1 - weight) * sorted[below] + weight * sorted[below + 1];
}
