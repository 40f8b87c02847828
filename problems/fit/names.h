/* What the names in a model's formulas mean. */
#ifndef THRONG_LIB_FIT_NAMES_H
#define THRONG_LIB_FIT_NAMES_H

#include "model.h"

typedef struct model_scope {
    formula_scope scope; /* first, so that a pointer to it is one to this */
    const fit_model *model;
} model_scope;

/* For left sides and weights, which see only columns; and for right sides. */
model_scope scope_of_columns(const fit_model *model);
model_scope scope_of_all(const fit_model *model);

/* Each gives a place, or NONE. A column's name may differ in case, if only one does. */
int find_exact_column(const fit_request *request, const char *name);
int find_fit_column(const fit_request *request, const char *name);
int find_parameter(const fit_request *request, const char *name);
int find_state(const fit_model *model, const char *name);
int find_definition(const fit_model *model, const char *name);

/* Appends the columns' names to the error message, and returns its status. */
throng_status list_columns(const fit_request *request);

#endif
