/* A rank's slots: threads that each work at one task at a time, and never touch MPI. */
#ifndef THRONG_MPI_SLOTS_H
#define THRONG_MPI_SLOTS_H

#include <time.h>

#include <throng/detail/ranks.h>

typedef struct slot_threads slot_threads;

slot_threads *start_slots(const throng_service *service);
void end_slots(slot_threads *threads); /* which must be idle */

void give_task(slot_threads *threads, int slot, throng_message task);
/* Returns a slot that has answered, or -1 if none has by then; with NULL, by now. */
int take_answer(slot_threads *threads, const struct timespec *until, throng_message *answer);

#endif
