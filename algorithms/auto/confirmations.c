#include "confirmations.h"

#include <math.h>
#include <string.h>

/* A minimum's value is found to more digits than its place, but to fewer within an equality's band.
 */
static bool are_level(const throng_shape *shape, double a, double b)
{
    bool has_equality = false;
    for (int j = 0; j < shape->constraint_count; j++)
        has_equality |= shape->is_equality[j];
    return fabs(a - b) <= (has_equality ? 1e-6 : 1e-10) * fabs(b);
}

/* Ripples may lie very close together. So unless the values agree, the points must, to the digits
 * that a descent finds. */
bool is_same_minimum(const throng_host_search *search, scored_point a, scored_point b)
{
    const bool is_level = are_level(search->shape, a.cost, b.cost);
    for (int d = 0; a.point && d < search->shape->dim; d++) {
        const double range = search->upper[d] - search->lower[d];
        const double unit = fmin(range, 1);
        const double size = fmin(fabs(b.point[d]), range);
        const double reach =
            is_level ? 1e-3 * fmax(size, unit) : 1e-6 * fmin(size, unit) + 1e-9 * fmax(size, unit);
        if (fabs(a.point[d] - b.point[d]) > reach)
            return false;
    }
    return a.point != NULL;
}

int count_confirmations(const confirmations *own, const throng_host_search *search,
                        scored_point best)
{
    return is_same_minimum(search, (scored_point){own->point, own->cost}, best) ? own->count : 0;
}

void note_restart(confirmations *own, const throng_host_search *search, scored_point end,
                  scored_point best)
{
    own->count = count_confirmations(own, search, best) + is_same_minimum(search, end, best);
    own->restarts++;
    own->cost = best.cost;
    memcpy(own->point, best.point, (size_t)search->shape->dim * sizeof *own->point);
}

/* Where many end elsewhere, the function has several basins, and may well have a better one. */
bool do_restarts_agree(const confirmations *own, int count)
{
    const double least_share = 0.7;
    return count + 1 >= least_share * own->restarts;
}

/* 100 restarts miss a basin that is a twentieth of the box once in 170 times. Where they are dear,
 * the usual budget would not pay for many more than the fewest. */
bool is_confirmed(const confirmations *own, int count, double share)
{
    enum { FEWEST = 15, ENOUGH = 100 };
    const bool are_dear = share >= 0.2;
    return do_restarts_agree(own, count) && count >= (are_dear ? FEWEST : ENOUGH);
}

/* ---- The last look ----
 * A narrow well draws too few restarts to be noticed, and few points lie deep enough in it to beat
 * the best. Far more lie on its flank, where the function falls away from the best point. */

enum { SCANNED_POINTS = 6000, MOST_LEADS = 12 };

size_t confirmations_bytes(int dim)
{
    return sizeof(confirmations) + 2 * (size_t)dim * sizeof(double);
}

/* A third of the pairs are from anywhere, and the rest from a box around the best point, of any
 * size down to well below 1 or the range. A pair's first point is a little nearer to the best. */
int scan_box(confirmations *own, throng_host_search *search, double *rows)
{
    const throng_shape *shape = search->shape;
    const int wanted = (int)fmin(SCANNED_POINTS, 0.3 * (double)shape->budget);
    const int pairs = (int)fmin(wanted - own->scanned, shape->host_rows) / 2;
    for (int pair = 0; pair < pairs; pair++, rows += 2 * shape->dim) {
        const double depth = fmax(1.5 * search->uniform(search) - 0.5, 0);
        for (int d = 0; d < shape->dim; d++) {
            const double range = search->upper[d] - search->lower[d];
            const double anywhere = search->lower[d] + range * search->uniform(search);
            const double best = search->best_coordinates[d];
            const double away = pow(fmin(0.003, 1 / range), depth) * (anywhere - best);
            rows[d] = best + 0.98 * away;
            rows[shape->dim + d] = best + away;
        }
    }
    search->has_samples = pairs > 0;
    own->scanned = pairs > 0 ? own->scanned + 2 * pairs : 0;
    return 2 * pairs;
}

/* Along a curved valley many pairs fall outwards, so the leads are limited. */
void note_scanned(confirmations *own, int dim, int row, const double *coordinates,
                  const throng_evaluation *evaluation)
{
    if (row % 2 == 0) {
        own->inner_cost = evaluation->violation == 0 ? evaluation->cost : -INFINITY;
    } else if (evaluation->cost < own->inner_cost && !own->has_lead && own->leads < MOST_LEADS) {
        memcpy(own->point + dim, coordinates, (size_t)dim * sizeof *coordinates);
        own->has_lead = true;
    }
}

const double *take_lead(confirmations *own, int dim)
{
    if (!own->has_lead)
        return NULL;
    own->has_lead = false;
    own->leads++;
    return own->point + dim;
}
