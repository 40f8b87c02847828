/* An assignment from two square tables, whose labels name its items and places. */
#include <stdlib.h>

#include <throng/support/error.h>
#include <throng/support/table.h>

#include "readers.h"

static bool is_symmetric(const throng_matrix *square)
{
    const int n = square->size;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (square->values[i * n + j] != square->values[j * n + i])
                return false;
    return true;
}

static throng_status create(throng_input *input, throng_matrix *flows, throng_matrix *distances,
                            throng_problem **problem)
{
    const throng_file *file = NULL;
    TRY(throng_input_file(input, NULL, &file));
    TRY(throng_matrix_parse(file, THRONG_EMPTY_IS_ZERO, flows));
    TRY(throng_input_file(input, "distances", &file));
    TRY(throng_matrix_parse(file, THRONG_EMPTY_IS_MIRRORED, distances));
    if (flows->size != distances->size)
        return fail_input("%s has %d items, but %s has %d places%s", input->path, flows->size,
                          file->path, distances->size,
                          flows->size < distances->size
                              ? "; add an item without flows for each place that stays free"
                              : "");
    /* With symmetric distances, either reading has the same best layouts. */
    if (flows->is_triangular && !is_symmetric(distances))
        return fail_input("%s is empty on one side of its diagonal, and the distances differ by "
                          "direction. Do the flows go one way or both? Fill that side with 0, or "
                          "with the flows back",
                          input->path);
    TRY(throng_problem_create_assignment(input->context, flows->size, flows->values,
                                         distances->values, problem));
    return throng_problem_set_labels(*problem, &flows->labels, &distances->labels);
}

throng_status read_flows_and_distances(throng_input *input, throng_problem **problem)
{
    throng_matrix flows = {0};
    throng_matrix distances = {0};
    const throng_status status = create(input, &flows, &distances, problem);
    throng_matrix_free(&flows);
    throng_matrix_free(&distances);
    return status;
}
