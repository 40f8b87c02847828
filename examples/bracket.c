/* A steel tube that holds a 200 kg motor at the end of a 0.8 m arm. It should be light, and its
 * natural frequency high.
 *
 *     throng solve examples/bracket.c --objectives mass,frequency:max --inequalities 2 \
 *         --variable width=20:80 --variable height=20:120 --variable wall=1:8
 */
#include <math.h>

void objectives(const double *x, int n, double *values, double *constraints)
{
    (void)n;
    const double motor = 200, arm = 0.8, modulus = 210e9, density = 7850;
    const double width = x[0] / 1000, height = x[1] / 1000, wall = x[2] / 1000; /* from mm */
    const double inner_width = width - 2 * wall, inner_height = height - 2 * wall;
    const double inertia = (width * pow(height, 3) - inner_width * pow(inner_height, 3)) / 12;
    const double stiffness = 3 * modulus * inertia / pow(arm, 3);
    const double stress = 9.81 * motor * arm * height / (2 * inertia);

    values[0] = density * arm * (width * height - inner_width * inner_height); /* kg */
    values[1] = sqrt(stiffness / motor) / (2 * M_PI);                          /* Hz */
    constraints[0] = stress / 160e6 - 1;
    constraints[1] = height / (40 * wall) - 1; /* a thinner wall would buckle */
}
