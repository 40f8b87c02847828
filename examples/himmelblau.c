/* An objective with its gradient: Himmelblau's function, whose four minima are all 0. */

double objective_gradient(const double *x, int n, double *gradient)
{
    (void)n;
    const double a = x[0] * x[0] + x[1] - 11;
    const double b = x[0] + x[1] * x[1] - 7;
    gradient[0] = 4 * a * x[0] + 2 * b;
    gradient[1] = 2 * a + 4 * b * x[1];
    return a * a + b * b;
}

double objective(const double *x, int n)
{
    double unused[2];
    return objective_gradient(x, n, unused);
}
