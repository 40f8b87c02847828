#include "asking.h"

#include <stdbool.h>
#include <stdlib.h>

#include "harness.h"

int answer_round(throng_solver *solver, throng_function objective, int dim, int room,
                 double *points, double *values)
{
    const double *asked = NULL;
    int64_t count = 0;
    assert_ok(throng_solver_ask(solver, &asked, &count));
    ck_assert_int_le(count, room);
    if (count == 0)
        return 0;
    memcpy(points, asked, (size_t)(count * dim) * sizeof *points);
    for (int64_t i = 0; i < count; i++)
        values[i] = objective(points + i * dim, dim);
    assert_ok(throng_solver_tell(solver, values));
    return (int)count;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(throng_solver *solver, bool of_evaluations)
{
    assert_ok(throng_solver_run(solver));
    double numbers[64];
    size_t count = 0;
    for (const throng_result *run;
         count < 64 && (run = throng_solver_run_result(solver, (int)count));)
        numbers[count++] = of_evaluations ? (double)run->evaluations : run->best_value;
    ck_assert(count % 2 == 1);
    qsort(numbers, count, sizeof *numbers, ascending);
    return numbers[count / 2];
}

double median_value(throng_solver *solver)
{
    return median(solver, false);
}

double median_evaluations(throng_solver *solver)
{
    return median(solver, true);
}
