/* The shortest use of the library:  cc minimize.c $(pkg-config --cflags --libs throng)  */
#include <stdio.h>

#include <throng/throng.h>

static double booth(const double *x, int dim)
{
    (void)dim;
    const double a = x[0] + 2 * x[1] - 7, b = 2 * x[0] + x[1] - 5;
    return a * a + b * b;
}

int main(void)
{
    double x[2], value;
    if (throng_minimize(booth, 2, -10, 10, "evals=1e4", x, &value) != THRONG_OK) {
        fprintf(stderr, "%s\n", throng_last_error());
        return 1;
    }
    printf("f(%.4f, %.4f) = %.4f\n", x[0], x[1], value);
    return 0;
}
