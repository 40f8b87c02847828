/* The family of tours, and the options that it loads them with. */
#include <string.h>

#include "tour.h"

static throng_status find_end(const throng_input *input, const char *flag,
                              const throng_labels *cities, int *city)
{
    const char *text = throng_input_option(input, flag + strlen("--"));
    *city = text ? throng_labels_resolve(cities, text) : THRONG_ANY_CITY;
    if (text && *city < 0)
        return throng_labels_refuse(cities, flag, "city", text);
    for (int later = *city + 1; text && later < cities->count; later++)
        if (strcmp(cities->texts[later], cities->texts[*city]) == 0 &&
            throng_labels_find(cities, text) >= 0)
            return fail_input("%s: several cities are called '%s'; give a number from 1", flag,
                              text);
    return THRONG_OK;
}

throng_status throng_tour_choose_ends(const throng_input *input, throng_problem *tour)
{
    int first = THRONG_ANY_CITY;
    int last = THRONG_ANY_CITY;
    TRY(find_end(input, "--from", throng_problem_places(tour), &first));
    TRY(find_end(input, "--to", throng_problem_places(tour), &last));
    const char *open = throng_input_option(input, "open");
    if (open && !throng_is_among(open, "on|off"))
        return fail_input("--open takes on or off, not '%s'", open);
    const bool is_said_open = open && throng_same_name(open, "on");
    if (is_said_open && first >= 0 && first == last)
        return fail_input("an --open tour cannot end where it began");
    if (is_said_open || (last >= 0 && last != first))
        return throng_problem_set_ends(tour, first, last);
    return first < 0 ? THRONG_OK : throng_problem_set_ends(tour, first, first);
}

throng_status throng_tour_load(throng_input *input, throng_table **cities, throng_problem **tour)
{
    *cities = NULL;
    *tour = NULL;
    const bool is_tsplib = throng_has_ending(input->path, THRONG_TSPLIB_ENDINGS);
    static const char *const of_tables[] = {"metric", "columns", "deadlines", NULL};
    for (const char *const *name = of_tables; is_tsplib && *name; name++)
        if (throng_input_option(input, *name))
            return fail_input("--%s is for a table; %s says all that itself", *name, input->path);
    TRY(is_tsplib ? read_tsplib(input, tour) : read_city_table(input, cities, tour));
    return throng_tour_choose_ends(input, *tour);
}

static throng_status load(throng_input *input, throng_problem **problem)
{
    throng_table *cities = NULL;
    throng_status status = throng_tour_load(input, &cities, problem);
    if (status == THRONG_OK && cities && throng_table_find(cities, THRONG_DEADLINE_COLUMN) >= 0 &&
        !throng_input_option(input, "columns") && !throng_input_option(input, "map_only"))
        status = fail_input("%s has deadlines: honour them with --deadlines fixed or proportional, "
                            "or pass them over by naming the coordinates with --columns",
                            input->path);
    throng_table_free(cities);
    return status;
}

static int claim(throng_input *input)
{
    return throng_has_ending(input->path, THRONG_CITY_ENDINGS) ||
           throng_input_option(input, "metric");
}

THRONG_PLUGIN(host, context)
{
    const throng_family tsp = {
        .size = sizeof tsp,
        .name = "tsp",
        .help = "travelling salesman, from a TSPLIB file, coordinates or a matrix",
        .kind = "tour",
        .default_dim = 1,
        .min_dim = 1,
        .max_dim = MAX_CITIES,
        .endings = THRONG_TSPLIB_ENDINGS,
        .type = throng_tour_type(),
        .load_options = THRONG_TOUR_OPTIONS,
        .load = load,
        .claim = claim,
    };
    return host->add_family(context, &tsp);
}
