/* One descent by finite differences, as a machine that asks for rows and is told their evaluations.
 * It samples a start, and then takes turns: a batch of probes gives the slopes, a model gives a
 * direction, and a line search gives the next point. Its whole state is one array of bytes. */
#ifndef DESCENT_STEPS_H
#define DESCENT_STEPS_H

#include <throng/plugin.h>

typedef enum descent_phase {
    DESCENT_ENDED,
    DESCENT_SAMPLING,
    DESCENT_PROBING,
    DESCENT_STEPPING
} descent_phase;

typedef struct descent_state {
    int n, phase;
    int wanted, told; /* rows of this phase */
    int is_disturbed; /* the core replaced a row of this batch, so the rest is asked for again */
    int order;        /* of the differences: 1 is forward and 2 central */
    int is_coarse;    /* their steps are long, for values with much rounding */
    int iterations, lagging; /* the second counts those in a row that could not reach the record */
    int updates;             /* of the model, since it was last reset */
    int has_moved;           /* since the last slopes, by `step` */
    int has_gained;          /* since that reset */
    int has_gradient;        /* the objective gave the slopes at x */
    double margin; /* by which it aims inside constraints, as a share of the variables' sizes */
    double cost;   /* of x */
    double merit, slope;                               /* of the line search, at x */
    double length, kept_length, kept_merit, kept_cost; /* of its trial, and its best so far */
} descent_state;

typedef struct descent_model descent_model;

/* Only the `n` variables that can move have slopes and steps. Those are measured in `units`. */
typedef struct descent_view {
    const throng_shape *shape;
    const double *lower, *upper;
    const descent_model *model;
    descent_state *own;
    int n, m; /* the second counts constraints */
    int *axes;
    double *x, *kept_x, *first_row; /* whole rows of coordinates */
    double *numbers, *kept_numbers,
        *told_numbers; /* the value, signed to be minimised, and the constraints */
    double *slopes;    /* a row for each of those */
    double *units, *sizes, *direction, *step, *kept_gradient;
    double *exact;  /* room for what a shape's find_slopes writes */
    double *memory; /* the model's */
} descent_view;

struct descent_model {
    size_t (*memory_size)(int n, int m); /* in doubles, which are zeroed to reset it */
    /* Learns from `step` if there was one. Then sets the direction, with the merit and its slope
     * along that; or returns false. */
    bool (*direct)(const descent_view *view);
    double (*merit)(const descent_view *view, const double *numbers);
    bool takes_any_length; /* otherwise the direction is the longest step, and the best guess */
};

extern const descent_model lbfgs_model, sqp_model;

/* The variables and constraints together that sqp_model can take. */
enum { SQP_LARGEST_SIZE = 400 };

int descent_count_free(const throng_shape *shape);
size_t descent_bytes(const throng_shape *shape, const descent_model *model);
descent_view descent_view_of(const throng_host_search *search, const descent_model *model,
                             void *state);

/* From a point, or without one from anywhere. */
void descent_begin(const descent_view *view, throng_host_search *search, const double *point);
/* From the best of the next `count` rows, which the core replaces by the user's starts. */
void descent_begin_at_starts(const descent_view *view, int count);

/* Writes up to `most` rows, or none if the descent has ended. One that cannot beat `record`,
 * the best cost that others have found, ends early. */
int descent_ask(const descent_view *view, double record, double *rows, int most);
void descent_tell(const descent_view *view, int row, const double *coordinates,
                  const throng_evaluation *evaluation);

/* The evaluations that differences would have taken so far, if the slopes come from formulas. */
static inline double descent_saving(const descent_view *view)
{
    return view->shape->find_slopes ? (1.0 + view->own->iterations) * view->n : 0;
}

/* Where a descent stands, or NULL if that is not feasible. */
const double *descent_point(const descent_view *view);

/* The room from x to its bounds along an axis, in units. */
static inline double descent_room(const descent_view *view, int i, const double *bounds)
{
    return (bounds[view->axes[i]] - view->x[view->axes[i]]) / view->units[i];
}

#endif
