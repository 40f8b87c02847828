/* Twelve knots of torque that swing a pendulum up, over 600 steps: a chain that no team can share.
 * Variables in [0, 1]. */
#include <math.h>
double objective(const double *x, int n)
{
    double angle = 0, speed = 0, effort = 0;
    for (int t = 0; t < 600; t++) {
        double torque = 8 * x[t / 50] - 4;
        speed += 0.01 * (torque - 9.81 * sin(angle) - 0.1 * speed);
        angle += 0.01 * speed;
        effort += torque * torque / 600;
    }
    return (angle - M_PI) * (angle - M_PI) + 0.1 * speed * speed + 0.001 * effort;
}
