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

#endif
