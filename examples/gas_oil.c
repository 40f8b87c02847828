/* An objective that integrates its own system: the rate constants of gas oil cracking that come
 * nearest to made-up yields at three times.
 *
 *     throng solve examples/gas_oil.c --dim 3 --lower 0 --upper 20
 */
#include <throng/ode.h>

static void rates(double t, const double *y, const double *k, double *dydt)
{
    (void)t;
    dydt[0] = -(k[0] + k[2]) * y[0] * y[0];
    dydt[1] = k[0] * y[0] * y[0] - k[1] * y[1];
}

double objective(const double *k, int n)
{
    (void)n;
    const double times[3] = {0.1, 0.4, 0.95};
    const double oil[3] = {0.4376, 0.1629, 0.0757}, petrol[3] = {0.3140, 0.0886, 0.0117};
    throng_ode ode = throng_ode_start(0, 1e-8, 1e-10, 10000);
    double y[2] = {1, 0}, sum = 0;
    for (int i = 0; i < 3; i++) {
        if (!throng_cash_karp(&ode, rates, k, 2, y, times[i]))
            return NAN;
        sum += pow(y[0] - oil[i], 2) + pow(y[1] - petrol[i], 2);
    }
    return sum;
}
