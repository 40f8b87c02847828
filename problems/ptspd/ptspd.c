/* Tours whose customers may be absent and have deadlines: the scenarios that a search shares, and
 * the fresh ones that its answer is judged on. */
#include <math.h>
#include <stdlib.h>

#include <throng/kernel/philox.h>
#include <throng/kernel/scenarios.h>

#include "customers.h"

THRONG_EMBED(ptspd_kernel_text, "problems/ptspd/ptspd_kernel.h");
THRONG_EMBED(detours_kernel_text, "problems/ptspd/detours_kernel.h");

enum { USUAL_SCENARIOS = 1024, MAX_SCENARIOS = 1 << 20, FRESH_BUNDLES = 4096 };

/* Philox counters that no search reaches. */
enum { SHARED_STREAM = 0x7FFFFFFF, FRESH_STREAM = 0x7FFFFFFE };

static throng_words draw(uint32_t stream, int stop, int index)
{
    return throng_philox(0, stream, (uint32_t)stop, (uint32_t)index, 0);
}

/* ---- Fresh scenarios ---- */

/* These are independent of each other, as a standard error needs. */
static double fresh_presence(double probability, int stop, int bundle)
{
    uint32_t present = 0;
    for (int block = 0; block < THRONG_BUNDLE / 4; block++) {
        const throng_words words = draw(FRESH_STREAM, stop, bundle * THRONG_BUNDLE + block);
        for (int i = 0; i < 4; i++)
            present = present << 1 | (words.word[i] * 0x1p-32 < probability);
    }
    return present;
}

/* An order's expected cost, from scenarios that no search has seen. */
static double estimate_afresh(const throng_problem *deadlines, const double *point,
                              double *standard_error)
{
    const throng_data_array *data = throng_problem_data(deadlines);
    int order[MAX_STOPS] = {0};
    double bundle[MAX_STOPS];
    const throng_round round = {throng_problem_dim(deadlines), data[THRONG_LEGS].values,
                                data[THRONG_CUSTOMERS].values, bundle};
    for (int position = 0; position < round.stops; position++)
        order[position] = (int)point[position];

    double count = 0;
    double mean = 0;
    double spread = 0; /* by Welford's update */
    for (int index = 0; index < FRESH_BUNDLES; index++) {
        for (int stop = 0; stop < round.stops; stop++)
            bundle[stop] = fresh_presence(
                round.customers[stop * THRONG_CUSTOMER_FIELDS + THRONG_PRESENCE], stop, index);
        double costs[THRONG_BUNDLE];
        throng_drive(round, order, (throng_shift){0}, 0, costs);
        for (int i = 0; i < THRONG_BUNDLE; i++) {
            const double surprise = costs[i] - mean;
            mean += surprise / ++count;
            spread += surprise * (costs[i] - mean);
        }
    }
    *standard_error = sqrt(spread / (count - 1) / count);
    return mean;
}

/* ---- The type ---- */

static throng_problem_type deadlines_type;

THRONG_PLUGIN(host, context)
{
    deadlines_type = *throng_tour_type();
    deadlines_type.name = "deadlines";
    deadlines_type.plural = "tours with deadlines";
    deadlines_type.estimate = estimate_afresh;
    const throng_family ptspd = {
        .size = sizeof ptspd,
        .name = "ptspd",
        .help = "a tour whose customers may be absent and have deadlines",
        .kind = deadlines_type.name,
        .default_dim = 1,
        .min_dim = 1,
        .max_dim = MAX_STOPS,
        .type = &deadlines_type,
        .load_options = DEADLINE_OPTIONS,
        .load = load_deadlines,
        .claim = claim_deadlines,
    };
    return host->add_family(context, &ptspd);
}

/* ---- Creating ---- */

/* By Floyd and Warshall. */
static void find_quickest_ways(double *legs, int n)
{
    for (int via = 0; via < n; via++) {
        const double *to_via = legs + via * n;
        for (double *row = legs; row < legs + n * n; row += n) {
            const double onward = row[via];
#pragma omp simd
            for (int from = 0; from < n; from++) {
                const double way = to_via[from] + onward;
                row[from] = way < row[from] ? way : row[from];
            }
        }
    }
}

/* A row of legs is of those that lead to one stop. */
static double time_of(throng_cities cities, int n, int leg)
{
    return leg / n == leg % n ? 0 : throng_distance(cities, leg % n, leg / n);
}

/* Skipping a customer may leave two stops with no road between them. The vehicle then goes round.
 * A road that is there keeps its own time, even beside a quicker way. */
static throng_status add_legs(throng_problem *problem, throng_cities cities, double no_road,
                              double *legs)
{
    const int n = throng_problem_dim(problem);
    for (int i = 0; i < n * n; i++)
        legs[i] = time_of(cities, n, i);
    if (no_road < INFINITY) {
        find_quickest_ways(legs, n);
        for (int i = 0; i < n * n; i++)
            legs[i] = time_of(cities, n, i) < no_road ? time_of(cities, n, i) : legs[i];
    }
    return throng_problem_add_data(problem, "legs", legs, n, n);
}

static throng_status add_detours(throng_problem *problem, throng_cities cities, double no_road,
                                 double *detours)
{
    const int n = throng_problem_dim(problem);
    for (int i = 0; i < n * n; i++)
        detours[i] = time_of(cities, n, i) >= no_road;
    return throng_problem_add_data(problem, "detours", detours, n, n);
}

