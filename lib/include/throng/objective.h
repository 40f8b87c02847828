/* The long form of an objective in C source. (The plain form needs no header:
 * `double objective(const double *x, int n)`.)
 *
 *     #include <throng/objective.h>
 *
 *     throng_real objective(const throng_real *x, int n, const throng_data *data)
 *     {
 *         throng_real sum = 0;
 *         THRONG_TEAM_SUM (sum, i, n)
 *             sum += data->weights.values[i] * cos(x[i]);
 *         return sum;
 *     }
 *
 * It follows the solver's precision, as do the maths functions, and it may share loops across a
 * team (see team.h). With constraints, either form takes a last parameter for their values:
 * `throng_real *constraints` here, and `double *constraints` in the plain one.
 */
#ifndef THRONG_OBJECTIVE_H
#define THRONG_OBJECTIVE_H

/* tgmath.h brings complex.h along. Its short names stay only for a source that included it first.
 */
#ifdef _Complex_I
#include <tgmath.h>
#else
#include <tgmath.h>
#undef I
#undef complex
#endif

#include <throng/team.h>

typedef struct throng_array {
    const throng_real *values; /* row after row */
    int rows, columns;
} throng_array;

typedef struct throng_data {
    throng_real *scratch; /* this evaluation's own, of the size that the problem asked for */
#ifdef THRONG_DATA_NAMES
    throng_array THRONG_DATA_NAMES; /* a member per data array; the library defines the list */
#endif
} throng_data;

#endif
