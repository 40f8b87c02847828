#include "gathering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/clock.h>
#include <throng/support/error.h>

typedef struct report_head {
    int runs;
    throng_status outcome;
    throng_setting options[COMMON_OPTION_COUNT];
} report_head;

/* The results point into the messages. */
typedef struct report {
    throng_message message;
    const report_head *head; /* NULL until it has come */
    const char *failure, *warnings;
    int first_run;
} report;

typedef struct gathering {
    double entered, opened;               /* readings of the clock */
    double longest_setup, longest_search; /* of any part */
    int count;
    report reports[];
} gathering;

enum { TEXT_COUNT = 7 };

static void list_texts(throng_result *result, const char **texts[TEXT_COUNT])
{
    const char **const all[TEXT_COUNT] = {&result->algorithm,    &result->backend, &result->device,
                                          &result->schedule,     &result->note,    &result->memory,
                                          &result->first_failure};
    memcpy(texts, all, sizeof all);
}

bool has_ended_well(throng_status outcome)
{
    return outcome == THRONG_OK || outcome == THRONG_ERROR_NO_VALID_POINT ||
           outcome == THRONG_ERROR_INFEASIBLE;
}

/* ---- Reporting ---- */

static void put_run(message_writer *out, const throng_solver *solver, int index)
{
    throng_result *run = &solver->results.runs[index];
    const size_t steps = (size_t)run->trace_length;
    put_part(out, run, sizeof *run);
    put_part(out, &solver->runs[index].best_cost, sizeof(double));
    put_part(out, run->best_point, (size_t)solver->problem->space.dim * sizeof *run->best_point);
    put_part(out, run->constraints, (size_t)run->constraint_count * sizeof *run->constraints);
    put_part(out, run->trace_evaluations, steps * sizeof *run->trace_evaluations);
    put_part(out, run->trace_values, steps * sizeof *run->trace_values);
    put_part(out, run->trace_seconds, steps * sizeof *run->trace_seconds);
    const size_t points = (size_t)run->front_size * sizeof(double);
    const number_log history = history_of(&solver->fronts, index);
    put_part(out, run->front_points, points * (size_t)solver->problem->space.dim);
    put_part(out, run->front_values, points * (size_t)run->objective_count);
    put_part(out, &history.count, sizeof history.count);
    put_part(out, history.numbers, history.count * sizeof *history.numbers);
    const char **texts[TEXT_COUNT];
    list_texts(run, texts);
    for (int i = 0; i < TEXT_COUNT; i++)
        put_text(out, *texts[i]);
}

void put_report(message_writer *out, throng_solver *solver)
{
    if (!solver || !has_begun(solver) || read_results(solver) != THRONG_OK) {
        put_part(out, NULL, 0);
        return;
    }
    report_head head = {.runs = solver->plan.job.runs, .outcome = solver->outcome};
    memcpy(head.options, solver->common, sizeof head.options);
    put_part(out, &head, sizeof head);
    put_text(out, solver->failure);
    put_text(out, solver->warnings);
    for (int i = 0; i < head.runs; i++)
        put_run(out, solver, i);
}

/* ---- Gathering ---- */

static void release_gathering(gathering *own)
{
    for (int i = 0; own && i < own->count; i++)
        free(own->reports[i].message.bytes);
    free(own);
}

throng_status open_gathering(spread_search *search, int runs, int reports)
{
    throng_solver *solver = search->solver;
    solver->ranks.gathering = calloc(1, sizeof(gathering) + (size_t)reports * sizeof(report));
    solver->ranks.release_gathering = release_gathering;
    solver->runs = calloc((size_t)runs, sizeof *solver->runs);
    solver->results.runs = calloc((size_t)runs, sizeof *solver->results.runs);
    if (!solver->ranks.gathering || !solver->runs || !solver->results.runs)
        return fail_memory();
    solver->ranks.gathering->count = reports;
    solver->plan.job.runs = runs;
    solver->ranks.count = search->ranks->count;
    for (int i = 0; i < runs; i++) {
        solver->runs[i].best_cost = INFINITY;
        solver->results.runs[i] =
            (throng_result){.best_value = NAN,
                            .run = solver->common[OPTION_FIRST_RUN].integer + i,
                            .algorithm = solver->method->name,
                            .backend = solver->backend->name,
                            .device = "",
                            .schedule = "",
                            .violation = NAN,
                            .workers_busy = NAN,
                            .search_value = NAN,
                            .standard_error = NAN,
                            .joules = NAN,
                            .objective_count = count_objectives(solver->problem),
                            .igd_plus = NAN};
    }
    solver->ranks.gathering->entered = search->entered;
    solver->control.began = solver->ranks.gathering->opened = throng_seconds();
    return open_fronts(solver);
}

