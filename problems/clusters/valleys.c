#include "valleys.h"

#include "clusters_kernel.h"

/* Between the two means, and half a window beyond each. */
enum { STEPS = 24, WINDOW = 8, BINS = STEPS + WINDOW };

/* Adds the Gaussian's inverse covariance times `direction`. */
static void add_precision(const point_cloud *cloud, component_form form, const double *component,
                          const double *direction, double *sum)
{
    const int dim = cloud->work.dim;
    const double *factors = component + COMPONENT_MEAN + dim;
    for (int i = 0; i < dim; i++) {
        double along = 0;
        for (int j = 0; form == FORM_FULL && j < dim; j++)
            along += factors[i * dim + j] * direction[j];
        for (int j = 0; form == FORM_FULL && j < dim; j++)
            sum[j] += along * factors[i * dim + j];
        sum[i] += form == FORM_FULL ? 0 : factors[i] * factors[i] * direction[i];
    }
}

static double dot(int dim, const double *a, const double *b)
{
    double sum = 0;
    for (int d = 0; d < dim; d++)
        sum += a[d] * b[d];
    return sum;
}

/* The axis that parts two Gaussians best, from 0 at the first mean to 1 at the second. Each one's
 * own discriminant has the length 1 before they are added, so that the narrower does not decide
 * alone. */
static void find_axis(const point_cloud *cloud, const partition *mixture, const int *pair,
                      double *axis, double *scratch)
{
    const int dim = cloud->work.dim;
    const double *both[] = {component_at(cloud, mixture, pair[0]),
                            component_at(cloud, mixture, pair[1])};
    double *between = scratch;
    double *own = scratch + dim;
    for (int d = 0; d < dim; d++) {
        between[d] = both[1][COMPONENT_MEAN + d] - both[0][COMPONENT_MEAN + d];
        axis[d] = 0;
    }
    for (int side = 0; side < 2; side++) {
        memset(own, 0, (size_t)dim * sizeof *own);
        add_precision(cloud, mixture->head.form, both[side], between, own);
        const double length = dot(dim, own, between);
        for (int d = 0; d < dim; d++)
            axis[d] += 0.5 * own[d] / length;
    }
}

/* By how many standard deviations of a count the emptiest window between the means falls short of
 * the lesser of the fullest on its two sides. */
static double valley_depth(const double *bins)
{
    double windows[STEPS + 1] = {0};
    for (int step = 0; step <= STEPS; step++)
        for (int bin = step; bin < step + WINDOW; bin++)
            windows[step] += bins[bin];
    double deepest = 0;
    for (int step = 1; step < STEPS; step++) {
        double peaks[2] = {0};
        for (int other = 0; other <= STEPS; other++)
            peaks[other > step] = fmax(peaks[other > step], windows[other]);
        const double peak = fmin(peaks[0], peaks[1]);
        deepest = fmax(deepest, M_SQRT2 * (sqrt(peak) - sqrt(windows[step])));
    }
    return deepest;
}

int count_parted_groups(const point_cloud *cloud, const partition *mixture, const int32_t *labels)
{
    const double least_depth = 3;
    const int dim = cloud->work.dim;
    const int count = mixture->head.count;
    const size_t width = (size_t)dim + 1 + BINS; /* a pair's axis, its start along that, and bins */
    double *pairs = throng_queue_allocate_on_host(cloud->queue, (size_t)count * count + 2,
                                                  width * sizeof(double));
    int owners[MAX_GAUSSIANS];
    for (int c = 0; c < count; c++)
        owners[c] = c;
    if (!pairs)
        return 0;
    double *scratch = pairs + (size_t)count * count * width;
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count; b++) {
            double *axis = pairs + (size_t)(a * count + b) * width;
            find_axis(cloud, mixture, (int[]){a, b}, axis, scratch);
            axis[dim] = dot(dim, axis, component_at(cloud, mixture, a) + COMPONENT_MEAN);
        }
    for (int i = 0; i < cloud->work.count; i++) {
        take_point(cloud, i, scratch);
        for (int other = 0; other < count; other++) {
            const int pair =
                labels[i] < other ? labels[i] * count + other : other * count + labels[i];
            double *axis = pairs + (size_t)pair * width;
            const double bin = STEPS * (dot(dim, axis, scratch) - axis[dim]) + WINDOW / 2.0;
            if (other != labels[i] && bin >= 0 && bin < BINS)
                axis[dim + 1 + (int)bin]++;
        }
    }
    int groups = count;
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count; b++) {
            if (valley_depth(pairs + (size_t)(a * count + b) * width + dim + 1) >= least_depth)
                continue;
            const int roots[] = {root_of(owners, a), root_of(owners, b)};
            owners[roots[0]] = roots[1];
            groups -= roots[0] != roots[1];
        }
    free(pairs);
    return groups;
}
