#include "customers.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Lopez-Ibanez and Blum's format: the number of stops, a matrix of travel times, and each
 * stop's earliest and latest time ---- */

static bool next_past_comments(throng_word_reader *file)
{
    while (throng_words_next(file, THRONG_SPACES) && *file->word == '#')
        throng_words_skip_line(file);
    return *file->word;
}

/* Such a file begins with one number on a line of its own. */
static bool has_time_windows(throng_input *input)
{
    const throng_file *content = NULL;
    throng_word_reader file;
    return !throng_input_option(input, "metric") &&
           throng_input_file(input, NULL, &content) == THRONG_OK &&
           throng_words_open(content, &file) == THRONG_OK && next_past_comments(&file) &&
           !file.word[strspn(file.word, "0123456789")] &&
           !throng_words_take(&file, THRONG_BLANKS, THRONG_SPACES);
}

static throng_status read_time(throng_word_reader *file, double *time)
{
    if (!next_past_comments(file))
        return throng_words_refuse(file, "the file ends before the last stop's time window");
    return throng_words_number(file, time) && *time >= 0
               ? THRONG_OK
               : throng_words_reject(file, "is not a time");
}

static throng_status read_stops(throng_word_reader *file, int n, bool is_due_earliest,
                                double *times, double *deadlines)
{
    for (int i = 0; i < n * n; i++)
        TRY(read_time(file, &times[i]));
    for (int stop = 0; stop < n; stop++) {
        double earliest = 0;
        TRY(read_time(file, &earliest));
        TRY(read_time(file, &deadlines[stop]));
        if (earliest > deadlines[stop])
            return throng_words_refuse(file, "the window closes before it opens");
        if (is_due_earliest && earliest > 0)
            deadlines[stop] = earliest;
    }
    return next_past_comments(file) ? throng_words_reject(file, "follows the last time window")
                                    : THRONG_OK;
}

/* The caller frees the plain tour whatever the outcome. */
static throng_status read_time_windows(throng_input *input, double deadlines[MAX_STOPS],
                                       throng_problem **tour)
{
    if (throng_input_option(input, "map_only"))
        return fail_input("%s has time windows, and no coordinates to draw a tour by", input->path);
    if (!throng_input_option(input, "deadlines"))
        return fail_input("%s begins as a file of time windows does; such a one needs --deadlines",
                          input->path);
    if (throng_input_option(input, "columns"))
        return fail_input("a file of time windows has no --metric or --columns to choose");
    const char *side = throng_input_option(input, "window");
    if (side && !throng_is_among(side, "latest|earliest"))
        return fail_input(
            "--window takes latest (the default) or earliest, as the deadline; not '%s'", side);
    const throng_file *content = NULL;
    throng_word_reader file;
    double count = 0;
    TRY(throng_input_file(input, NULL, &content));
    TRY(throng_words_open(content, &file));
    TRY(read_time(&file, &count));
    if (count < 1 || count > MAX_STOPS)
        return fail_input("%s has %g stops, and must have 1 to 1,024", input->path, count);

    const int n = (int)count;
    double *times = calloc((size_t)n * (size_t)n, sizeof *times);
    throng_status status =
        times ? read_stops(&file, n, side && throng_same_name(side, "earliest"), times, deadlines)
              : fail_memory();
    if (status == THRONG_OK)
        status = throng_problem_create_tour(input->context, n, times, n, "matrix", tour);
    free(times);
    TRY(status);
    return throng_tour_choose_ends(input, *tour);
}

/* ---- The customers' terms ---- */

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
    throng_status status = throng_parse_numbers(name, text, false, &listed, &count);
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
