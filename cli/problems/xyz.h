/* Atoms in the XYZ format: their number, a comment line, and then an element, x, y and z each. */
#ifndef CLI_XYZ_H
#define CLI_XYZ_H

#include <stdio.h>

#include "../base/flags.h"

/* The caller frees the values whatever the outcome. */
exit_status read_xyz(const char *path, number_list *point);
void write_xyz(FILE *stream, const double *point, int atoms, double energy);

#endif
