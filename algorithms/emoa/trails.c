#include "trails.h"

enum { TRAIL_LENGTH = 16 };

typedef struct trail {
    int64_t count;   /* of all its points so far */
    double points[]; /* a ring of the latest */
} trail;

static size_t bytes_of_one(int dim)
{
    return sizeof(trail) + TRAIL_LENGTH * (size_t)dim * sizeof(double);
}

size_t trail_bytes(const throng_shape *shape)
{
    return (size_t)shape->objective_count * bytes_of_one(shape->dim);
}

static trail *trail_of(const population *own, int objective)
{
    return (trail *)((char *)own->search->state[EMOA_TRAILS] +
                     (size_t)objective * bytes_of_one(own->dim));
}

/* The latest has the age 0. */
static double *point_of(const population *own, trail *path, int age)
{
    return path->points + (size_t)((path->count - 1 - age) % TRAIL_LENGTH) * (size_t)own->dim;
}

void extend_trails(const population *own)
{
    const size_t bytes = (size_t)own->dim * sizeof(double);
    for (int m = 0; m < own->objectives; m++) {
        trail *path = trail_of(own, m);
        const double *end = parent_at(own, own->ends[m]);
        if (path->count > 0 && memcmp(point_of(own, path, 0), end, bytes) == 0)
            continue;
        path->count++;
        memcpy(point_of(own, path, 0), end, bytes);
    }
}

/* A pattern move of any length, as Hooke and Jeeves make. Another stretch of the trail and some
 * noise bend it, or the trail would stay on one line. */
bool follow_trail(population *own, int objective, double *x)
{
    trail *path = trail_of(own, objective);
    const int kept = path->count < TRAIL_LENGTH ? (int)path->count : TRAIL_LENGTH;
    if (kept < 2)
        return false;
    const double *end = point_of(own, path, 0);
    const double *from = point_of(own, path, 1 + random_below(own, kept - 1));
    const double *a = point_of(own, path, random_below(own, kept));
    const double *b = point_of(own, path, random_below(own, kept));
    const double length = 2 * exp(-4 * random_share(own));
    const double bend = random_share(own);
    for (int d = 0; d < own->dim; d++) {
        const double step = end[d] - from[d] + bend * (a[d] - b[d]);
        x[d] = end[d] + length * step * (0.4 + 1.2 * random_share(own));
    }
    return true;
}
