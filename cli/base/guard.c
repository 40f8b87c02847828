#include "guard.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

#include <throng/support/clock.h>

#include "faults.h"
#include "interrupt.h"
#include "patience.h"
#include "progress.h"
#include "ranks.h"
#include "text.h"

static const double seconds_between_looks = 0.02;

static atomic_bool is_started, is_stopped, shows_from_one;
static _Atomic double timeout;

static throng_solver *_Atomic delivered_solver;
static result_deliverer *deliverer;
static void *deliverer_user;

/* ---- Ending the command ---- */

/* A follower's complaints would be held for rank 0, which it will not meet again. */
static void begin_message(void)
{
    draw_progress_line("");
    fputs("throng: ", stderr);
    if (is_follower())
        fprintf(stderr, "on rank %d: ", job_ranks()->rank);
}

/* As --at takes it. */
static void print_point(const double *point, int dim)
{
    enum { MOST_SHOWN = 4096 };
    for (int d = 0; d < dim && d < MOST_SHOWN; d++)
        fprintf(stderr, "%s%s", d ? "," : "",
                throng_spell(shows_from_one ? point[d] + 1 : point[d]).text);
    fputs(dim > MOST_SHOWN ? ",..\n" : "\n", stderr);
}

static void print_best(const throng_abandoned *abandoned)
{
    const throng_result *best = throng_solver_result(abandoned->solver);
    if (!best || !best->best_point)
        return;
    begin_message();
    fprintf(stderr, "the best %s so far was %s, by %s at the point ",
            best->feasible ? "value" : "violation",
            throng_spell(best->feasible ? best->best_value : best->violation).text,
            best->algorithm);
    print_point(best->best_point, abandoned->dim);
}

/* Returns only if the call has. */
static void end_command(uint64_t call, const char *what, const char *advice)
{
    /* The objective may have stopped within printf. */
    __fsetlocking(stdout, FSETLOCKING_BYCALLER);
    __fsetlocking(stderr, FSETLOCKING_BYCALLER);
    char *reason = format_text("the objective %s", what);
    const throng_abandoned *abandoned = NULL;
    if (throng_abandon_call(call, reason, &abandoned) != THRONG_OK) {
        __fsetlocking(stdout, FSETLOCKING_INTERNAL);
        __fsetlocking(stderr, FSETLOCKING_INTERNAL);
        return;
    }
    begin_message();
    fprintf(stderr, "%s%s", reason, abandoned->point ? " at the point " : "\n");
    if (abandoned->point)
        print_point(abandoned->point, abandoned->dim);
    if (advice)
        complain("%s", advice);
    if (throng_solver_done(abandoned->solver) && abandoned->solver == delivered_solver)
        deliverer(abandoned, deliverer_user);
    else if (throng_solver_done(abandoned->solver))
        print_best(abandoned);
    if (throng_solver_warnings(abandoned->solver))
        complain("the compiler warned:\n%s", throng_solver_warnings(abandoned->solver));
    fflush(stdout);
    _exit((int)unless_interrupted(FAILED));
}

/* ---- Looking at the calls ---- */

typedef struct seen_call {
    throng_call call;
    double seconds, late_seconds;
    bool was_mentioned;
} seen_call;

enum { MOST_CALLS = 2048 };

typedef struct call_list {
    seen_call items[MOST_CALLS]; /* by id */
    size_t count;
} call_list;

typedef struct lookout {
    call_list lists[2], *now, *before;
    double looked;  /* a reading of the clock */
    double longest; /* of the calls that have returned, to within a look */
} lookout;

static void list_call(const throng_call *call, void *user)
{
    call_list *list = user;
    if (list->count < MOST_CALLS)
        list->items[list->count++] = (seen_call){.call = *call};
}

static int compare_ids(const void *one, const void *other)
{
    const uint64_t a = ((const seen_call *)one)->call.id;
    const uint64_t b = ((const seen_call *)other)->call.id;
    return (a > b) - (a < b);
}

static const seen_call *find_call(const call_list *list, const seen_call *like)
{
    return bsearch(like, list->items, list->count, sizeof *like, compare_ids);
}

