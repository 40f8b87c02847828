#include "batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

/* Keeps nothing of what the array held. */
static void *make_room(void *array, size_t *room, size_t count, size_t size)
{
    if (array && count <= *room)
        return array;
    free(array);
    *room = count;
    return calloc(count + 1, size);
}

throng_status reset_batch(evaluation_batch *batch, int width)
{
    const size_t rows = (size_t)batch->count;
    batch->width = width;
    batch->statuses =
        make_room(batch->statuses, &batch->status_room, rows, sizeof *batch->statuses);
    batch->numbers = make_room(batch->numbers, &batch->number_room, rows * (size_t)width,
                               sizeof *batch->numbers);
    if (!batch->statuses || !batch->numbers) {
        release_batch(batch);
        return fail_memory();
    }
    memset(batch->statuses, EVALUATION_PENDING, rows);
    return THRONG_OK;
}

void release_batch(evaluation_batch *batch)
{
    free(batch->statuses);
    free(batch->numbers);
    *batch = (evaluation_batch){0};
}

void mark_done(evaluation_batch *batch, int64_t first, int64_t count)
{
    memset(batch->statuses + first, EVALUATION_DONE, (size_t)count);
}

int64_t blank_rows_not_done(evaluation_batch *batch)
{
    int64_t pending = 0;
    for (int64_t row = 0; row < batch->count; row++) {
        if (batch->statuses[row] == EVALUATION_DONE)
            continue;
        pending += batch->statuses[row] == EVALUATION_PENDING;
        for (int i = 0; i < batch->width; i++)
            numbers_of(batch, row)[i] = NAN;
    }
    return pending;
}
