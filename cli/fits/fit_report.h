/* A fit's result: for people, as JSON, and as a table. */
#ifndef CLI_FIT_REPORT_H
#define CLI_FIT_REPORT_H

#include "../base/json.h"
#include "fit_input.h"

void print_fit(const fit_input *fit, bool lists_groups);
void print_fit_json(const fit_input *fit);
/* That document without its groups. */
json_t *fit_summary_json(const fit_input *fit);

/* A row per group. The subject is a fit_input. */
file_writer write_parameter_table;

/* fit_warnings.c. An array of strings. For a group without parameters, it says why. */
json_t *fit_warnings(const fit_input *fit, int group);
/* The same between semicolons. The caller frees it. */
char *joined_warnings(const fit_input *fit, int group);

#endif
