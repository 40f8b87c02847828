/* An objective in the long form: the squared error of a damped wave against measurements. It reads
 * data arrays, follows the solver's precision and shares its loop across a team. See decay_fit.c.
 */
#include <throng/objective.h>

throng_real objective(const throng_real *x, int n, const throng_data *data)
{
    (void)n;
    const throng_real amplitude = x[0], damping = x[1], frequency = x[2];
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, i, data->times.rows) {
        const throng_real t = data->times.values[i];
        const throng_real error =
            amplitude * exp(-damping * t) * cos(frequency * t) - data->readings.values[i];
        sum += error * error;
    }
    return sum;
}
