/* Rows as the kernels read them: group after group, in columns, and each group padded with copies
 * of its last row. A model with states has them in the order of time. */
#ifndef THRONG_FIT_LAYOUT_H
#define THRONG_FIT_LAYOUT_H

#include "model.h"

/* A table's rows, with what decides whether and where each goes. */
typedef struct row_source {
    int rows, group_count;
    const int *groups; /* NULL: all 0 */
    const bool *is_kept;
    const double *inputs[MAX_INPUTS];
    size_t input_step; /* from one row to the next */
    /* Both NULL, or a number per row and response. A weight is 0 where there is no measurement. */
    const double *measured, *weights;
} row_source;

typedef struct row_layout {
    double *cells;
    int64_t stride;
    int column_count;
    fit_group *groups; /* with their rows, measurements and size; else fresh */
    int group_count;
    /* By group: whether slopes are exact, and it has a far input. */
    bool *has_offset;
    bool has_offsets;
    int *origins; /* each place's row of the table, or NONE for padding */
} row_layout;

/* Call free_layout whatever the outcome. */
throng_status lay_out_rows(const fit_model *model, const row_source *source, row_layout *layout);
void free_layout(row_layout *layout);

/* A column for each response. */
static inline double *measured_of(const fit_model *model, const row_layout *layout)
{
    return layout->cells + model->input_count * layout->stride;
}

/* The same, with the square roots of the weights. */
static inline double *roots_of(const fit_model *model, const row_layout *layout)
{
    return measured_of(model, layout) + model->response_count * layout->stride;
}

/* The groups that have one variance: each alone, or all if they share parameters. */
typedef struct group_pool {
    const int *groups;
    int count;
} group_pool;

/* Through a pool's measurements, response by response. */
typedef struct measurement_walk {
    const row_layout *layout;
    const double *roots;
    const int *groups;
    int group_count, response_count, place, end;

    int response, group, row; /* the last is a place in the layout */
    int64_t cell;             /* in the columns of the responses */
} measurement_walk;

/* It begins before the first. */
static inline measurement_walk walk_measurements(const fit_model *model, const row_layout *layout,
                                                 group_pool pool)
{
    return (measurement_walk){layout, roots_of(model, layout), pool.groups, pool.count,
                              .response_count = pool.count > 0 ? model->response_count : 0};
}

static inline bool next_measurement(measurement_walk *at)
{
    for (;;) {
        for (at->row++; at->row >= at->end;) {
            at->response += at->place == at->group_count;
            if (at->response >= at->response_count)
                return false;
            at->place %= at->group_count;
            at->group = at->groups[at->place++];
            at->row = at->layout->groups[at->group].first_row;
            at->end = at->row + at->layout->groups[at->group].rows;
        }
        at->cell = at->response * at->layout->stride + at->row;
        if (at->roots[at->cell] > 0)
            return true;
    }
}

/* One that lies far from 0 for its spread, or NONE. Rate equations have none. */
int find_far_input(const fit_model *model, const row_layout *layout, const fit_group *group);

#endif
