#ifndef THRONG_GPU_QUEUE_H
#define THRONG_GPU_QUEUE_H

#include <throng/queue.h>

extern const throng_queue_operations cuda_queue_operations;

#endif
