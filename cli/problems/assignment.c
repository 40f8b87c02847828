#include "assignment.h"

#include <stdlib.h>

#include <throng/support/table.h>

static bool is_symmetric(const throng_matrix *square)
{
    const int n = square->size;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (square->values[i * n + j] != square->values[j * n + i])
                return false;
    return true;
}

static void free_matrix(throng_matrix *square)
{
    free(square->values);
    throng_labels_free(&square->labels);
}

static exit_status create(throng_context *context, const char *distances_path, throng_matrix *flows,
                          throng_matrix *distances, problem_input *problem)
{
    TRY(read_file(problem->name, &problem->flows));
    TRY(from_library(throng_matrix_parse(&problem->flows, THRONG_EMPTY_IS_ZERO, flows)));
    TRY(read_file(distances_path, &problem->distances));
    TRY(from_library(
        throng_matrix_parse(&problem->distances, THRONG_EMPTY_IS_MIRRORED, distances)));
    if (flows->size != distances->size)
        return refuse("%s has %d items, but %s has %d places%s", problem->name, flows->size,
                      distances_path, distances->size,
                      flows->size < distances->size
                          ? "; add an item without flows for each place that stays free"
                          : "");
    /* With symmetric distances, either reading has the same best layouts. */
    if (flows->is_triangular && !is_symmetric(distances))
        return refuse("%s is empty on one side of its diagonal, and the distances differ by "
                      "direction. Do the flows go one way or both? Fill that side with 0, or with "
                      "the flows back",
                      problem->name);
    problem->items = flows->labels;
    problem->places = distances->labels;
    flows->labels = distances->labels = (throng_labels){0};
    return from_library(throng_problem_create_assignment(context, flows->size, flows->values,
                                                         distances->values, &problem->handle));
}

exit_status create_from_tables(throng_context *context, const char *distances_path,
                               problem_input *problem)
{
    throng_matrix flows = {0};
    throng_matrix distances = {0};
    const exit_status status = create(context, distances_path, &flows, &distances, problem);
    free_matrix(&flows);
    free_matrix(&distances);
    return status;
}
