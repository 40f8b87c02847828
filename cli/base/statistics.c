#include "statistics.h"

#include <math.h>
#include <stdlib.h>

#include "status.h"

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

void take_quartiles(const double *sorted, int count, double quartiles[QUARTILE_COUNT])
{
    for (int q = 0; q < QUARTILE_COUNT; q++)
        quartiles[q] = quantile(sorted, count, (q + 1) / 4.0);
}

double mid_rank(const double *values, int count, double value)
{
    double rank = 0.5;
    for (int i = 0; i < count; i++)
        rank += values[i] < value ? 1 : values[i] == value ? 0.5 : 0;
    return rank;
}

/* Over all the ways to choose `chosen` of the ranks, which are doubled so as to be whole. */
static double exact_p(const int *doubled, int count, int chosen, int observed)
{
    const int width = count * (count + 1) + 1;
    double *ways = allocated(calloc((size_t)(chosen + 1) * (size_t)width, sizeof *ways));
    ways[0] = 1;
    for (int i = 0; i < count; i++)
        for (int taken = chosen; taken > 0; taken--)
            for (int sum = doubled[i]; sum < width; sum++)
                ways[taken * width + sum] += ways[(taken - 1) * width + sum - doubled[i]];
    const int mean = chosen * (count + 1);
    double all = 0;
    double as_far_out = 0;
    for (int sum = 0; sum < width; sum++) {
        all += ways[chosen * width + sum];
        as_far_out += abs(sum - mean) >= abs(observed - mean) ? ways[chosen * width + sum] : 0;
    }
    free(ways);
    return as_far_out / all;
}

/* Taking the variance from the ranks themselves allows for ties. */
static double approximate_p(const int *doubled, int count, int chosen, double observed)
{
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += pow(doubled[i] - (count + 1), 2);
    const double variance = squares * chosen * (count - chosen) / count / (count - 1);
    const double distance = fabs(observed - (double)chosen * (count + 1)) - 1;
    return distance > 0 ? erfc(distance / sqrt(2 * variance)) : 1;
}

double rank_sum_p(const double *a, int a_count, const double *b, int b_count)
{
    enum { MOST_EXACT = 60 };
    const int count = a_count + b_count;
    int *doubled = allocate((size_t)count, sizeof *doubled);
    double observed = 0;
    for (int i = 0, k = 0; i + k < count;) {
        const int before = i + k;
        const int a_before = i;
        const double least = i == a_count ? b[k] : k == b_count ? a[i] : fmin(a[i], b[k]);
        while (i < a_count && a[i] == least)
            i++;
        while (k < b_count && b[k] == least)
            k++;
        for (int tied = before; tied < i + k; tied++)
            doubled[tied] = before + i + k + 1;
        observed += (double)(i - a_before) * doubled[before];
    }
    return count <= MOST_EXACT ? exact_p(doubled, count, a_count, (int)observed)
                               : approximate_p(doubled, count, a_count, observed);
}
