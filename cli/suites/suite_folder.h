/* A suite that is a folder of instance files, with a table of their best known values. */
#ifndef CLI_SUITE_FOLDER_H
#define CLI_SUITE_FOLDER_H

#include "suite.h"

exit_status load_suite_folder(throng_context *context, const arguments *args, problem_suite *suite);
void free_suite_problem(suite_problem *problem);

/* Copies the files as they were read to a folder, which is then the same suite. */
exit_status copy_suite_folder(const problem_suite *suite, const char *path);

#endif
