#include "suite_hand.h"

#include <stdlib.h>
#include <string.h>

#include "../base/interrupt.h"

static void show_solver(suite_hand *own, int slot, throng_solver *solver)
{
    pthread_mutex_lock(&own->lock);
    own->solvers[slot] = solver;
    pthread_mutex_unlock(&own->lock);
}

static exit_status add_line(void *lines, saved_run run, json_t *settings)
{
    json_array_append_new(lines, run_line(&run, settings));
    free_saved_run(&run);
    return DONE;
}

static json_t *outcome_json(throng_status status)
{
    return json_pack("{siso}", "status", status, "message",
                     text_json(status == THRONG_OK ? NULL : throng_last_error()));
}

static json_t *search(suite_hand *own, int slot, const suite_task *task)
{
    task_solver opened;
    throng_status status = open_task(own->plan, task, &opened);
    show_solver(own, slot, opened.solver);
    if (status == THRONG_OK)
        status = run_task(&opened);
    show_solver(own, slot, NULL);
    json_t *answer = outcome_json(status);
    json_t *lines = json_array();
    hand_over_runs(own->plan, task, &opened, add_line, lines);
    put(answer, "runs", lines);
    close_task(&opened);
    return answer;
}

static throng_message work(void *user, int slot, throng_message task)
{
    suite_hand *own = user;
    const suite_order *order = (const suite_order *)task.bytes;
    json_t *answer = order->only_checks ? outcome_json(check_task(own->plan, &order->task))
                                        : search(own, slot, &order->task);
    put(answer, "interrupted", json_boolean(was_interrupted()));
    char *text = allocated(json_dumps(answer, JSON_COMPACT));
    json_decref(answer);
    return (throng_message){text, strlen(text)};
}

static void tend(void *user, bool is_cancelled)
{
    suite_hand *own = user;
    if (!is_cancelled && !was_interrupted())
        return;
    pthread_mutex_lock(&own->lock);
    for (int slot = 0; slot < own->service.slots; slot++)
        throng_solver_request_stop(own->solvers[slot]);
    pthread_mutex_unlock(&own->lock);
}

void open_suite_hand(const suite_plan *plan, suite_hand *own)
{
    const int slots = searches_at_once(plan);
    *own = (suite_hand){plan,
                        {slots, work, tend, own},
                        PTHREAD_MUTEX_INITIALIZER,
                        allocate((size_t)slots, sizeof(throng_solver *))};
}

void close_suite_hand(suite_hand *own)
{
    free(own->solvers);
}
