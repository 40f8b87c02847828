/* What can be done with a code block of the manual, going by its tag and its text. */
#ifndef THRONG_TESTS_SNIPPETS_H
#define THRONG_TESTS_SNIPPETS_H

#include "pages.h"

typedef enum snippet_kind {
    UNKNOWN,
    NOT_CODE, /* output, a table or a format */
    C_SOURCE,
    C_WITH_MPI,
    SHELL,
    SHELL_WITH_PYTHON,
    SHELL_WITH_MPI,
    SHELL_WITH_NVRTC,
    SHELL_WITH_GPU,
    SHELL_NOT_TO_RUN, /* it would rebuild throng, install, download or submit a job */
    SNIPPET_KINDS
} snippet_kind;

snippet_kind kind_of(const code_block *block);

/* A block whose first line is a comment with only a file's name stands for that file. Else NULL. */
const char *file_name_of(const code_block *block);

#endif
