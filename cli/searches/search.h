/* Runs a solver as the command line says, and hands its result over. */
#ifndef CLI_SEARCH_H
#define CLI_SEARCH_H

#include "report.h"

/* Fills in the summary and the runs of `ended`, and the labels of its clustering. */
exit_status search_and_report(const arguments *args, ended_search *ended);

#endif
