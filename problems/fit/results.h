/* What a run hands out, and the arrays behind it. */
#ifndef THRONG_FIT_RESULTS_H
#define THRONG_FIT_RESULTS_H

#include "layout.h"
#include "quantile.h"

typedef struct fit_results {
    throng_fit_report report; /* which owns its note and its warnings */
    throng_fit_group *groups;
    double *measured;
    double *parameters; /* the first of the arrays that tasks write, which share one block */
    size_t block_bytes;
    double *derived;   /* by group: the values, and then their errors */
    double *intervals; /* or NULL, unless they are wanted */
    char **faults;     /* by group, or NULL where the state says it all */
    char device[128];
    bool is_unconfirmed; /* the search of the shared parameters */
    bool is_complete;    /* it may be handed out */
} fit_results;

/* Points the work's arrays of results into such a block. It must know its parameters' count. */
void divide_block(double *block, int group_count, fit_work *work);

/* Evaluates the left sides and the weights, gives each group whose data are unfit its state, and
 * lays out the rows of the others. Free the results and the layout whatever the outcome. */
throng_status take_measurements(const fit_model *model, fit_results *results, row_layout *layout);

/* From the groups as their tasks left them. Fails if none has parameters. */
throng_status conclude_groups(const fit_model *model, const row_layout *layout,
                              fit_results *results);

/* Whether its best is one of many minima, and no second start has reached it. */
bool is_unconfirmed(const fit_group *group);

/* The standard errors that its intervals would reach in a linear model, or NaN. */
double quantile_of(const fit_request *request, student_table *table, const throng_fit_group *group);

/* The standard error of a quantity with these slopes. It is NaN also where the terms cancel to
 * within their rounding. */
double propagate(int n, const throng_fit_group *group, const double *slopes);

/* Returns its value. */
double derive_one(const fit_model *model, int quantity, const double *point, double *slopes);

/* Of a group that has parameters. `block` has room for twice the derived quantities. */
void derive(const fit_model *model, throng_fit_group *group, double *block);

/* Gives each group without a valid point the row to blame, if there is one. */
void blame_rows(const fit_model *model, const row_layout *layout, fit_results *results);

/* In place of any other. Without memory it has none. */
void set_note(fit_results *results, const char *note);

void free_results(fit_results *results);

#endif
