/* A square table of flows or distances, with its labels. The rules are in docs/formats.md. */
#ifndef CLI_MATRIX_H
#define CLI_MATRIX_H

#include "../base/files.h"
#include "../base/labels.h"

typedef enum matrix_role { FLOWS, DISTANCES } matrix_role;

typedef struct matrix {
    int size;
    double *values; /* row-major, with the columns in the order of the rows */
    label_list labels;
    bool triangular; /* one side of the diagonal was empty, and the other was not */
} matrix;

/* Call free_matrix whatever the outcome. */
exit_status parse_matrix(const char *path, const file_content *content, matrix_role role,
                         matrix *result);
void free_matrix(matrix *square);

bool is_symmetric(const matrix *square);

#endif
