#include "route.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cities.h"

static const flag_id of_deadlines[] = {FLAG_DUE,       FLAG_PROBABILITY, FLAG_PENALTY,
                                       FLAG_SCENARIOS, FLAG_WINDOW,      END_OF_FLAGS};
static const flag_id of_tables[] = {FLAG_METRIC, FLAG_COLUMNS, FLAG_DEADLINES, END_OF_FLAGS};
static const flag_id of_ends[] = {FLAG_OPEN, FLAG_FROM, FLAG_TO, END_OF_FLAGS};

static const char *first_given(const arguments *args, const flag_id *ids)
{
    while (*ids && !given(args, *ids))
        ids++;
    return flags[*ids].name;
}

exit_status refuse_route_flags(const arguments *args, const char *name)
{
    const flag_id *const lists[] = {of_ends, of_tables, of_deadlines};
    for (int i = 0; i < COUNT_OF(lists); i++)
        if (first_given(args, lists[i]))
            return refuse("--%s is for tours; %s would not use it", first_given(args, lists[i]),
                          name);
    return DONE;
}

/* ---- Ends ---- */

static bool is_label_repeated(const throng_labels *list, int index)
{
    for (int i = index + 1; i < list->count; i++)
        if (strcmp(list->texts[i], list->texts[index]) == 0)
            return true;
    return false;
}

static exit_status find_end(const arguments *args, flag_id id, const throng_labels *cities,
                            int *city)
{
    const char *text = given(args, id);
    const char *origin = id == FLAG_FROM ? "--from" : "--to";
    *city = text ? throng_labels_resolve(cities, text) : THRONG_ANY_CITY;
    if (text && *city < 0)
        return refuse("%s: there is no city '%s'; the cities run from %s to %s", origin, text,
                      cities->texts[0], cities->texts[cities->count - 1]);
    return text && is_label_repeated(cities, *city) && throng_labels_find(cities, text) >= 0
               ? refuse("%s: several cities are called '%s'; give a number from 1", origin, text)
               : DONE;
}

static exit_status set_ends(const arguments *args, problem_input *problem)
{
    int first = THRONG_ANY_CITY;
    int last = THRONG_ANY_CITY;
    TRY(find_end(args, FLAG_FROM, &problem->cities, &first));
    TRY(find_end(args, FLAG_TO, &problem->cities, &last));
    if (given(args, FLAG_OPEN) && first >= 0 && first == last)
        return refuse("an --open tour cannot end where it began");
    problem->is_route = true;
    problem->is_open = given(args, FLAG_OPEN) || (last >= 0 && last != first);
    if (!problem->is_open && first < 0)
        return DONE;
    return from_library(
        throng_problem_set_ends(problem->handle, first, problem->is_open ? last : first));
}

/* ---- Deadlines ---- */

/* A flag takes the place of the column. A list leaves the depot out. */
static exit_status override_term(const arguments *args, flag_id id, int depot, city_list *cities,
                                 customer_term term)
{
    number_list list;
    exit_status status = given_numbers(args, id, &list);
    if (status == DONE && list.count > 1 && list.count != cities->count - 1)
        status = refuse("--%s gives %d values, but there are %d customers", flags[id].name,
                        list.count, cities->count - 1);
    if (status == DONE && list.count > 0) {
        double *values = cities->terms[term] =
            resize(cities->terms[term], cities->count, sizeof(double));
        for (int city = 0; city < cities->count; city++)
            values[city] =
                city == depot ? 0 : list.values[list.count > 1 ? city - (city > depot) : 0];
    }
    free(list.values);
    return status;
}

