/* Lays a convergence chart out as a gnuplot script. */
#ifndef CLI_CONVERGENCE_SCRIPT_H
#define CLI_CONVERGENCE_SCRIPT_H

#include "convergence.h"
#include "gnuplot.h"

exit_status draw_convergence(const convergence *chart, picture_format format, const char *path);

#endif
