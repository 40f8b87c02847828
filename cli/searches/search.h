/* Runs a solver as the command line says, and hands its result over. */
#ifndef CLI_SEARCH_H
#define CLI_SEARCH_H

#include "report.h"

/* Fills in the summary and the runs of `ended`, and the labels of its clustering. */
exit_status search_and_report(const arguments *args, ended_search *ended);

/* result_writer.c. Saves it, with copies of its inputs, in a folder that has been claimed. */
exit_status save_result_folder(const char *folder, const arguments *args,
                               const ended_search *search);

#endif
