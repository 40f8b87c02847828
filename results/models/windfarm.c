/* The share of power that Gaussian wakes take from n / 2 turbines on a 3 km square, over 16 winds.
 * Variables in [0, 1]. */
#include <math.h>
double objective(const double *x, int n)
{
    int turbines = n / 2;
    double power = 0;
    for (int w = 0; w < 16; w++) {
        double c = cos(w * M_PI / 8), s = sin(w * M_PI / 8);
        for (int i = 0; i < turbines; i++) {
            double loss = 0;
            for (int j = 0; j < turbines; j++) {
                double dx = 3000 * (x[2 * i] - x[2 * j]), dy = 3000 * (x[2 * i + 1] - x[2 * j + 1]);
                double along = c * dx + s * dy, across = c * dy - s * dx;
                double sigma = 0.0325 * fabs(along) + 46;
                double d = (1 - sqrt(1 - 1878 / (sigma * sigma))) *
                           exp(-0.5 * across * across / (sigma * sigma));
                loss += along >= 0 && i != j ? d * d : 0;
            }
            double v = 1 - sqrt(loss);
            power += v * v * v;
        }
    }
    return 1 - power / (16 * turbines);
}
