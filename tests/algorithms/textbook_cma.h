/* CMA-ES as Hansen's tutorial writes it, but with a Cholesky factor. It samples nothing: it follows
 * points that it is shown. */
#ifndef THRONG_TESTS_TEXTBOOK_CMA_H
#define THRONG_TESTS_TEXTBOOK_CMA_H

#include <stdbool.h>

enum { TEXTBOOK_DIM = 130, TEXTBOOK_OFFSPRING = 200 }; /* at most */

typedef struct textbook_cma {
    int n, lambda, generation;
    bool diagonal;
    double weights[TEXTBOOK_OFFSPRING], mueff, cs, ds, cc, c1, cmu;
    double sigma, mean[TEXTBOOK_DIM], ps[TEXTBOOK_DIM], pc[TEXTBOOK_DIM];
    double c[TEXTBOOK_DIM][TEXTBOOK_DIM], a[TEXTBOOK_DIM][TEXTBOOK_DIM];
    /* The last generation's steps, and the normal variates that would have led to them. */
    double y[TEXTBOOK_OFFSPRING][TEXTBOOK_DIM], z[TEXTBOOK_OFFSPRING][TEXTBOOK_DIM];
} textbook_cma;

/* From the origin. The result lasts until the test ends. */
textbook_cma *open_textbook_cma(int n, int lambda, double sigma, bool diagonal, bool active);

void follow_generation(textbook_cma *cma, const double *points, const double *values);

#endif
