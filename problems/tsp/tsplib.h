/* Reads TSPLIB's format (Reinelt, 1991). The rules are in docs/formats.md. */
#ifndef TSP_TSPLIB_H
#define TSP_TSPLIB_H

#include "tour.h"

throng_status read_tsplib(const throng_host *host, throng_context *context, const char *path,
                          throng_problem **problem);

#endif
