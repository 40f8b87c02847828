#include "suite_dealer.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/interrupt.h"
#include "../base/text.h"
#include "suite_hand.h"

typedef struct dealer {
    suite_record *record;
    throng_ranks *ranks;
    suite_order *orders; /* that each slot is at */
    exit_status status;
} dealer;

static bool is_ending(const dealer *own)
{
    return own->status != DONE || was_interrupted();
}

static exit_status take_failure(const dealer *own, int slot, throng_status status,
                                const char *message)
{
    const suite_order *order = &own->orders[slot];
    if (order->only_checks) {
        complain_of_task(own->record->plan, &order->task, message);
        return BAD_INPUT;
    }
    if (status == THRONG_ERROR_INPUT) {
        fail_task(own->record, &order->task, message);
        return DONE;
    }
    char *blamed = format_text("on rank %d: %s", own->ranks->slot_ranks[slot], message);
    fail_task(own->record, &order->task, blamed);
    free(blamed);
    return FAILED;
}

static exit_status take_answer(const dealer *own, int slot, const json_t *answer)
{
    const int rank = own->ranks->slot_ranks[slot];
    if (!answer)
        return fail("on rank %d: an answer was past 2 GiB", rank);
    size_t index = 0;
    json_t *line = NULL;
    json_array_foreach (json_object_get(answer, "runs"), index, line) {
        saved_run run;
        json_t *settings = NULL;
        if (parse_run_line(line, &run, &settings))
            TRY(record_run(own->record, run, json_incref(settings)));
    }
    if (is_ending(own))
        return DONE;
    if (json_is_true(json_object_get(answer, "interrupted")))
        return fail("rank %d was interrupted", rank);
    const throng_status status =
        (throng_status)json_integer_value(json_object_get(answer, "status"));
    return status == THRONG_OK
               ? DONE
               : take_failure(own, slot, status,
                              json_string_value(json_object_get(answer, "message")));
}

static void send_order(const dealer *own, int slot, const suite_task *task, bool only_checks)
{
    suite_order *order = allocate(1, sizeof *order);
    order->task = *task;
    order->only_checks = only_checks;
    own->orders[slot] = *order;
    own->ranks->assign(own->ranks, slot, (throng_message){(char *)order, sizeof *order});
}

static void deal(dealer *own, const suite_task *tasks, int count, bool only_checks)
{
    throng_ranks *ranks = own->ranks;
    for (int next = 0; ranks->busy_count > 0 || (next < count && !is_ending(own));) {
        for (int slot; next < count && !is_ending(own) && (slot = ranks->idle_slot(ranks)) >= 0;)
            send_order(own, slot, &tasks[next++], only_checks);
        if (is_ending(own))
            ranks->cancel(ranks);
        throng_message text;
        const int slot = ranks->collect(ranks, &text);
        if (slot < 0)
            continue;
        json_t *answer = text.bytes ? json_loadb(text.bytes, text.size, 0, NULL) : NULL;
        const exit_status status = take_answer(own, slot, answer);
        own->status = own->status != DONE ? own->status : status;
        json_decref(answer);
        free(text.bytes);
    }
}

/* ---- Agreeing on the plan ---- */

static json_t *share_plan(throng_ranks *ranks, const suite_plan *plan)
{
    json_t *own = json_pack("{ssso}", "backend", plan->backend, "suite", plan_json(plan));
    char *text = allocated(json_dumps(own, JSON_COMPACT));
    json_decref(own);
    throng_message message = {text, strlen(text)};
    ranks->share(ranks, &message);
    json_t *shared = allocated(json_loadb(message.bytes, message.size, 0, NULL));
    free(message.bytes);
    return shared;
}

static exit_status adopt_plan(const json_t *shared, suite_plan *plan, throng_spelling *device)
{
    throng_ranks *ranks = job_ranks();
    plan->backend = json_string_value(json_object_get(shared, "backend"));
    if (!plan->device && strcasecmp(plan->backend, "cpu") != 0) {
        const int index = ranks->device(ranks, plan->context, plan->backend);
        char name[256];
        TRY(from_library(
            throng_context_describe(plan->context, plan->backend, index, name, sizeof name)));
        *device = throng_spell(index);
        plan->device = device->text;
    }
    json_t *own = plan_json(plan);
    const char *difference = difference_of_plans(json_object_get(shared, "suite"), own);
    const exit_status status =
        difference ? refuse("the suite differs from rank 0's (%s)", difference) : DONE;
    json_decref(own);
    return status;
}

exit_status follow_suite(const suite_plan *plan)
{
    throng_ranks *ranks = job_ranks();
    TRY(meet_ranks(DONE));
    json_t *shared = share_plan(ranks, plan);
    suite_plan adopted = *plan;
    throng_spelling device;
    const exit_status status = meet_ranks(adopt_plan(shared, &adopted, &device));
    if (status == DONE) {
        suite_hand hand;
        open_suite_hand(&adopted, &hand);
        ranks->serve(ranks, &hand.service);
        close_suite_hand(&hand);
    }
    json_decref(shared);
    return status;
}

exit_status deal_suite(suite_record *record)
{
    throng_ranks *ranks = job_ranks();
    TRY(meet_ranks(DONE));
    json_decref(share_plan(ranks, record->plan));
    TRY(meet_ranks(DONE));
    suite_hand hand;
    open_suite_hand(record->plan, &hand);
    ranks->serve(ranks, &hand.service);

    dealer own = {record, ranks, allocate((size_t)ranks->slot_count, sizeof(suite_order)), DONE};
    int count = 0;
    suite_task *tasks = list_tasks(record, &count);
    int check_count = count;
    suite_task *checks = tasks_to_check(record->plan, tasks, &check_count);
    deal(&own, checks, check_count, true);
    deal(&own, tasks, count, false);
    ranks->shut_down(ranks);
    close_suite_hand(&hand);
    free(checks);
    free(tasks);
    free(own.orders);
    return own.status;
}
