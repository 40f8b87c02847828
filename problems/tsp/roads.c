/* Which entries of a matrix are roads. The rules are in docs/routing.md. */
#include <math.h>

#include "tour.h"

static double longest_below(const double *matrix, int n, double limit)
{
    double longest = 0;
    for (int i = 0; i < n * n; i++)
        longest = matrix[i] < limit && matrix[i] > longest ? matrix[i] : longest;
    return longest;
}

double mark_absent_roads(double *matrix, int n)
{
    enum { LEAST_STAND_IN = 999999, MARGIN = 10 };
    double longest = longest_below(matrix, n, nextafter(LONGEST_ROAD, INFINITY));
    while (longest >= LEAST_STAND_IN) {
        const double next = longest_below(matrix, n, longest);
        if (next == 0 || longest <= MARGIN * n * next)
            break;
        longest = next;
    }
    const double no_road = longest > 0 ? 2 * n * longest : 1;
    bool lacks_any = false;
    for (int i = 0; i < n * n; i++) {
        const bool is_road = matrix[i] <= longest;
        matrix[i] = is_road ? matrix[i] : no_road;
        lacks_any |= !is_road;
    }
    return lacks_any ? no_road : INFINITY;
}
