/* A fit's tasks. The CPU runs these, and the GPU their namesakes in the model's own program. */
#ifndef THRONG_FIT_TASKS_H
#define THRONG_FIT_TASKS_H

#include <throng/kernel/task.h>

typedef enum fit_task {
    TASK_EXPLORE,
    TASK_JUDGE,
    TASK_POLISH,
    TASK_PREDICT,
    TASK_ADVANCE,
    TASK_SUM_CHUNKS,
    TASK_ADD_CHUNKS,
    TASK_COUNT
} fit_task;

extern const throng_task *const fit_tasks[TASK_COUNT];

/* Room for a descent of any model, on either back end. */
extern const size_t fit_descent_bytes;

#endif
