#include "fit_curves.h"

#include <math.h>
#include <string.h>

enum { MOST_CURVES = 200, EVEN_POINTS = 400, LOGARITHMIC_POINTS = 100 };

/* Of an input within a group. Without a row, it is the wrong way round. */
typedef struct extent {
    double low, high, least_positive;
} extent;

/* By group and input. */
static extent *measure_inputs(const fit_input *fit, const fit_curves *curves)
{
    const size_t width = (size_t)fit->outline->input_count;
    extent *extents = allocate((size_t)fit->outline->group_count * width, sizeof *extents);
    for (size_t i = 0; i < (size_t)fit->outline->group_count * width; i++)
        extents[i] = (extent){INFINITY, -INFINITY, INFINITY};
    for (size_t row = 0; row < (size_t)curves->rows; row++) {
        const double *inputs = curves->inputs + row * width;
        extent *own = extents + (size_t)curves->groups[row] * width;
        for (size_t i = 0; i < width; i++)
            own[i] = (extent){fmin(own[i].low, inputs[i]), fmax(own[i].high, inputs[i]),
                              fmin(own[i].least_positive, inputs[i] > 0 ? inputs[i] : INFINITY)};
    }
    return extents;
}

static int choose_axis(const fit_input *fit, const extent *extents)
{
    const size_t width = (size_t)fit->outline->input_count;
    int axis = fit->outline->state_count > 0 ? 0 : NO_AXIS;
    for (size_t i = 0;
         i < (size_t)fit->outline->group_count * width && fit->outline->state_count == 0; i++) {
        if (!(extents[i].low < extents[i].high))
            continue;
        if (axis != NO_AXIS && axis != (int)(i % width))
            return NO_AXIS;
        axis = (int)(i % width);
    }
    return axis;
}

static void add_point(const fit_input *fit, fit_curves *curves, int group, const extent *own,
                      double place)
{
    const int width = fit->outline->input_count;
    for (int i = 0; i < width; i++)
        curves->inputs[(size_t)curves->rows * (size_t)width + (size_t)i] =
            i == curves->axis               ? place
            : fit->outline->state_count > 0 ? NAN
                                            : own[i].low;
    curves->groups[curves->rows++] = group;
}

/* With states, the other inputs carry on from the table's rows. Some points suit a logarithmic
 * axis. */
static void add_curve(const fit_input *fit, fit_curves *curves, int group, const extent *own)
{
    const extent along = own[curves->axis];
    const double low = fit->outline->state_count > 0 ? fit->outline->start_time : along.low;
    for (int i = 0; i < EVEN_POINTS && low < along.high; i++) {
        const double share = i / (EVEN_POINTS - 1.0);
        add_point(fit, curves, group, own, low * (1 - share) + along.high * share);
    }
    const double ratio = along.high / along.least_positive;
    for (int i = 0; i < LOGARITHMIC_POINTS && low >= 0 && ratio > 100; i++)
        add_point(fit, curves, group, own,
                  along.least_positive * pow(ratio, (double)i / LOGARITHMIC_POINTS));
}

/* With states, the curves' inputs carry on from the rows of their groups, which thus go first. */
static exit_status trace_bands(const fit_input *fit, fit_curves *curves)
{
    const size_t width = (size_t)fit->outline->input_count;
    const size_t responses = (size_t)fit->outline->response_count;
    const int table_rows = fit->outline->table->rows;
    const size_t room = (size_t)(curves->rows - (fit->outline->state_count > 0 ? 0 : table_rows));
    double *inputs = allocate(room * width, sizeof(double));
    int *groups = allocate(room, sizeof(int));
    size_t count = 0;
    for (int row = curves->rows - (int)room; row < curves->rows; row++) {
        if (curves->groups[row] >= MOST_CURVES)
            continue;
        memcpy(inputs + count * width, curves->inputs + (size_t)row * width,
               width * sizeof(double));
        groups[count++] = curves->groups[row];
    }
    double *bands = allocate(2 * count * responses, sizeof(double));
    curves->confidence = bands + (count - (size_t)(curves->rows - table_rows)) * responses;
    curves->prediction = curves->confidence + count * responses;
    return from_library(throng_fit_bands(fit->handle, inputs, groups, (int)count, bands,
                                         bands + count * responses));
}

exit_status trace_curves(const fit_input *fit, fit_curves *curves)
{
    const size_t width = (size_t)fit->outline->input_count;
    const size_t room =
        (size_t)fit->outline->table->rows + MOST_CURVES * (EVEN_POINTS + LOGARITHMIC_POINTS);
    *curves = (fit_curves){
        .rows = fit->outline->table->rows,
        .inputs = allocate(room * width, sizeof(double)),
        .groups = allocate(room, sizeof(int)),
        .values = allocate(room * (size_t)fit->outline->response_count, sizeof(double))};
    for (size_t i = 0; i < width; i++)
        for (size_t row = 0; row < (size_t)curves->rows; row++)
            curves->inputs[row * width + i] = fit->outline->input_values[i][row];
    if (fit->outline->groups)
        memcpy(curves->groups, fit->outline->groups, (size_t)curves->rows * sizeof(int));

    extent *extents = measure_inputs(fit, curves);
    curves->axis = choose_axis(fit, extents);
    for (int g = 0; g < fit->outline->group_count && g < MOST_CURVES && curves->axis != NO_AXIS;
         g++)
        add_curve(fit, curves, g, extents + (size_t)g * width);
    if (curves->rows > fit->outline->table->rows)
        TRY(trace_bands(fit, curves));
    return from_library(throng_fit_predict(fit->handle, curves->inputs, curves->groups,
                                           curves->rows, curves->values));
}