static void look(lookout *own)
{
    /* Time in which the process was suspended is no call's. */
    const double passed = fmin(throng_seconds() - own->looked, 10 * seconds_between_looks);
    own->looked = throng_seconds();
    call_list *now = own->before;
    const call_list *before = own->before = own->now;
    own->now = now;
    now->count = 0;
    throng_visit_calls(list_call, now);
    qsort(now->items, now->count, sizeof *now->items, compare_ids);
    for (seen_call *seen = now->items; seen < now->items + now->count; seen++) {
        const seen_call *earlier = find_call(before, seen);
        if (earlier)
            *seen = (seen_call){seen->call, earlier->seconds + passed,
                                earlier->call.is_late ? earlier->late_seconds + passed : 0,
                                earlier->was_mentioned};
    }
    for (const seen_call *seen = before->items; seen < before->items + before->count; seen++)
        if (!find_call(now, seen))
            own->longest = fmax(own->longest, seen->seconds + seconds_between_looks);
}

static void judge(seen_call *seen, double longest)
{
    static const char advice[] = "if it is only slow, --timeout SECONDS allows it that long";
    const uint64_t id = seen->call.id;
    switch (judge_call((call_history){seen->seconds, seen->late_seconds, longest,
                                      seen->call.is_first, was_interrupted(), timeout})) {
    case CALL_IS_USUAL:
        break;
    case CALL_IS_SLOW:
        if (!seen->was_mentioned) {
            begin_message();
            fprintf(stderr,
                    "an evaluation has not returned for %.0f s; Ctrl-C ends it and shows its "
                    "point, and --timeout SECONDS sets a limit\n",
                    seen->seconds);
        }
        seen->was_mentioned = true;
        break;
    case CALL_HAS_TIMED_OUT:
        end_command(id, format_text("was still running after %s s", throng_spell(timeout).text),
                    NULL);
        break;
    case CALL_OUTLASTS_SEARCH:
        end_command(
            id,
            format_text("was still running %.0f s after the search was to end", seen->late_seconds),
            was_interrupted() ? NULL : advice);
        break;
    case CALL_IS_STUCK:
        end_command(id,
                    format_text("was still running after %.0f s (over 1,000 times as long as any "
                                "evaluation before)",
                                seen->seconds),
                    advice);
    }
}

/* A thread without a call of its own may be helping with another's, which then cannot return. */
static void blame(lookout *own, const fault *found)
{
    look(own);
    for (const seen_call *seen = own->now->items; seen < own->now->items + own->now->count; seen++)
        if (seen->call.thread == found->thread)
            end_command(seen->call.id, describe_fault(found), NULL);
    usleep(200000);
    look(own);
    const seen_call *oldest = NULL;
    for (const seen_call *seen = own->now->items; seen < own->now->items + own->now->count; seen++)
        if (seen->seconds > (oldest ? oldest->seconds : 0))
            oldest = seen;
    if (oldest)
        end_command(oldest->call.id, describe_fault(found), NULL);
}

static void *watch(void *unused)
{
    static lookout own;
    own.now = &own.lists[0];
    own.before = &own.lists[1];
    own.looked = throng_seconds();
    own.longest = seconds_between_looks;
    fault found = {0};
    while (!is_stopped && !await_fault(seconds_between_looks, &found)) {
        look(&own);
        for (size_t i = 0; i < own.now->count; i++)
            judge(&own.now->items[i], own.longest);
    }
    if (!is_stopped)
        blame(&own, &found);
    let_faults_pass();
    return unused;
}

/* Without a thread to spare, the command goes unguarded. */
void start_guard(void)
{
    if (atomic_exchange(&is_started, true))
        return;
    catch_faults();
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
    else
        let_faults_pass();
}

void stop_guard(void)
{
    is_stopped = true;
    let_faults_pass();
}

exit_status set_guard_timeout(const char *seconds)
{
    double value = 0;
    if (!throng_parse_number(seconds, &value) || !(value >= 1e-3 && value <= 1e9))
        return refuse("timeout takes a number of seconds from 0.001 to 1e9, not '%s'", seconds);
    timeout = value;
    return DONE;
}

void guard_permutations(void)
{
    shows_from_one = true;
}

void deliver_if_abandoned(throng_solver *solver, result_deliverer *deliver, void *user)
{
    deliverer = deliver;
    deliverer_user = user;
    delivered_solver = solver;
}
