#include "space.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/options.h>
#include <throng/support/text.h>

void release_space(variable_space *space)
{
    for (int d = 0; space->names && d < space->dim; d++)
        free(space->names[d]);
    free(space->names);
    free(space->flags);
    free(space->lower);
}

variable_label label_variable(const variable_space *space, int index)
{
    variable_label label;
    const char *name = space->names ? space->names[index] : NULL;
    snprintf(label.text, sizeof label.text, name ? "variable %d (%s)" : "variable %d", index + 1,
             name);
    return label;
}

/* ---- Variables ---- */

static throng_status check_index(const variable_space *space, int index)
{
    if (index < 0 || index >= space->dim)
        return fail(THRONG_ERROR_INPUT, "a variable's index must be from 0 to %d, not %d",
                    space->dim - 1, index);
    return THRONG_OK;
}

static throng_status check_bound_pair(int index, double lower, double upper)
{
    if (!(lower < INFINITY && upper > -INFINITY))
        return fail(THRONG_ERROR_INPUT, "variable %d: no finite number lies in [%g, %g]", index + 1,
                    lower, upper);
    if (lower > upper)
        return fail(THRONG_ERROR_INPUT,
                    "variable %d: the lower bound %s is above the upper bound %s", index + 1,
                    throng_spell(lower).text, throng_spell(upper).text);
    return THRONG_OK;
}

throng_status bound_space(variable_space *space, const double *lower, const double *upper,
                          size_t stride)
{
    const size_t dim = (size_t)space->dim;
    for (size_t d = 0; d < dim; d++)
        TRY(check_bound_pair((int)d, lower[d * stride], upper[d * stride]));
    double *bounds = malloc(2 * dim * sizeof *bounds);
    if (!bounds)
        return fail_memory();
    for (size_t d = 0; d < dim; d++) {
        bounds[d] = lower[d * stride];
        bounds[dim + d] = upper[d * stride];
    }
    free(space->lower);
    space->lower = bounds;
    space->upper = bounds + dim;
    return THRONG_OK;
}

throng_status bound_variable(variable_space *space, int index, double lower, double upper)
{
    TRY(check_index(space, index));
    TRY(check_bound_pair(index, lower, upper));
    if (!space->lower)
        return fail(THRONG_ERROR_ORDER, "the problem has no bounds");
    space->lower[index] = lower;
    space->upper[index] = upper;
    return THRONG_OK;
}

static throng_status name_variable(variable_space *space, int index, const char *name)
{
    if (!throng_is_name(name, "_") || strlen(name) >= THRONG_NAME_LIMIT)
        return fail(THRONG_ERROR_INPUT,
                    "'%s' cannot name a variable: it takes a letter, then up to %d letters, digits "
                    "or '_'",
                    name, THRONG_NAME_LIMIT - 2);
    for (int d = 0; space->names && d < space->dim; d++)
        if (d != index && space->names[d] && strcmp(space->names[d], name) == 0)
            return fail(THRONG_ERROR_INPUT, "variables %d and %d are both named '%s'", d + 1,
                        index + 1, name);
    if (!space->names && !(space->names = calloc((size_t)space->dim, sizeof(char *))))
        return fail_memory();
    char *copy = strdup(name);
    if (!copy)
        return fail_memory();
    free(space->names[index]);
    space->names[index] = copy;
    return THRONG_OK;
}

throng_status describe_variable(variable_space *space, int index, const char *name, unsigned flags)
{
    TRY(check_index(space, index));
    if (flags & ~(unsigned)(THRONG_INTEGER | THRONG_LOG_SCALE))
        return fail(THRONG_ERROR_INPUT, "unknown flags %#x", flags);
    if (flags && !space->flags && !(space->flags = calloc((size_t)space->dim, 1)))
        return fail_memory();
    if (name)
        TRY(name_variable(space, index, name));
    if (space->flags)
        space->flags[index] = (unsigned char)flags;
    return THRONG_OK;
}

throng_status pin_item(variable_space *space, int item, int place)
{
    const int n = space->dim;
    if (item < 0 || item >= n || place < 0 || place >= n)
        return fail(THRONG_ERROR_INPUT,
                    "a pin takes an item and a place from 0 to %d, not %d and %d", n - 1, item,
                    place);
    for (int other = 0; other < n; other++) {
        const bool pinned = space->lower[other] == space->upper[other];
        if (pinned && other == item && space->lower[other] != place)
            return fail(THRONG_ERROR_INPUT, "item %d is already pinned elsewhere", item + 1);
        if (pinned && other != item && space->lower[other] == place)
            return fail(THRONG_ERROR_INPUT, "items %d and %d are pinned to the same place",
                        other + 1, item + 1);
    }
    return bound_variable(space, item, place, place);
}

/* ---- Points ---- */

double point_size(const variable_space *space, const double *point)
{
    double largest = 0;
    for (int d = 0; d < space->dim && largest < 1; d++)
        largest = fabs(point[d]) > largest ? fabs(point[d]) : largest;
    return largest > 0 && largest < 1 ? largest : 1;
}

double nearby_value(const variable_space *space, int index, double x, double step)
{
    const double above = space->lower ? space->upper[index] - x : INFINITY;
    const double below = space->lower ? x - space->lower[index] : INFINITY;
    const double room = fmax(above, below);
    const double length = flags_of(space, index) & THRONG_INTEGER ? fmin(ceil(step), floor(room))
                                                                  : fmin(step, room / 2);
    return above >= below ? x + length : x - length;
}

/* `holders` has a zero for each place, and gets its item from 1. */
static throng_status check_distinct(const variable_space *space, const double *point, int *holders)
{
    for (int item = 0; item < space->dim; item++) {
        if (!(point[item] >= 0 && point[item] < space->dim && point[item] == floor(point[item])))
            return fail(THRONG_ERROR_INPUT, "%s %d: %s is not a whole number from 0 to %d",
                        space->item, item + 1, throng_spell(point[item]).text, space->dim - 1);
        int *holder = &holders[(int)point[item]];
        if (*holder)
            return fail(THRONG_ERROR_INPUT, "%ss %d and %d have the same %s", space->item, *holder,
                        item + 1, space->place);
        *holder = item + 1;
    }
    return THRONG_OK;
}

throng_status check_form_of_point(const variable_space *space, const double *point)
{
    if (space->kind != THRONG_PERMUTATIONS)
        return THRONG_OK;
    int *holders = calloc((size_t)space->dim, sizeof *holders);
    const throng_status status = holders ? check_distinct(space, point, holders) : fail_memory();
    free(holders);
    return status;
}

throng_status check_within(const variable_space *space, const double *point)
{
    for (int d = 0; space->lower && d < space->dim; d++) {
        const bool is_outside = !is_in_bounds(space, d, point[d]);
        if (is_outside && space->kind == THRONG_PERMUTATIONS)
            return fail(THRONG_ERROR_INPUT, "the start moves %s %d, which is pinned", space->item,
                        d + 1);
        if (is_outside)
            return fail(THRONG_ERROR_INPUT, "%s: the start %s is outside the bounds [%s, %s]",
                        label_variable(space, d).text, throng_spell(point[d]).text,
                        throng_spell(space->lower[d]).text, throng_spell(space->upper[d]).text);
        if (flags_of(space, d) & THRONG_INTEGER && point[d] != floor(point[d]))
            return fail(THRONG_ERROR_INPUT, "%s: the start %s is not an integer",
                        label_variable(space, d).text, throng_spell(point[d]).text);
    }
    return THRONG_OK;
}
