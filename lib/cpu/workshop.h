#ifndef THRONG_LIB_CPU_WORKSHOP_H
#define THRONG_LIB_CPU_WORKSHOP_H

#include <throng/detail/workshop.h>

extern const throng_workshop_tools cpu_workshop_tools;

#endif
