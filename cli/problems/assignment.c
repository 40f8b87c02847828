#include "assignment.h"

#include "../tables/matrix.h"

static exit_status create(throng_context *context, const char *distances_path, matrix *flows,
                          matrix *distances, problem_input *problem)
{
    TRY(read_file(problem->name, &problem->flows));
    TRY(parse_matrix(problem->name, &problem->flows, FLOWS, flows));
    TRY(read_file(distances_path, &problem->distances));
    TRY(parse_matrix(distances_path, &problem->distances, DISTANCES, distances));
    if (flows->size != distances->size)
        return refuse("%s has %d items, but %s has %d places%s", problem->name, flows->size,
                      distances_path, distances->size,
                      flows->size < distances->size
                          ? "; add an item without flows for each place that stays free"
                          : "");
    /* With symmetric distances, either reading has the same best layouts. */
    if (flows->triangular && !is_symmetric(distances))
        return refuse("%s is empty on one side of its diagonal, and the distances differ by "
                      "direction. Do the flows go one way or both? Fill that side with 0, or with "
                      "the flows back",
                      problem->name);
    problem->items = flows->labels;
    problem->places = distances->labels;
    flows->labels = distances->labels = (label_list){0};
    return from_library(throng_problem_create_assignment(context, flows->size, flows->values,
                                                         distances->values, &problem->handle));
}

exit_status create_from_tables(throng_context *context, const char *distances_path,
                               problem_input *problem)
{
    matrix flows = {0};
    matrix distances = {0};
    const exit_status status = create(context, distances_path, &flows, &distances, problem);
    free_matrix(&flows);
    free_matrix(&distances);
    return status;
}
