/* For problem types that build on tours. */
#ifndef THRONG_TOURS_H
#define THRONG_TOURS_H

#include <throng/kernel/distance.h>
#include <throng/plugin.h>
#include <throng/support/table.h>

/* The type of plain tours. One that copies it and changes the rest keeps its checks and its files.
 */
THRONG_API const throng_problem_type *throng_tour_type(void);

/* A new problem of such a type, with the map and the labels of a plain tour, and no objective.
 * If the tour lacks roads, it has one constraint too, for the objective to count those in. */
THRONG_API throng_status throng_tour_derive(const throng_problem *tour,
                                            const throng_problem_type *type,
                                            throng_problem **problem);

/* Of a plain tour. */
THRONG_API throng_cities throng_tour_cities(const throng_problem *tour);
THRONG_API int throng_tour_is_open(const throng_problem *tour);

/* From its data arrays: the length that its cities give an absent road; infinity if there is none.
 */
static inline double throng_tour_no_road(const throng_data_array *data)
{
    return data[1].columns > THRONG_ROUTE_NO_ROAD ? data[1].values[THRONG_ROUTE_NO_ROAD] : INFINITY;
}

/* ---- Loading ---- */

#define THRONG_TSPLIB_ENDINGS ".tsp|.atsp"
#define THRONG_CITY_ENDINGS ".csv|.tsv|.txt|.tw"
#define THRONG_TOUR_OPTIONS "metric|columns|open|from|to|map_only"

/* Columns of a table of cities that are no coordinates. */
#define THRONG_PROBABILITY_COLUMN "probability|presence|p"
#define THRONG_DEADLINE_COLUMN "deadline|due"
#define THRONG_PENALTY_COLUMN "penalty"

/* Loads a plain tour. `*cities` is its table if that has a row per city, and else NULL. The caller
 * frees both whatever the outcome. */
THRONG_API throng_status throng_tour_load(throng_input *input, throng_table **cities,
                                          throng_problem **tour);
/* The last step of that: the options open, from and to. */
THRONG_API throng_status throng_tour_choose_ends(const throng_input *input, throng_problem *tour);

#endif
