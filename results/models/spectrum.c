/* Six peaks on a sloping base, fitted to a long spectrum under a robust loss. 20 variables in [0,
 * 1]. */
#include <throng/objective.h>
throng_real objective(const throng_real *x, int n, const throng_data *data)
{
    double sum = 0;
    for (int i = 0; i < data->rows.rows; i++) {
        double t = data->rows.values[2 * i], y = x[18] + (x[19] - 0.5) * t;
        for (int k = 0; k < 6; k++) {
            double z = (t - (k + x[3 * k]) / 6) / (0.005 + 0.05 * x[3 * k + 1]);
            y += 2 * x[3 * k + 2] * exp(-z * z);
        }
        double r = y - data->rows.values[2 * i + 1];
        sum += sqrt(1e-2 + r * r) - 0.1;
    }
    return sum / data->rows.rows;
}
