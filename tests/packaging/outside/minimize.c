#include <stdio.h>

#include <throng/throng.h>

double objective(const double *x, int n);

int main(void)
{
    double x[2], value;
    if (throng_minimize(objective, 2, -5, 5, "evals=1e4", x, &value) != THRONG_OK) {
        fprintf(stderr, "%s\n", throng_last_error());
        return 1;
    }
    printf("f(%.3f, %.3f) = %.3f\n", x[0], x[1], value);
    return 0;
}
