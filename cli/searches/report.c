#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../base/statistics.h"
#include "../base/text.h"
#include "../problems/modes.h"
#include "../problems/objectives.h"
#include "../problems/variables.h"

/* NaN if the optimum is unknown or no point was feasible. */
static double error_of(const ended_search *search, const throng_result *result)
{
    return result->feasible
               ? fabs(result->best_value - throng_problem_optimum(search->problem->handle))
               : NAN;
}

/* Whether it is a route, or another permutation, with labels of the user's. */
static bool has_labels(const problem_input *problem, bool is_route)
{
    return problem->is_route == is_route && (throng_problem_items(problem->handle)->own ||
                                             throng_problem_places(problem->handle)->own);
}

static const char *place_label(const problem_input *problem, double place)
{
    return throng_problem_places(problem->handle)->texts[(int)place];
}

/* ---- Text ---- */

static void print_layout(const problem_input *problem, const double *places)
{
    char *const *items = throng_problem_items(problem->handle)->texts;
    const int width = widest((const char *const *)items, problem->dim, 0);
    for (int item = 0; item < problem->dim; item++)
        printf("%-13s%s%*s  at %s\n", item ? "" : "layout", items[item],
               width - width_of(items[item]), "", place_label(problem, places[item]));
}

static void print_route(const problem_input *problem, const double *order)
{
    fputs("route        ", stdout);
    for (int i = 0; i < problem->dim + !problem->is_open; i++)
        printf("%s%s", i ? " > " : "", place_label(problem, order[i < problem->dim ? i : 0]));
    putchar('\n');
}

static void print_variables(const problem_input *problem, const double *point)
{
    int width = 0;
    for (int d = 0; d < problem->dim; d++)
        width = (int)fmax(width, width_of(variable_name(problem, d)));
    for (int d = 0; d < problem->dim; d++)
        printf("%-13s%-*s = %s\n", d ? "" : "variables", width, variable_name(problem, d),
               throng_spell(point[d]).text);
}

static void print_workers(const ended_search *search)
{
    const char *workers = throng_solver_get(search->solver, "workers");
    const bool are_idle = ((workers && strcmp(workers, "1") != 0) || search->summary->ranks > 1) &&
                          search->summary->workers_busy < 0.7;
    printf("workers      %s%s, %.0f%% busy%s\n", workers ? workers : "1",
           search->summary->ranks > 1 ? " on each rank" : "", 100 * search->summary->workers_busy,
           are_idle ? "; a --population of several times as many keeps them busier" : "");
}

/* Of a long list, only those that are active. */
static void print_constraints(const throng_result *best)
{
    enum { MOST_LINES = 20 };
    const int count = best->constraint_count;
    int lines = 0;
    for (int i = 0; i < count && lines < MOST_LINES; i++) {
        const throng_constraint *own = &best->constraints[i];
        if (count > MOST_LINES && !own->is_active)
            continue;
        const bool holds = (own->is_equality ? fabs(own->value) : own->value) <= own->tolerance;
        printf("%-13s%-3d %13.6g  %s", lines++ ? "" : "constraints", i + 1, own->value,
               !holds           ? "violated"
               : own->is_active ? "active"
                                : "slack");
        if (own->is_equality)
            printf(", an equality within %.2g", own->tolerance);
        putchar('\n');
    }
    if (lines < count)
        printf("%-13s%d %s; --json has them all\n", lines ? "" : "constraints", count - lines,
               lines == MOST_LINES ? "more" : "are slack");
}

/* With several objectives, this stands in for an empty front. */
static void print_best(const ended_search *search)
{
    const throng_result *best = search->summary;
    const bool has_value = !has_front(search->problem->handle);
    if (!best->best_point) {
        puts(has_value ? "best value   none" : "front        empty");
        return;
    }
    if (has_labels(search->problem, false))
        print_layout(search->problem, best->best_point);
    if (has_labels(search->problem, true))
        print_route(search->problem, best->best_point);
    if (has_names(search->problem))
        print_variables(search->problem, best->best_point);
    char *solution = throng_problem_spell_solution(search->problem->handle, best->best_point);
    if (solution)
        printf("solution     %s\n", solution);
    free(solution);
    fputs("best point   ", stdout); /* first, so that a long one cannot push the rest off screen */
    for (int d = 0; d < search->problem->dim; d++)
        printf("%s%s", d ? "," : "",
               throng_spell(shown_coordinate(search->problem, best->best_point[d])).text);
    if (has_value)
        printf("\nbest value   %s\n", throng_spell(best->best_value).text);
    else
        puts("\nfront        empty: no point was feasible, and that one came nearest");
    if (!isnan(best->standard_error))
        printf("sampling     standard error %.2g, on fresh scenarios; %.6g on the search's own\n",
               best->standard_error, best->search_value);
    if (throng_problem_get(search->problem->handle, "distances"))
        printf("distances    %s\n", throng_problem_get(search->problem->handle, "distances"));
    if (best->constraint_count > 0 && best->feasible)
        puts("feasible     yes");
    else if (best->constraint_count > 0)
        printf("feasible     no: the violation is %.6g\n", best->violation);
    if (best->constraints)
        print_constraints(best);
    if (!isnan(error_of(search, best)))
        printf("error        %.3g\n", error_of(search, best));
}

