/* Atoms in the XYZ format: their number, a comment line, and then an element, x, y and z each. */
#ifndef ATOMS_XYZ_H
#define ATOMS_XYZ_H

#include <throng/plugin.h>

throng_status read_xyz(const throng_problem *problem, const struct throng_file *file,
                       double *point);
throng_status write_xyz(const throng_problem *problem, const char *path, const double *point,
                        double energy, FILE *out);

#endif
