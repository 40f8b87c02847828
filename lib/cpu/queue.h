#ifndef THRONG_LIB_CPU_QUEUE_H
#define THRONG_LIB_CPU_QUEUE_H

#include <throng/queue.h>

extern const throng_queue_operations cpu_queue_operations;

/* Within a task: which of its compute queue's threads this is, from 0. */
int queue_thread(void);

#endif
