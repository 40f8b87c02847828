#ifndef THRONG_FIT_HANDLE_H
#define THRONG_FIT_HANDLE_H

#include "rounds.h"

struct throng_fit {
    throng_context *context;
    fit_request request;
    fit_watch watch;

    /* These follow from the request, and go when it changes. */
    fit_model *model; /* or NULL */
    throng_fit_outline outline;
    const char **names; /* behind the outline */
    const double *input_values[MAX_INPUTS];
    fit_results results;
    bool has_results;
};

/* Its columns, its groups and its table. */
void drop_data(throng_fit *fit);

/* As read_model, and then it reads those of the table's columns that the model uses. */
throng_status read_model_and_columns(fit_request *request, fit_model **model);

#endif
