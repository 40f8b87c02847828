#ifndef THRONG_LIB_CPU_BACKEND_H
#define THRONG_LIB_CPU_BACKEND_H

#include <throng/backend.h>

extern const throng_backend cpu_backend;

#endif
