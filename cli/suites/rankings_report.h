/* Presents a suite's rankings, to people and to programs. */
#ifndef CLI_RANKINGS_REPORT_H
#define CLI_RANKINGS_REPORT_H

#include "../base/files.h"
#include "rankings.h"

void print_rankings(const rankings *table);
file_writer write_rankings; /* as CSV, a row per problem and contender */
/* With the keys runs, targets, summary and overall. */
json_t *rankings_json(const rankings *table);

#endif