static void take_run(throng_solver *solver, int index, const char **next)
{
    throng_result *run = &solver->results.runs[index];
    *run = *(const throng_result *)take_part(next);
    solver->runs[index].best_cost = *(const double *)take_part(next);
    run->best_point = take_part(next);
    run->constraints = take_part(next);
    run->trace_evaluations = take_part(next);
    run->trace_values = take_part(next);
    run->trace_seconds = take_part(next);
    run->front_points = take_part(next);
    run->front_values = take_part(next);
    const size_t history_count = *(const size_t *)take_part(next);
    lend_history(&solver->fronts, index, take_part(next), history_count);
    const char **places[TEXT_COUNT];
    list_texts(run, places);
    for (int i = 0; i < TEXT_COUNT; i++)
        *places[i] = take_part(next);
    run->note = solver->note ? solver->note : run->note;
}

/* The parts set up side by side, and a resumed one has been at work for longer than this process.
 */
static void set_clock(throng_solver *solver, const throng_result *of_a_part)
{
    gathering *own = solver->ranks.gathering;
    own->longest_setup = fmax(own->longest_setup, of_a_part->setup_seconds);
    own->longest_search = fmax(own->longest_search, of_a_part->seconds);
    solver->setup_seconds = own->opened - own->entered + own->longest_setup;
    solver->control.began =
        fmin(own->opened + own->longest_setup, throng_seconds() - own->longest_search);
}

void take_report(throng_solver *solver, int number, int first_run, throng_message message,
                 const char *next)
{
    const report_head *head = next ? take_part(&next) : NULL;
    if (!head) {
        free(message.bytes);
        return;
    }
    report *own = &solver->ranks.gathering->reports[number];
    free(own->message.bytes);
    *own = (report){.message = message, .head = head, .first_run = first_run};
    own->failure = take_part(&next);
    own->warnings = take_part(&next);
    for (int i = 0; i < head->runs; i++)
        take_run(solver, first_run + i, &next);
    set_clock(solver, &solver->results.runs[first_run]);
    solver->results.current = false;
}

/* The one with the best run, which speaks for all; or NULL. */
static const report *leading_report(const throng_solver *solver)
{
    const report *leader = NULL;
    double least = INFINITY;
    for (int i = 0; i < solver->ranks.gathering->count; i++) {
        const report *own = &solver->ranks.gathering->reports[i];
        for (int run = 0; own->head && run < own->head->runs; run++) {
            const double cost = solver->runs[own->first_run + run].best_cost;
            leader = !leader || cost < least ? own : leader;
            least = fmin(cost, least);
        }
    }
    return leader;
}

static void adopt_derived_options(throng_solver *solver, const throng_setting *reported)
{
    for (int i = 0; i < COMMON_OPTION_COUNT; i++)
        if (reported[i].present && i != OPTION_FIRST_RUN && !is_hardware_option(i))
            solver->common[i] = reported[i];
    solver->common[OPTION_RUNS] = integer_option(solver->plan.job.runs);
}

void close_gathering(spread_search *search)
{
    throng_solver *solver = search->solver;
    const report *leader = solver->ranks.gathering ? leading_report(solver) : NULL;
    if (!leader) {
        release_search(solver);
        return;
    }
    const bool has_failed = search->failure != THRONG_OK;
    for (int i = 0; i < solver->plan.job.runs; i++) {
        throng_result *run = &solver->results.runs[i];
        if (run->stop == THRONG_STOP_NONE || run->stop == THRONG_STOP_REQUESTED)
            run->stop = has_failed ? THRONG_STOP_FAILED : THRONG_STOP_REQUESTED;
        run->progress = 1;
    }
    adopt_derived_options(solver, leader->head->options);
    if (leader->warnings && !solver->warnings)
        solver->warnings = strdup(leader->warnings);
    const char *message = has_failed ? search->message : leader->failure;
    solver->outcome = has_failed ? search->failure : leader->head->outcome;
    solver->failure = message ? strdup(message) : NULL;
    const bool leads = search->ranks->rank == 0; /* the others have rank 0's times */
    solver->seconds =
        leads ? throng_control_seconds(&solver->control) : solver->ranks.gathering->longest_search;
    solver->setup_seconds = leads ? solver->setup_seconds : solver->ranks.gathering->longest_setup;
    solver->results.current = false;
    solver->done = true;
}
