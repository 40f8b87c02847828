/* The classic functions as the literature prints them, in long double, with its boxes and minima.
 * Nothing here is shared with the kernel. */
#ifndef THRONG_TESTS_CLASSIC_REFERENCE_H
#define THRONG_TESTS_CLASSIC_REFERENCE_H

enum { CLASSIC_COUNT = 23 };

typedef struct classic_reference {
    const char *name;
    long double (*formula)(const long double *x, int n); /* the quartic's has no noise */
    int fixed_dim; /* 0: any, with one coordinate of the minimizer and the minimum per dimension */
    double lower[2], upper[2]; /* of the first variable, and of the others */
    double minimum;
    double minimizer[6]; /* to about 8 digits */
} classic_reference;

extern const classic_reference classic_references[CLASSIC_COUNT];

#endif
