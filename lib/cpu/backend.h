#ifndef THRONG_LIB_CPU_BACKEND_H
#define THRONG_LIB_CPU_BACKEND_H

#include <throng/backend.h>

extern const throng_backend cpu_backend;

bool is_cpu(const throng_backend *backend);

/* For a session whose `advance` is frozen (see ../calls.h): ends each generation under way with the
 * evaluations that it has finished. */
void cpu_salvage(void *opened);

#endif
