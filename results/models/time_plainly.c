/* Prints the microseconds that a model takes as an ordinary C function, at random points.
 * Usage: time_plainly DIM [ROWS COLUMNS < VALUES]. It is compiled with -include MODEL.c. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef THRONG_OBJECTIVE_H
#define AND_DATA , &data
#else
#define AND_DATA
double objective(const double *x, int n);
#endif

enum { POINTS = 32 };

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int count, char **words)
{
    const int dim = count > 1 ? (int)strtol(words[1], NULL, 10) : 1;
    double *points = calloc((size_t)POINTS * (size_t)dim, sizeof *points);
    for (int i = 0; points && i < POINTS * dim; i++)
        points[i] = drand48();
#ifdef THRONG_OBJECTIVE_H
    const int rows = atoi(words[2]), columns = atoi(words[3]);
    double *values = calloc((size_t)rows * (size_t)columns, sizeof *values);
    if (fread(values, sizeof *values * (size_t)columns, (size_t)rows, stdin) != (size_t)rows)
        return EXIT_FAILURE;
    const throng_data data = {NULL, {values, rows, columns}};
#endif
    const double began = seconds();
    double sum = 0;
    long calls = 0;
    for (; points && seconds() < began + 0.3; calls++)
        sum += objective(points + calls % POINTS * dim, dim AND_DATA);
    printf("{\"microseconds\": %g, \"sum\": \"%g\"}\n", 1e6 * (seconds() - began) / (double)calls,
           sum);
    free(points);
    return EXIT_SUCCESS;
}
