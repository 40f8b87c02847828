/* A rank's part in a suite: its slots do the tasks that rank 0 sends. */
#ifndef CLI_SUITE_HAND_H
#define CLI_SUITE_HAND_H

#include <pthread.h>

#include "../base/ranks.h"
#include "suite_task.h"

/* A message from rank 0. The answer is a JSON object of `status` and `message`, as the library gave
 * them; of `runs`, which are lines of a journal; and of `interrupted`. */
typedef struct suite_order {
    suite_task task;
    bool only_checks;
} suite_order;

typedef struct suite_hand {
    const suite_plan *plan;
    throng_service service;
    pthread_mutex_t lock;
    throng_solver **solvers; /* of each slot, while it searches */
} suite_hand;

/* It must not move. */
void open_suite_hand(const suite_plan *plan, suite_hand *own);
void close_suite_hand(suite_hand *own);

#endif
