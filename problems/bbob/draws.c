#include "draws.h"

#include <math.h>
#include <stdint.h>

/* Park and Miller's minimal standard, shuffled as Bays and Durham do. */
enum { MULTIPLIER = 16807, MODULUS = INT32_MAX, SHUFFLED = 32, WARM_UP = 8 };

typedef struct generator {
    int64_t state, last, table[SHUFFLED];
} generator;

static int64_t step(generator *source)
{
    return source->state = source->state * MULTIPLIER % MODULUS;
}

static generator seeded(int seed)
{
    generator source = {.state = seed};
    for (int i = 0; i < WARM_UP; i++)
        step(&source);
    for (int i = SHUFFLED - 1; i >= 0; i--)
        source.last = source.table[i] = step(&source);
    return source;
}

static double next_uniform(generator *source)
{
    int64_t *chosen = &source->table[source->last / (MODULUS / SHUFFLED + 2)];
    source->last = *chosen;
    *chosen = step(source);
    return (double)source->last / MODULUS;
}

void bbob_uniforms(int seed, size_t count, double *numbers)
{
    generator source = seeded(seed);
    for (size_t i = 0; i < count; i++)
        numbers[i] = next_uniform(&source);
}

/* Box and Muller's transform, with all the radii drawn before the angles. */
void bbob_normals(int seed, size_t count, double *numbers)
{
    generator source = seeded(seed);
    for (size_t i = 0; i < count; i++)
        numbers[i] = sqrt(-2 * log(next_uniform(&source)));
    for (size_t i = 0; i < count; i++)
        numbers[i] *= cos(2 * M_PI * next_uniform(&source));
}

static double dot(const double *a, const double *b, int dim)
{
    double sum = 0;
    for (int i = 0; i < dim; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Gram and Schmidt's process in COCO's order: some functions magnify the last bits. */
void bbob_rotation(int seed, int dim, double *matrix)
{
    const size_t entries = (size_t)dim * (size_t)dim;
    bbob_normals(seed, entries, matrix);
    for (double *column = matrix; column < matrix + entries; column += dim) {
        for (const double *earlier = matrix; earlier < column; earlier += dim) {
            const double overlap = dot(column, earlier, dim);
            for (int i = 0; i < dim; i++)
                column[i] -= overlap * earlier[i];
        }
        const double length = sqrt(dot(column, column, dim));
        for (int i = 0; i < dim; i++)
            column[i] /= length;
    }
}
