/* Quantiles: of Student's distribution, and of a sample. */
#ifndef THRONG_FIT_QUANTILE_H
#define THRONG_FIT_QUANTILE_H

#include <stddef.h>

enum { MOST_SUMMED_FREEDOM = 1000 };

/* Give it its confidence, and zeros. */
typedef struct student_table {
    double confidence;
    double known[MOST_SUMMED_FREEDOM + 1]; /* by degrees of freedom, and first the normal's */
} student_table;

/* The t for which |T| <= t has the table's confidence. */
double student_quantile(student_table *table, int freedom);

/* The number at a rank from 0, between two if that has a fraction. It reorders them. None is NaN.
 */
double order_statistic(double *numbers, size_t count, double rank);

#endif
