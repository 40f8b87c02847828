#ifndef THRONG_GPU_WORKSHOP_H
#define THRONG_GPU_WORKSHOP_H

#include <throng/detail/workshop.h>

extern const throng_workshop_tools cuda_workshop_tools;

#endif
