/* Presents a suite's standings, to people and to programs. */
#ifndef CLI_STANDINGS_REPORT_H
#define CLI_STANDINGS_REPORT_H

#include "../base/files.h"
#include "standings.h"

void print_standings(const standings *table);
file_writer write_standings; /* as CSV, a row per problem and contender */
/* With the keys runs, targets, summary and overall. */
json_t *standings_json(const standings *table);

#endif
