/* Least at (1, 2), where it is 3. */
double objective(const double *x, int n)
{
    double sum = 3;
    for (int i = 0; i < n; i++)
        sum += (x[i] - i - 1) * (x[i] - i - 1);
    return sum;
}
