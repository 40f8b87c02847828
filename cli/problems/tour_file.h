/* An order of cities: in a list, a table or TSPLIB's .tour format. */
#ifndef CLI_TOUR_FILE_H
#define CLI_TOUR_FILE_H

#include "problem.h"

/* Makes the problem's point of --solution, --at or --start, if one is given. */
exit_status read_tour(const arguments *args, problem_input *problem);

void write_tour(FILE *stream, const problem_input *problem, const double *order, double value);
/* A row per visit, the return included, with the city's number, name and place on the map. */
void write_visits(FILE *stream, const problem_input *problem, const double *order);

#endif