/* Without a deadline a customer cannot be late, and so needs no penalty. */
static exit_status complete_terms(const problem_input *problem, int depot, city_list *cities)
{
    static const char *const remedies[] = {[PROBABILITY] = "a column probability, or --probability",
                                           [DEADLINE] = "a column deadline, or --due",
                                           [PENALTY] = "a column penalty, or --penalty"};
    double **terms = cities->terms;
    for (int term = 0; term < TERM_COUNT; term++)
        if (!terms[term])
            return refuse("with --deadlines, %s needs %s", problem->name, remedies[term]);
    for (int city = 0; city < cities->count; city++) {
        if (isnan(terms[DEADLINE][city])) {
            terms[DEADLINE][city] = INFINITY;
            terms[PENALTY][city] = 0;
        }
        if (city != depot && (isnan(terms[PROBABILITY][city]) || isnan(terms[PENALTY][city])))
            return refuse("%s: customer %s has no %s", problem->name, problem->cities.texts[city],
                          isnan(terms[PENALTY][city]) ? "penalty" : "probability");
    }
    return DONE;
}

static exit_status add_deadlines(const arguments *args, city_list *cities, problem_input *problem)
{
    int is_proportional = 0;
    int scenarios = 0;
    TRY(given_choice(args, FLAG_DEADLINES, (const char *[]){"fixed", "proportional", NULL},
                     &is_proportional));
    TRY(given_count(args, FLAG_SCENARIOS, 1, &scenarios));
    throng_problem *tour = problem->handle;
    const int depot = (int)throng_problem_lower(tour)[0];
    TRY(override_term(args, FLAG_PROBABILITY, depot, cities, PROBABILITY));
    TRY(override_term(args, FLAG_DUE, depot, cities, DEADLINE));
    TRY(override_term(args, FLAG_PENALTY, depot, cities, PENALTY));
    TRY(complete_terms(problem, depot, cities));
    double *const *terms = cities->terms;
    const exit_status status = from_library(throng_problem_create_deadlines(
        tour, terms[PROBABILITY], terms[DEADLINE], is_proportional ? NULL : terms[PENALTY],
        is_proportional ? terms[PENALTY] : NULL, scenarios, &problem->handle));
    throng_problem_free(tour);
    return status;
}

/* ---- The whole ---- */

static exit_status create_from_cities(throng_context *context, const arguments *args,
                                      city_list *cities, problem_input *problem)
{
    const bool has_windows = has_time_windows(&problem->instance) && !given(args, FLAG_METRIC);
    if (given(args, FLAG_WINDOW) && !has_windows)
        return refuse("--window is for a file of time windows, and %s is a table", problem->name);
    TRY((has_windows ? read_time_windows : read_city_table)(args, problem->name, &problem->instance,
                                                            cities));
    problem->cities = cities->labels;
    problem->reading = cities->reading;
    cities->labels = (throng_labels){0};
    cities->reading = NULL;
    TRY(from_library(throng_problem_create_tour(
        context, cities->count, cities->rows, cities->columns, cities->metric, &problem->handle)));
    TRY(set_ends(args, problem));
    return given(args, FLAG_DEADLINES) ? add_deadlines(args, cities, problem) : DONE;
}

static exit_status check_has_deadlines(const arguments *args)
{
    return first_given(args, of_deadlines) && !given(args, FLAG_DEADLINES)
               ? refuse("--%s has no effect without --deadlines", first_given(args, of_deadlines))
               : DONE;
}

exit_status create_route(throng_context *context, const arguments *args, problem_input *problem)
{
    TRY(check_has_deadlines(args));
    TRY(read_file(problem->name, &problem->instance));
    city_list cities = {0};
    const exit_status status = create_from_cities(context, args, &cities, problem);
    free_cities(&cities);
    return status;
}

exit_status adopt_route(const arguments *args, problem_input *problem)
{
    if (first_given(args, of_tables))
        return refuse("--%s is for a table; %s says all that itself", first_given(args, of_tables),
                      problem->name);
    TRY(check_has_deadlines(args));
    TRY(from_library(throng_labels_create(throng_problem_dim(problem->handle), &problem->cities)));
    return set_ends(args, problem);
}
