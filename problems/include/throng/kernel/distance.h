/* The length of a leg between two cities, for the library, the objective and the methods alike. A
 * GPU's program has the last two in separate namespaces, so there it is read once for each. */
#if !defined(THRONG_KERNEL_DISTANCE_H) || defined(__CUDACC_RTC__)
#define THRONG_KERNEL_DISTANCE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include <throng/team.h>

/* Checkpoints depend on these values. */
typedef enum throng_metric {
    THRONG_MATRIX,
    THRONG_EUCLIDEAN,
    THRONG_MANHATTAN,
    THRONG_MAXIMUM,
    THRONG_GREAT_CIRCLE,
    /* TSPLIB's, which give whole numbers. */
    THRONG_EUC,
    THRONG_MAN,
    THRONG_MAX,
    THRONG_CEIL,
    THRONG_ATT,
    THRONG_GEO,
    THRONG_XRAY1,
    THRONG_XRAY2
} throng_metric;

/* A tour's data arrays are its cities, and then one row of these. */
enum {
    THRONG_ROUTE_METRIC,
    THRONG_ROUTE_IS_OPEN,
    THRONG_ROUTE_IS_GEOMETRIC, /* made from coordinates, even if it is now a matrix */
    THRONG_ROUTE_FIELDS,
    /* Follows only if a matrix lacks roads: its entry for those, which is longer than any tour. */
    THRONG_ROUTE_NO_ROAD = THRONG_ROUTE_FIELDS
};

typedef struct throng_cities {
    const double *rows; /* of a matrix, or of 2 or 3 coordinates; on a globe, unit vectors */
    int columns;
    throng_metric metric;
} throng_cities;

/* A diffractometer's three motors turn at once, and the first goes all the way round. */
THRONG_FUNCTION double throng_xray_time(double dx, double dy, double dz, throng_metric metric)
{
    const double turn = fmin(dx, fabs(dx - 360));
    const double slowest = metric == THRONG_XRAY1 ? fmax(turn, fmax(dy, dz))
                                                  : fmax(turn / 1.25, fmax(dy / 1.5, dz / 1.15));
    return floor(100 * slowest + 0.5);
}

THRONG_FUNCTION double throng_distance(throng_cities cities, int from, int to)
{
    const double *a = cities.rows + (size_t)from * (size_t)cities.columns;
    if (cities.metric == THRONG_MATRIX)
        return a[to];
    const double *b = cities.rows + (size_t)to * (size_t)cities.columns;
    const double dx = fabs(a[0] - b[0]);
    const double dy = fabs(a[1] - b[1]);
    if (cities.metric == THRONG_EUC && cities.columns == 2) /* by far the commonest */
        return floor(sqrt(dx * dx + dy * dy) + 0.5);
    const double dz = cities.columns > 2 ? fabs(a[2] - b[2]) : 0;
    const double square = dx * dx + dy * dy + dz * dz;
    switch (cities.metric) {
    case THRONG_EUCLIDEAN:
        return sqrt(square);
    case THRONG_MANHATTAN:
        return dx + dy + dz;
    case THRONG_MAXIMUM:
        return fmax(dx, fmax(dy, dz));
    case THRONG_GREAT_CIRCLE: /* in kilometres, at the Earth's mean radius */
        return 2 * 6371.0088 * asin(fmin(1.0, sqrt(square) / 2));
    case THRONG_EUC:
        return floor(sqrt(square) + 0.5);
    case THRONG_MAN:
        return floor(dx + dy + dz + 0.5);
    case THRONG_MAX:
        return floor(fmax(dx, fmax(dy, dz)) + 0.5);
    case THRONG_CEIL:
        return ceil(sqrt(square));
    case THRONG_ATT:
        return ceil(sqrt(square / 10));
    case THRONG_GEO:
        return floor(2 * 6378.388 * asin(fmin(1.0, sqrt(square) / 2)) + 1);
    default:
        return throng_xray_time(dx, dy, dz, cities.metric);
    }
}

#endif
