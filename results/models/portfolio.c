/* The weights of assets, by their mean utility and their worst loss over 10,000 scenarios of
 * returns. Variables in [0, 1]. */
#include <throng/objective.h>

typedef struct {
    double utility, worst;
} outcome;

static double dot(const throng_real *a, const throng_real *b, int count)
{
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += a[k] * b[k];
    return sum;
}

throng_real objective(const throng_real *x, int n, const throng_data *data)
{
    double invested = 1e-9;
    for (int k = 0; k < n; k++)
        invested += x[k];
    outcome all = {0, 0};
    for (int s = 0; s < data->rows.rows; s++) {
        const double gain = dot(x, data->rows.values + s * n, n) / invested;
        all.utility -= exp(-20 * gain);
        all.worst = fmax(all.worst, -gain);
    }
    return all.worst - all.utility / data->rows.rows;
}
