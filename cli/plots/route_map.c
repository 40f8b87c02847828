#include <string.h>

#include "../base/text.h"
#include "../problems/problem.h"
#include "map.h"

static void begin_map(const char *name, int visits, point_map *map)
{
    *map = (point_map){.title = format_text("%s", name),
                       .axes = {format_text("x"), format_text("y")},
                       .count = visits,
                       .is_route = true};
}

static exit_status take_visits(const throng_table *source, const char *name, point_map *map)
{
    const int columns[MAP_FIELDS] = {throng_table_find(source, "x"), throng_table_find(source, "y"),
                                     throng_table_find(source, "city")};
    if (columns[MAP_X] < 0 || columns[MAP_Y] < 0 || columns[MAP_LABEL] < 0)
        return DONE;
    begin_map(name, source->rows, map);
    return from_library(throng_table_numbers(source, columns, MAP_FIELDS, &map->rows));
}

exit_status read_route_map(const char *path, const char *name, point_map *map)
{
    *map = (point_map){0};
    throng_table *source;
    exit_status status = from_library(throng_table_read(path, THRONG_FILE_LIMIT, &source));
    if (status == DONE)
        status = take_visits(source, name, map);
    throng_table_free(source);
    return status;
}

static exit_status take_tour(const problem_input *problem, const char *name, point_map *map)
{
    const double *places = throng_problem_map(problem->handle);
    if (!places)
        return refuse("%s has no coordinates to draw a tour by", problem->name);
    begin_map(name, problem->dim + !problem->is_open, map);
    map->rows = allocate((size_t)map->count, MAP_FIELDS * sizeof *map->rows);
    for (int i = 0; i < map->count; i++) {
        const size_t city = (size_t)problem->point.values[i % problem->dim];
        map->rows[i * MAP_FIELDS + MAP_X] = places[2 * city];
        map->rows[i * MAP_FIELDS + MAP_Y] = places[2 * city + 1];
    }
    return DONE;
}

exit_status map_given_tour(throng_context *context, const arguments *args, point_map *map)
{
    *map = (point_map){0};
    problem_input problem;
    exit_status status = read_problem_input(context, args, &problem);
    if (status == DONE)
        status = take_tour(&problem, basename(given(args, FLAG_SOLUTION)), map);
    free_problem_input(&problem);
    return status;
}
