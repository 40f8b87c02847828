#include "coordinates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/variable_maps.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

/* Bounds leave headroom, so that a method's sums of distances cannot overflow. */
static double largest_bound(bool is_whole, bool f32)
{
    return is_whole ? f32 ? 4e6 : 1e15 : f32 ? 1e30 : 1e300;
}

throng_status close_space(const variable_space *space, bool f32, const double *starts,
                          int start_count, variable_space *closed, double **bounds)
{
    const double reach = 1e12; /* times the starts' size */
    const size_t dim = (size_t)space->dim;
    *closed = *space;
    for (size_t at = 0; at < 2 * dim; at++) {
        if (isfinite(space->lower[at]))
            continue;
        const int d = (int)(at < dim ? at : at - dim);
        if (start_count == 0)
            return fail(THRONG_ERROR_INPUT, "%s has no %s bound: give it one, or give a start",
                        label_variable(space, d).text, at < dim ? "lower" : "upper");
        if (!*bounds) {
            if (!(*bounds = malloc(2 * dim * sizeof **bounds)))
                return fail_memory();
            closed->lower = memcpy(*bounds, space->lower, 2 * dim * sizeof **bounds);
            closed->upper = closed->lower + dim;
        }
        double size = 1;
        double least = 1;
        for (size_t i = (size_t)d; i < (size_t)start_count * dim; i += dim) {
            size = fmax(size, fabs(starts[i]));
            least = fmin(least, starts[i]);
        }
        const double most = largest_bound(flags_of(space, d) & THRONG_INTEGER, f32);
        (*bounds)[at] = at < dim && flags_of(space, d) & THRONG_LOG_SCALE
                            ? least / reach
                            : copysign(fmax(fmin(reach * size, most), size), space->lower[at]);
    }
    return THRONG_OK;
}

/* In f32, bounds move inward to the nearest float. */
static throng_status fit_precision(const char *label, throng_scale *scale)
{
    const bool f32 = scale->is_f32;
    const double limit = largest_bound(scale->is_whole, f32);
    if (scale->lower < -limit || scale->upper > limit)
        return fail(THRONG_ERROR_INPUT, "%s: in %s %s bounds must lie within +-%g", label,
                    f32 ? "f32" : "f64", scale->is_whole ? "an integer's" : "the", limit);
    if (!f32 || scale->is_whole)
        return THRONG_OK;
    float low = (float)scale->lower;
    float high = (float)scale->upper;
    low = low < scale->lower ? nextafterf(low, INFINITY) : low;
    high = high > scale->upper ? nextafterf(high, -INFINITY) : high;
    if (low > high)
        return fail(THRONG_ERROR_INPUT,
                    "%s: no f32 number lies in [%s, %s]; use f64, or fix it at %s", label,
                    throng_spell(scale->lower).text, throng_spell(scale->upper).text,
                    throng_spell((float)scale->lower).text);
    scale->lower = low;
    scale->upper = high;
    return THRONG_OK;
}

static double nearest_value(const throng_scale *scale, double x)
{
    return fmin(fmax(scale->is_f32 ? (float)x : x, scale->lower), scale->upper);
}

/* The first start is the anchor, so that it comes back exactly. */
static throng_status plan_scale(const variable_space *space, const double *starts, bool f32, int d,
                                throng_scale *scale)
{
    const unsigned flags = flags_of(space, d);
    *scale = (throng_scale){space->lower[d], space->upper[d], 0, flags & THRONG_INTEGER, f32};
    if (!flags && !f32 && scale->lower >= -1e300 && scale->upper <= 1e300)
        return THRONG_OK; /* spares a million variables their labels */
    const variable_label label = label_variable(space, d);
    TRY(fit_precision(label.text, scale));
    if (scale->is_whole) {
        scale->lower = ceil(scale->lower) + 0.0;
        scale->upper = floor(scale->upper);
    }
    if (scale->lower > scale->upper)
        return fail(THRONG_ERROR_INPUT, "%s: no integer lies in [%s, %s]", label.text,
                    throng_spell(space->lower[d]).text, throng_spell(space->upper[d]).text);
    if (!(flags & THRONG_LOG_SCALE))
        return THRONG_OK;
    if (!(scale->lower >= 1e-300))
        return fail(THRONG_ERROR_INPUT,
                    "%s: a log scale needs a lower bound above 0 (1e-300 at least), not %s",
                    label.text, throng_spell(space->lower[d]).text);
    scale->anchor = starts ? nearest_value(scale, starts[d]) : scale->lower;
    return THRONG_OK;
}

static double coordinate_of(const throng_scale *scale, double x)
{
    const double coordinate = scale->anchor > 0 ? log2(x) - log2(scale->anchor) : x;
    return scale->is_f32 ? (float)coordinate : coordinate;
}

/* A logarithm's range is a hair wider, so that the bounds themselves can be reached. */
static void plan_range(const throng_scale *scale, bool is_fixed, double *lower, double *upper)
{
    const double margin = is_fixed ? 0 : scale->is_whole ? 0.5 : 0;
    *lower = coordinate_of(scale, scale->lower - margin);
    *upper = coordinate_of(scale, scale->upper + margin);
    if (scale->anchor > 0 && !is_fixed) {
        const double hair = scale->is_f32 ? 0x1p-15 : 0x1p-39;
        *lower = scale->is_f32 ? (float)(*lower - hair) : *lower - hair;
        *upper = scale->is_f32 ? (float)(*upper + hair) : *upper + hair;
    }
}

throng_status map_to_coordinates(const variable_space *space, bool f32, const double *starts,
                                 int start_count, coordinate_box *box)
{
    const size_t dim = (size_t)space->dim;
    *box = (coordinate_box){.dim = space->dim,
                            .lower = calloc(((size_t)start_count + 3) * dim, sizeof(double)),
                            .scales = space->flags ? calloc(dim, sizeof *box->scales) : NULL};
    if (!box->lower || (space->flags && !box->scales))
        return fail_memory();
    box->upper = box->lower + dim;
    box->starts = box->upper + dim;
    for (size_t d = 0; d < dim; d++) {
        throng_scale scale;
        TRY(plan_scale(space, starts, f32, (int)d, &scale));
        plan_range(&scale, space->lower[d] == space->upper[d], &box->lower[d], &box->upper[d]);
        for (size_t at = d; at < (size_t)start_count * dim; at += dim)
            box->starts[at] = coordinate_of(&scale, nearest_value(&scale, starts[at]));
        if (box->scales)
            box->scales[d] = scale;
    }
    return THRONG_OK;
}

void release_box(coordinate_box *box)
{
    free(box->lower);
    free(box->scales);
    *box = (coordinate_box){0};
}

void decode_points(const coordinate_box *box, const double *coordinates, int64_t count,
                   double *points)
{
    for (int64_t row = 0; box->scales && row < count; row++)
        for (int d = 0; d < box->dim; d++)
            *points++ = throng_decoded(&box->scales[d], *coordinates++);
}

void encode_point(const coordinate_box *box, bool f32, double *point, double *coordinates)
{
    for (int d = 0; d < box->dim; d++) {
        const throng_scale *scale = box->scales ? &box->scales[d] : &(throng_scale){.is_f32 = f32};
        if (!scale->is_whole)
            coordinates[d] =
                fmin(fmax(coordinate_of(scale, point[d]), box->lower[d]), box->upper[d]);
    }
    decode_points(box, coordinates, 1, point);
}
