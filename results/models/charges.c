/* Thomson's problem: the energy of n / 2 charges on a sphere, in the style of C89. Variables in [0,
 * 1]. */
#include <math.h>

#define MOST 200

typedef struct {
    double x, y, z;
} vector;

static double distance(const vector *a, const vector *b)
{
    double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
    return sqrt(dx * dx + dy * dy + dz * dz + 1e-12);
}

double objective(const double *x, int n)
{
    vector at[MOST];
    double energy, radius;
    int i, j, count = n / 2;

    for (i = 0; i < count; i++) {
        at[i].z = 2 * x[2 * i] - 1;
        radius = sqrt(1 - at[i].z * at[i].z);
        at[i].x = radius * cos(2 * M_PI * x[2 * i + 1]);
        at[i].y = radius * sin(2 * M_PI * x[2 * i + 1]);
    }
    energy = 0;
    for (i = 0; i < count; i++)
        for (j = i + 1; j < count; j++)
            energy = energy + 1 / distance(&at[i], &at[j]);
    return energy;
}
