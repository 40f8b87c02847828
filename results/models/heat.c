/* The conductivities of a rod's 16 parts, from its temperatures after 200 steps. Variables in [0,
 * 1]. */
#include <math.h>

enum { CELLS = 512, STEPS = 200 };

static void diffuse(const double *u, const double *conductivity, double *next)
{
    for (int i = 1; i < CELLS - 1; i++)
        next[i] =
            u[i] + conductivity[i] * (u[i + 1] - u[i]) - conductivity[i - 1] * (u[i] - u[i - 1]);
}

double objective(const double *x, int n)
{
    double u[CELLS], v[CELLS], conductivity[CELLS], misfit = 0;
    for (int i = 0; i < CELLS; i++) {
        conductivity[i] = 0.05 + 0.4 * x[i * n / CELLS];
        u[i] = v[i] = sin(0.1 * i);
    }
    for (int step = 0; step < STEPS; step += 2) {
        diffuse(u, conductivity, v);
        diffuse(v, conductivity, u);
    }
    for (int i = 0; i < CELLS; i++)
        misfit += pow(u[i] - (0.6 + 0.1 * cos(0.01 * i)) * sin(0.1 * i), 2);
    return misfit / CELLS;
}
