/* A space is the set of a problem's points: a box of real and whole variables, or the permutations
 * of some items, whose bounds are those of the places or a pin. */
#ifndef THRONG_LIB_SPACE_H
#define THRONG_LIB_SPACE_H

#include <math.h>
#include <stdbool.h>

#include <throng/throng.h>

typedef struct variable_space {
    throng_space kind;
    int dim;
    double *lower, *upper;    /* one allocation; NULL until they are set */
    char **names;             /* per variable, once any has one */
    unsigned char *flags;     /* likewise */
    const char *item, *place; /* what messages call a permutation's indices and entries */
} variable_space;

void release_space(variable_space *space);

/* A stride of 0 repeats one pair. The arrays may be the space's own. */
throng_status bound_space(variable_space *space, const double *lower, const double *upper,
                          size_t stride);
throng_status bound_variable(variable_space *space, int index, double lower, double upper);
/* A NULL name leaves it as it is. */
throng_status describe_variable(variable_space *space, int index, const char *name, unsigned flags);
throng_status pin_item(variable_space *space, int item, int place);

static inline unsigned flags_of(const variable_space *space, int index)
{
    return space->flags ? space->flags[index] : 0;
}

/* False without bounds. */
static inline bool is_in_bounds(const variable_space *space, int index, double x)
{
    return space->lower && x >= space->lower[index] && x <= space->upper[index] && isfinite(x);
}

static inline double variable_range(const variable_space *space, int index)
{
    return space->lower ? space->upper[index] - space->lower[index] : INFINITY;
}

/* The size of a point's largest variable, up to 1; or 1 at the origin. */
double point_size(const variable_space *space, const double *point);

/* What a variable's precision is measured against: its value, but no more than its range. Near 0 it
 * is a share of that or of the point's size, since people write 1e10 for no bound at all. */
static inline double variable_size(const variable_space *space, int index, double x,
                                   double of_point)
{
    const double range = variable_range(space, index);
    if (flags_of(space, index) & THRONG_LOG_SCALE)
        return fabs(x);
    const double least = 1e-3 * (range < of_point ? range : of_point);
    return fabs(x) < least ? least : fabs(x) < range ? fabs(x) : range;
}

/* A value a little way from x, within the bounds, on the side that has more room; or x, if the
 * variable is fixed. */
double nearby_value(const variable_space *space, int index, double x, double step);

/* Such as "variable 2 (width)", for messages. */
typedef struct variable_label {
    char text[96];
} variable_label;
variable_label label_variable(const variable_space *space, int index);

/* Whether an objective can take the point at all. The second is whether a search may visit it. */
throng_status check_form_of_point(const variable_space *space, const double *point);
throng_status check_within(const variable_space *space, const double *point);

#endif
