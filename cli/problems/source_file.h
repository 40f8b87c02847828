/* A problem whose objective is a .c file, with its data arrays. */
#ifndef CLI_SOURCE_FILE_H
#define CLI_SOURCE_FILE_H

#include "problem.h"

/* Whether it is source, an object file or a library, by its ending. */
bool is_code_file(const char *path);

exit_status create_from_source(throng_context *context, const arguments *args,
                               problem_input *problem);

#endif
