/* A fit's result: for people, as JSON, and as a table. */
#ifndef CLI_FIT_REPORT_H
#define CLI_FIT_REPORT_H

#include "../base/json.h"
#include "fit_input.h"

void print_fit(const posed_fit *fit, bool lists_groups);
void print_fit_json(const posed_fit *fit);
/* That document without its groups. */
json_t *fit_summary_json(const posed_fit *fit);

/* A row per group. The subject is a posed_fit. */
file_writer write_parameter_table;

#endif
