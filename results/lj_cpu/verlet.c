/* Prints the largest error of the total energy for ever shorter time steps. */
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunused-function" /* the phases that a method would define */
#include "../../algorithms/hopping/dynamics.h"
#include "../../problems/lj/lj_kernel.h"

enum { DIM = 24, WIDTH = 100 };

static double worst_error(int steps)
{
    const throng_box box = {DIM, 0, &(double){-WIDTH / 2.0}, &(double){WIDTH / 2.0}};
    const double time_step = 1.0 / WIDTH / steps; /* lengths are in widths of the box */
    double x[DIM];
    for (int d = 0; d < DIM; d++)
        x[d] = (d / 3 >> d % 3 & 1) * (1.2 + 0.05 * (d % 3));
    double velocity[DIM] = {0};
    double gradient[DIM];
    double scratch[6 * DIM];
    const throng_data data = {scratch};
    const double total = lj_energy_gradient(x, DIM, &data, gradient);
    double worst = 0;
    for (int step = 0; step < steps; step++) {
        hop_half_kick(box, velocity, gradient, 1, time_step);
        hop_drift(box, x, velocity, time_step, x);
        const double potential = lj_energy_gradient(x, DIM, &data, gradient);
        const double kinetic = hop_half_kick(box, velocity, gradient, 1, time_step);
        worst = fmax(worst, fabs(potential + kinetic - total));
    }
    return worst;
}

int main(void)
{
    fputs("{\"errors\": [", stdout);
    for (int steps = 100; steps <= 1600; steps *= 2)
        printf("%s[%g, %.17g]", steps > 100 ? ", " : "", 1.0 / steps, worst_error(steps));
    puts("]}");
    return 0;
}