static throng_status check_term(int city, int field, double value)
{
    static const char *const rules[] = {[THRONG_DEADLINE] = "the deadline must be 0 or more",
                                        [THRONG_FINE] = "the penalty must be from 0 to 1e100",
                                        [THRONG_FINE_RATE] = "the penalty must be from 0 to 1e100",
                                        [THRONG_PRESENCE] = "the probability must be from 0 to 1"};
    const double most = field == THRONG_DEADLINE ? INFINITY : field == THRONG_PRESENCE ? 1 : 1e100;
    return value >= 0 && value <= most
               ? THRONG_OK
               : fail_input("city %d: %s, not %g", city + 1, rules[field], value);
}

static throng_status add_customers(throng_problem *problem, const double *const *columns, int depot)
{
    double customers[MAX_STOPS][THRONG_CUSTOMER_FIELDS] = {0};
    for (int city = 0; city < throng_problem_dim(problem); city++)
        for (int field = 0; city != depot && field < THRONG_CUSTOMER_FIELDS; field++) {
            const double value = columns[field] ? columns[field][city] : 0;
            TRY(check_term(city, field, value));
            customers[city][field] = fmin(value, 1e200); /* 0 times infinity would be NaN */
        }
    return throng_problem_add_data(problem, "customers", *customers, throng_problem_dim(problem),
                                   THRONG_CUSTOMER_FIELDS);
}

/* A customer is present in as nearly the right share of the scenarios as can be, and those are
 * chosen at random. That takes much of the noise out of a mean, and leaves it unbiased. */
static void deal_presence(double probability, int stop, int stops, int count, double *scenarios)
{
    int wanted = (int)(probability * count + draw(SHARED_STREAM, stop, count).word[0] * 0x1p-32);
    for (int scenario = 0; scenario < count; scenario++) {
        const uint64_t word = draw(SHARED_STREAM, stop, scenario).word[0];
        if ((int)(word * (uint64_t)(count - scenario) >> 32) < wanted) {
            scenarios[scenario / THRONG_BUNDLE * stops + stop] += 1U << scenario % THRONG_BUNDLE;
            wanted--;
        }
    }
}

static throng_status add_scenarios(throng_problem *problem, int bundles)
{
    const int n = throng_problem_dim(problem);
    const double *customers = throng_problem_data(problem)[THRONG_CUSTOMERS].values;
    double *scenarios = calloc((size_t)bundles * (size_t)n, sizeof *scenarios);
    if (!scenarios)
        return fail_memory();
    for (int stop = 0; stop < n; stop++)
        deal_presence(customers[stop * THRONG_CUSTOMER_FIELDS + THRONG_PRESENCE], stop, n,
                      bundles * THRONG_BUNDLE, scenarios);
    const throng_status status =
        throng_problem_add_data(problem, "scenarios", scenarios, bundles, n);
    free(scenarios);
    return status;
}

/* `room` is for a number for each pair of stops. */
static throng_status make_deadlines(throng_problem *problem, const throng_problem *tour,
                                    const double *const *columns, int scenarios, double *room)
{
    const int depot = (int)throng_problem_lower(tour)[0];
    const double no_road = throng_tour_no_road(throng_problem_data(tour));
    TRY(add_legs(problem, throng_tour_cities(tour), no_road, room));
    TRY(add_customers(problem, columns, depot));
    TRY(add_scenarios(problem, (scenarios + THRONG_BUNDLE - 1) / THRONG_BUNDLE));
    TRY(throng_problem_pin(problem, 0, depot));
    if (no_road == INFINITY)
        return throng_problem_set_entry(
            problem, &(throng_source){"ptspd_kernel.h", ptspd_kernel_text}, "sampled_cost");
    TRY(add_detours(problem, throng_tour_cities(tour), no_road, room));
    return throng_problem_set_entry(
        problem, &(throng_source){"detours_kernel.h", detours_kernel_text}, "sampled_road_cost");
}

static throng_status derive_deadlines(const throng_problem *tour, const double *const *columns,
                                      int scenarios, throng_problem **problem)
{
    const size_t n = (size_t)throng_problem_dim(tour);
    TRY(throng_tour_derive(tour, &deadlines_type, problem));
    double *room = calloc(n * n, sizeof *room);
    const throng_status status =
        room
            ? make_deadlines(*problem, tour, columns, scenarios ? scenarios : USUAL_SCENARIOS, room)
            : fail_memory();
    free(room);
    return throng_problem_keep_if(status, problem);
}

throng_status throng_problem_create_deadlines(const throng_problem *tour,
                                              const double *probabilities, const double *deadlines,
                                              const double *penalties, const double *rates,
                                              int scenarios, throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!tour || !probabilities || !deadlines || !problem)
        return fail_null();
    if (!throng_problem_has_type(tour, throng_tour_type()) || throng_tour_is_open(tour))
        return fail_input("deadlines need a tour that returns to its depot");
    if (throng_problem_dim(tour) > MAX_STOPS)
        return fail_input("a tour with deadlines has at most %d cities, not %d", MAX_STOPS,
                          throng_problem_dim(tour));
    if (scenarios < 0 || scenarios > MAX_SCENARIOS)
        return fail_input("a search takes at most %d scenarios, not %d", MAX_SCENARIOS, scenarios);
    const double *const columns[] = {[THRONG_DEADLINE] = deadlines,
                                     [THRONG_FINE] = penalties,
                                     [THRONG_FINE_RATE] = rates,
                                     [THRONG_PRESENCE] = probabilities};
    TRY(derive_deadlines(tour, columns, scenarios, problem));
    if (!throng_problem_earlier(tour))
        return THRONG_OK;
    throng_problem *earlier = NULL;
    const throng_status status =
        derive_deadlines(throng_problem_earlier(tour), columns, scenarios, &earlier);
    throng_problem_set_earlier(*problem, earlier);
    return throng_problem_keep_if(status, problem);
}
