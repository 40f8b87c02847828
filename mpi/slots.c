#include "slots.h"

#include <pthread.h>
#include <stdlib.h>

#include "waiting.h"

typedef enum slot_state { IDLE, HAS_TASK, HAS_ANSWER, ENDING } slot_state;

typedef struct slot_thread {
    slot_threads *all;
    pthread_t thread;
    pthread_cond_t called;
    slot_state state;
    throng_message message;
} slot_thread;

struct slot_threads {
    throng_service service;
    pthread_mutex_t lock; /* of the states and the messages */
    pthread_cond_t answered;
    slot_thread slots[];
};

static void *serve(void *subject)
{
    slot_thread *own = subject;
    slot_threads *all = own->all;
    pthread_mutex_lock(&all->lock);
    while (own->state != ENDING) {
        if (own->state != HAS_TASK) {
            pthread_cond_wait(&own->called, &all->lock);
            continue;
        }
        const throng_message task = own->message;
        pthread_mutex_unlock(&all->lock);
        const throng_message answer =
            task.bytes ? all->service.work(all->service.user, (int)(own - all->slots), task) : task;
        free(task.bytes);
        pthread_mutex_lock(&all->lock);
        own->message = answer;
        own->state = HAS_ANSWER;
        pthread_cond_signal(&all->answered);
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

slot_threads *start_slots(const throng_service *service)
{
    slot_threads *all = required(malloc(sizeof *all + (size_t)service->slots * sizeof *all->slots));
    *all = (slot_threads){*service, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    for (slot_thread *own = all->slots; own < all->slots + service->slots; own++) {
        *own = (slot_thread){.all = all, .called = PTHREAD_COND_INITIALIZER};
        required(pthread_create(&own->thread, NULL, serve, own) == 0 ? own : NULL);
    }
    return all;
}

static void call(slot_thread *own, slot_state state, throng_message task)
{
    pthread_mutex_lock(&own->all->lock);
    own->state = state;
    own->message = task;
    pthread_mutex_unlock(&own->all->lock);
    pthread_cond_signal(&own->called);
}

void end_slots(slot_threads *threads)
{
    for (slot_thread *own = threads->slots; own < threads->slots + threads->service.slots; own++) {
        call(own, ENDING, (throng_message){0});
        pthread_join(own->thread, NULL);
    }
    free(threads);
}

void give_task(slot_threads *threads, int slot, throng_message task)
{
    call(&threads->slots[slot], HAS_TASK, task);
}

static int answered_slot(const slot_threads *threads)
{
    for (int slot = 0; slot < threads->service.slots; slot++)
        if (threads->slots[slot].state == HAS_ANSWER)
            return slot;
    return -1;
}

int take_answer(slot_threads *threads, const struct timespec *until, throng_message *answer)
{
    pthread_mutex_lock(&threads->lock);
    if (answered_slot(threads) < 0 && until)
        pthread_cond_clockwait(&threads->answered, &threads->lock, CLOCK_MONOTONIC, until);
    const int slot = answered_slot(threads);
    if (slot >= 0) {
        *answer = threads->slots[slot].message;
        threads->slots[slot].state = IDLE;
    }
    pthread_mutex_unlock(&threads->lock);
    return slot;
}