static void print_runs(const ended_search *search)
{
    const double sign = search->problem->maximize ? -1 : 1;
    const bool has_several = has_front(search->problem->handle);
    double *costs = allocate((size_t)search->runs, sizeof *costs);
    int begun = 0;
    for (int i = 0; i < search->runs; i++) {
        const throng_result *run = throng_solver_run_result(search->solver, i);
        if (run->evaluations > 0)
            costs[begun++] = run->feasible ? sign * run->best_value : has_several ? 0 : INFINITY;
    }
    sort_numbers(costs, begun);
    printf("runs         %d", search->runs);
    if (begun < search->runs)
        printf(", of which %d began before the stop", begun);
    printf(": %s is run %" PRId64 ", median %.6g, worst %.6g\n",
           has_several ? "the best hypervolume" : "the best", search->summary->run,
           sign * quantile(costs, begun, 0.5), sign * costs[begun - 1]);
}

static void print_ranks(const ended_search *search)
{
    const char *spread = throng_solver_get(search->solver, "spread");
    printf("ranks        %d, ", search->summary->ranks);
    if (strcmp(spread, "islands") == 0)
        printf("as islands, with migration %s\n", throng_solver_get(search->solver, "migration"));
    else
        printf("which divided the %s\n", spread);
}

void print_report(const ended_search *search)
{
    const throng_result *summary = search->summary;
    (search->clustering ? print_clusters : summary->front_size ? print_front : print_best)(search);
    if (search->modes)
        print_modes(search->problem, search->modes);
    if (search->runs > 1 && summary->feasible)
        print_runs(search);
    printf("evaluations  %" PRId64, summary->evaluations);
    if (summary->invalid_evaluations)
        printf(", of which %" PRId64 " %sgave NaN or infinity", summary->invalid_evaluations,
               isnan(summary->workers_busy) ? "" : "failed or ");
    printf("\nstop reason  %s\n", throng_stop_name(summary->stop));
    if (summary->confirmations > 0)
        printf("confirmed    by %d of the independent restarts\n", summary->confirmations);
    printf("algorithm    %s", summary->algorithm);
    if (throng_solver_get(search->solver, "population"))
        printf(", population %s", throng_solver_get(search->solver, "population"));
    printf(", seed %s\n", throng_solver_get(search->solver, "seed"));
    printf("back end     %s (%s), %s, %s", summary->backend, summary->device, summary->schedule,
           throng_solver_get(search->solver, "precision"));
    if (summary->memory && strcmp(summary->memory, "host") != 0)
        printf(", %s memory", summary->memory);
    putchar('\n');
    if (summary->ranks > 0)
        print_ranks(search);
    if (!isnan(summary->workers_busy))
        print_workers(search);
    printf("seconds      %.3g, after %.3g to set up\n", summary->seconds, summary->setup_seconds);
    if (!isnan(summary->joules))
        printf("energy       %.0f J, by the whole card\n", summary->joules);
    if (summary->note)
        printf("note         %s\n", summary->note);
}

/* ---- JSON ---- */

json_t *point_json(const problem_input *problem, const double *point)
{
    if (!point || !problem->is_permutation)
        return numbers_json(point, problem->dim);
    json_t *places = json_array();
    for (int item = 0; item < problem->dim; item++)
        json_array_append_new(places, json_integer((int)shown_coordinate(problem, point[item])));
    return places;
}

static json_t *layout_json(const problem_input *problem, const double *places)
{
    if (!places)
        return json_null();
    json_t *layout = json_array();
    for (int item = 0; item < problem->dim; item++)
        json_array_append_new(
            layout, json_pack("{soso}", "item",
                              text_json(throng_problem_items(problem->handle)->texts[item]),
                              "place", text_json(place_label(problem, places[item]))));
    return layout;
}

static json_t *route_json(const problem_input *problem, const double *order)
{
    json_t *names = order ? json_array() : json_null();
    for (int i = 0; order && i < problem->dim; i++)
        json_array_append_new(names, text_json(place_label(problem, order[i])));
    return names;
}

