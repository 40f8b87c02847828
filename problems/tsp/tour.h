/* Tours: permutations that list cities in the order of their visits. A fixed end is a pin. */
#ifndef TSP_TOUR_H
#define TSP_TOUR_H

#include <throng/support/error.h>
#include <throng/support/text.h>
#include <throng/tours.h>

enum { MAX_CITIES = 200000, MAX_MATRIX_CITIES = 4096 };
#define LONGEST_ROAD 1e150

/* A problem's details. */
typedef struct tour_details {
    bool is_open, has_map;
    char reading[256]; /* how a table's coordinates were taken; or empty */
    double map[];      /* an x and a y for each city */
} tour_details;

/* As throng_problem_create_tour, with two coordinates per city to draw it by, or NULL. */
throng_status create_mapped_tour(throng_context *context, int n, const double *rows, int columns,
                                 const char *metric, const double *map, throng_problem **problem);

/* Gives every absent road one length, which is longer than any tour without them, and returns it.
 * Infinity if none is absent. The diagonal must be 0. */
double mark_absent_roads(double *matrix, int n);

throng_status read_tsplib(const throng_input *input, throng_problem **problem);
/* Coordinates or distances. The caller frees `*cities`, which stays NULL for the latter. */
throng_status read_city_table(throng_input *input, throng_table **cities, throng_problem **problem);

/* An order of cities: in a list, or in a table or TSPLIB's .tour format. */
throng_status parse_tour(const throng_problem *tour, const char *list, double *order);
throng_status read_tour(const throng_problem *tour, const throng_file *file, double *order);
throng_status write_tour(const throng_problem *tour, const char *path, const double *order,
                         double value, FILE *out);

#endif
