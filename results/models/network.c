/* A 2-16-16-1 network of tanh units that learns a surface at 256 points. 337 variables in [0, 1].
 */
#include <math.h>
double objective(const double *x, int n)
{
    double sum = 0;
    for (int p = 0; p < 256; p++) {
        double u = (p % 16) / 7.5 - 1, v = (p / 16) / 7.5 - 1, h[16], y = 4 * x[336] - 2;
        for (int i = 0; i < 16; i++)
            h[i] = tanh((4 * x[i] - 2) * u + (4 * x[16 + i] - 2) * v + 4 * x[32 + i] - 2);
        for (int j = 0; j < 16; j++) {
            double a = 4 * x[304 + j] - 2;
            for (int i = 0; i < 16; i++)
                a += (4 * x[48 + 16 * j + i] - 2) * h[i];
            y += (4 * x[320 + j] - 2) * tanh(a / 4);
        }
        y -= sin(3 * u) * cos(2 * v);
        sum += y * y;
    }
    return sum / 256;
}