static void put_constraints(json_t *run, const throng_result *result)
{
    json_t *values = json_array();
    json_t *active = json_array();
    json_t *tolerances = json_array();
    for (int i = 0; i < result->constraint_count; i++) {
        const throng_constraint *own = &result->constraints[i];
        json_array_append_new(values, number_json(own->value));
        json_array_append_new(active, json_boolean(own->is_active));
        json_array_append_new(tolerances, number_json(own->tolerance));
    }
    put(run, "constraints", values);
    put(run, "active", active);
    put(run, "tolerances", tolerances);
}

static void put_best(json_t *run, const ended_search *search, const throng_result *result)
{
    put(run, search->clustering ? "fitness" : "best_value", number_json(result->best_value));
    if (!search->clustering)
        put(run, "best_solution", point_json(search->problem, result->best_point));
    char *solution = throng_problem_spell_solution(search->problem->handle, result->best_point);
    if (solution)
        put(run, "solution", text_json(solution));
    free(solution);
}

static json_t *run_json(const ended_search *search, const throng_result *result)
{
    json_t *run = json_object();
    const bool has_several = has_front(search->problem->handle);
    if (has_several)
        put_front(run, search->problem, result);
    else
        put_best(run, search, result);
    if (!isnan(result->standard_error)) {
        put(run, "standard_error", number_json(result->standard_error));
        put(run, "search_value", number_json(result->search_value));
    }
    if (result->constraint_count > 0) {
        put(run, "feasible", json_boolean(result->feasible));
        put(run, "violation", number_json(result->violation));
    }
    if (result->constraints)
        put_constraints(run, result);
    if (!has_several && !isnan(throng_problem_optimum(search->problem->handle)))
        put(run, "error", number_json(error_of(search, result)));
    put(run, "run", json_integer(result->run));
    put(run, "stop_reason", text_json(throng_stop_name(result->stop)));
    put(run, "evaluations", json_integer(result->evaluations));
    put(run, "invalid_evaluations", json_integer(result->invalid_evaluations));
    put(run, "generations", json_integer(result->generations));
    put(run, "restarts", json_integer(result->restarts));
    put(run, "confirmations", json_integer(result->confirmations));
    return run;
}

json_t *names_json(const problem_input *problem)
{
    json_t *names = json_array();
    for (int d = 0; d < problem->dim; d++)
        json_array_append_new(names, json_string(variable_name(problem, d)));
    return names;
}

json_t *report_json(const ended_search *search, bool list_runs)
{
    const throng_result *summary = search->summary;
    json_t *report = run_json(search, summary);
    if (has_labels(search->problem, false))
        put(report, "layout", layout_json(search->problem, summary->best_point));
    if (has_labels(search->problem, true))
        put(report, "route", route_json(search->problem, summary->best_point));
    if (search->problem->is_route)
        put(report, "open", json_boolean(search->problem->is_open));
    if (has_names(search->problem))
        put(report, "variables", names_json(search->problem));
    if (has_front(search->problem->handle))
        put(report, "objectives", objectives_json(search->problem->handle));
    put(report, "problem", text_json(search->problem->name));
    put(report, "dim", json_integer(search->problem->dim));
    put(report, "algorithm", text_json(summary->algorithm));
    put(report, "seed", json_integer(strtoll(throng_solver_get(search->solver, "seed"), NULL, 10)));
    put(report, "backend", text_json(summary->backend));
    put(report, "device", text_json(summary->device));
    put(report, "schedule", text_json(summary->schedule));
    put(report, "memory", text_json(summary->memory));
    put(report, "precision", text_json(throng_solver_get(search->solver, "precision")));
    put(report, "memory_bytes", json_integer(summary->memory_bytes));
    put(report, "seconds", number_json(summary->seconds));
    put(report, "setup_seconds", number_json(summary->setup_seconds));
    put_joules(report, summary->joules);
    if (search->modes)
        put(report, "modes", modes_json(search->problem, search->modes));
    if (summary->ranks > 0) {
        put(report, "ranks", json_integer(summary->ranks));
        put(report, "spread", text_json(throng_solver_get(search->solver, "spread")));
    }
    if (search->failed_point)
        put(report, "failed_point", point_json(search->problem, search->failed_point));
    put(report, "note", text_json(summary->note));
    put(report, "checkpoint_seconds", number_json(summary->checkpoint_seconds));
    if (!isnan(summary->workers_busy)) {
        put(report, "workers_busy", number_json(summary->workers_busy));
        put(report, "first_failure", text_json(summary->first_failure));
    }
    if (list_runs) {
        json_t *runs = json_array();
        for (int i = 0; i < search->runs; i++)
            json_array_append_new(runs,
                                  run_json(search, throng_solver_run_result(search->solver, i)));
        put(report, "runs", runs);
    }
    if (search->clustering)
        put_clusters(report, search);
    return report;
}
