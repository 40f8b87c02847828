#include "quantile.h"

#include <math.h>

/* Of |T| <= t, by Abramowitz and Stegun, 26.7.3 to 26.7.5. No degrees of freedom stand for the
 * normal distribution. */
static double probability(int freedom, double t)
{
    if (freedom == 0)
        return erf(t * M_SQRT1_2);
    const double angle = atan(t / sqrt(freedom));
    const double cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1;
    double sum = 0;
    for (int power = freedom % 2; power <= freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return freedom % 2 ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

static double look_up(student_table *table, int freedom)
{
    if (table->known[freedom] > 0)
        return table->known[freedom];
    double low = 1e-3;
    double high = 1e7;
    for (int halving = 0; halving < 56; halving++) {
        const double middle = sqrt(low * high);
        *(probability(freedom, middle) < table->confidence ? &low : &high) = middle;
    }
    return table->known[freedom] = high;
}

double student_quantile(student_table *table, int freedom)
{
    if (freedom <= MOST_SUMMED_FREEDOM)
        return look_up(table, freedom);
    const double z = look_up(table, 0);
    const double square = z * z;
    return z * (1 + ((square + 1) / 4 + ((5 * square + 16) * square + 3) / 96 / freedom) / freedom);
}

/* Hoare's selection, since sorting would be most of a robust fit's time. */
double order_statistic(double *numbers, size_t count, double rank)
{
    const ptrdiff_t wanted = (ptrdiff_t)rank;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        const double pivot = numbers[wanted];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (numbers[left] < pivot)
                left++;
            while (pivot < numbers[right])
                right--;
            if (left <= right) {
                const double swapped = numbers[left];
                numbers[left++] = numbers[right];
                numbers[right--] = swapped;
            }
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
    double next = INFINITY;
    for (size_t i = (size_t)wanted + 1; i < count; i++)
        next = numbers[i] < next ? numbers[i] : next;
    const double share = rank - (double)wanted;
    return share > 0 && next != numbers[wanted] ? (1 - share) * numbers[wanted] + share * next
                                                : numbers[wanted];
}
