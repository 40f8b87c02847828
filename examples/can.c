/* The least metal for a can of 330 ml that is at most 7 cm high. x is its radius and its height.
 *
 *     throng solve examples/can.c --inequalities 1 --equalities 1 --lower 1,1 --upper 20
 */
#include <math.h>

double objective(const double *x, int n, double *constraints)
{
    (void)n;
    const double lid = M_PI * x[0] * x[0];
    constraints[0] = x[1] - 7;         /* at most 0 */
    constraints[1] = lid * x[1] - 330; /* 0 */
    return 2 * lid + 2 * M_PI * x[0] * x[1];
}
