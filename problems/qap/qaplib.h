/* QAPLIB's instance files: n, the flows, then the distances. See docs/formats.md. */
#ifndef THRONG_QAPLIB_H
#define THRONG_QAPLIB_H

#include <throng/plugin.h>

throng_status read_qaplib(const throng_host *host, throng_context *context, const char *path,
                          throng_problem **problem);

#endif
