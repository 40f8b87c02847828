#include "customers.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

typedef enum customer_term { PROBABILITY, DEADLINE, PENALTY, TERM_COUNT } customer_term;

static const struct {
    const char *noun, *option, *columns;
} names[TERM_COUNT] = {[PROBABILITY] = {"probability", "probability", THRONG_PROBABILITY_COLUMN},
                       [DEADLINE] = {"deadline", "due", THRONG_DEADLINE_COLUMN},
                       [PENALTY] = {"penalty", "penalty", THRONG_PENALTY_COLUMN}};

typedef struct customer_list {
    throng_problem *tour;
    throng_table *table; /* or NULL */
    bool has_windows;
    double terms[TERM_COUNT][MAX_STOPS]; /* by city; NaN where a cell is empty */
} customer_list;

/* One value for all customers, or one each. The list leaves the depot out. */
static throng_status take_option(const char *name, const char *text, int n, int depot,
                                 double *values)
{
    double *listed = NULL;
    int count = 0;
    throng_status status = throng_parse_numbers(name, text, &listed, &count);
    if (status == THRONG_OK && count > 1 && count != n - 1)
        status = fail_input("--%s gives %d values, but there are %d customers", name, count, n - 1);
    for (int city = 0; status == THRONG_OK && city < n; city++)
        values[city] = city == depot ? 0 : listed[count > 1 ? city - (city > depot) : 0];
    free(listed);
    return status;
}

/* An option takes the place of the column. */
static throng_status take_term(const throng_input *input, customer_term term, int depot,
                               customer_list *customers)
{
    const int n = throng_problem_dim(customers->tour);
    const char *text = throng_input_option(input, names[term].option);
    const int column =
        customers->table ? throng_table_find(customers->table, names[term].columns) : -1;
    for (int row = 0; column >= 0 && row < n; row++)
        TRY(throng_table_number_or_nan(customers->table, row, column,
                                       &customers->terms[term][row]));
    if (text)
        return take_option(names[term].option, text, n, depot, customers->terms[term]);
    return column >= 0 || (term == DEADLINE && customers->has_windows)
               ? THRONG_OK
               : fail_input("with --deadlines, %s needs a column %s, or --%s", input->path,
                            names[term].noun, names[term].option);
}

/* Without a deadline a customer cannot be late, and so needs no penalty. */
static throng_status take_terms(const throng_input *input, customer_list *customers)
{
    const throng_labels *cities = throng_problem_places(customers->tour);
    const int depot = (int)throng_problem_lower(customers->tour)[0];
    double(*terms)[MAX_STOPS] = customers->terms;
    for (int term = 0; term < TERM_COUNT; term++)
        TRY(take_term(input, (customer_term)term, depot, customers));
    for (int city = 0; city < cities->count; city++) {
        if (isnan(terms[DEADLINE][city])) {
            terms[DEADLINE][city] = INFINITY;
            terms[PENALTY][city] = 0;
        }
        if (city != depot && (isnan(terms[PROBABILITY][city]) || isnan(terms[PENALTY][city])))
            return fail_input("%s: customer %s has no %s", input->path, cities->texts[city],
                              isnan(terms[PENALTY][city]) ? "penalty" : "probability");
    }
    return THRONG_OK;
}

static throng_status add_deadlines(const throng_input *input, customer_list *customers,
                                   throng_problem **problem)
{
    const char *model = throng_input_option(input, "deadlines");
    if (!model || !throng_is_among(model, "fixed|proportional"))
        return fail_input("--deadlines takes fixed, or proportional to the lateness; not '%s'",
                          model ? model : "");
    const char *count = throng_input_option(input, "scenarios");
    const int scenarios = count ? throng_parse_position(count, INT_MAX) + 1 : 0;
    if (count && scenarios == 0)
        return fail_input("--scenarios must be a whole number, at least 1, not '%s'", count);
    if (throng_problem_dim(customers->tour) <= MAX_STOPS) /* more are refused below */
        TRY(take_terms(input, customers));
    const bool is_fixed = throng_same_name(model, "fixed");
    const double *penalties = customers->terms[PENALTY];
    return throng_problem_create_deadlines(customers->tour, customers->terms[PROBABILITY],
                                           customers->terms[DEADLINE], is_fixed ? penalties : NULL,
                                           is_fixed ? NULL : penalties, scenarios, problem);
}

/* The first one given of those that no plain tour has, or NULL. */
static const char *own_option(const throng_input *input)
{
    static const char *const options[] = {"deadlines", "due",    "probability", "penalty",
                                          "scenarios", "window", NULL};
    const char *const *name = options;
    while (*name && !throng_input_option(input, *name))
        name++;
    return *name;
}

/* Also what it will refuse, since it can say why. */
int claim_deadlines(throng_input *input)
{
    if (throng_has_ending(input->path, THRONG_TSPLIB_ENDINGS))
        return own_option(input) ? THRONG_CLAIM_OF_ENDING + 1 : 0;
    return own_option(input) ||
                   (throng_has_ending(input->path, THRONG_CITY_ENDINGS) && has_time_windows(input))
               ? 2
               : 0;
}

throng_status load_deadlines(throng_input *input, throng_problem **problem)
{
    if (own_option(input) && !throng_input_option(input, "deadlines"))
        return fail_input("--%s has no effect without --deadlines", own_option(input));
    customer_list customers = {.has_windows = has_time_windows(input)};
    throng_status status =
        customers.has_windows ? read_time_windows(input, customers.terms[DEADLINE], &customers.tour)
                              : throng_tour_load(input, &customers.table, &customers.tour);
    if (status == THRONG_OK && throng_input_option(input, "window") && !customers.has_windows)
        status =
            fail_input("--window is for a file of time windows, and %s is a table", input->path);
    if (status == THRONG_OK)
        status = add_deadlines(input, &customers, problem);
    throng_problem_free(customers.tour);
    throng_table_free(customers.table);
    return status;
}
