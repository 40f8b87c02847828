/* What the names in a model's formulas mean. */
#ifndef THRONG_FIT_NAMES_H
#define THRONG_FIT_NAMES_H

#include "model.h"

/* For left sides and weights, which see only columns; and for right sides. */
throng_scope scope_of_columns(const fit_model *model);
throng_scope scope_of_all(const fit_model *model);

/* Each gives a place, or NONE. A column's name may differ in case, if only one does. */
int find_exact_column(const fit_request *request, const char *name);
int find_fit_column(const fit_request *request, const char *name);
int find_parameter(const fit_request *request, const char *name);
int find_state(const fit_model *model, const char *name);
int find_definition(const fit_model *model, const char *name);

/* Appends the columns' names to the error message, and returns its status. */
throng_status list_columns(const fit_request *request);

#endif
