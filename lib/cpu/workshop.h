#ifndef THRONG_LIB_CPU_WORKSHOP_H
#define THRONG_LIB_CPU_WORKSHOP_H

#include <throng/detail/workshop.h>

extern const throng_workshop_tools cpu_workshop_tools;

/* Within a task: which of its workshop's threads this is, from 0. */
int workshop_thread(void);

#endif
