/* Molecular dynamics in a box, in which each variable is measured in widths of its range and has a
 * mass of 1. A team runs these. */
#ifndef HOPPING_DYNAMICS_H
#define HOPPING_DYNAMICS_H

#include <throng/kernel/lbfgs.h>

/* Velocity Verlet is a half kick, a drift, new forces and another half kick. Returns the kinetic
 * energy after it. */
THRONG_FUNCTION double hop_half_kick(throng_box box, double *velocity, const double *gradient,
                                     double sign, double time_step)
{
    double twice = 0;
    THRONG_TEAM_SUM (twice, d, box.dim) {
        const double width = throng_width(box, d);
        velocity[d] -= width > 0 ? time_step / 2 * sign * gradient[d] * width : 0;
        twice += velocity[d] * velocity[d];
    }
    return twice / 2;
}

/* A wall reflects. */
THRONG_FUNCTION void hop_drift(throng_box box, const throng_real *x, double *velocity,
                               double time_step, throng_real *next)
{
    THRONG_TEAM_FOR (d, box.dim) {
        const double unhindered = x[d] + time_step * velocity[d] * throng_width(box, d);
        const double wall = throng_into_box(box, d, unhindered);
        velocity[d] = wall == unhindered ? velocity[d] : -velocity[d];
        next[d] = (throng_real)throng_into_box(box, d, wall + (wall - unhindered));
    }
}

THRONG_FUNCTION void hop_set_length(int dim, double *vector, double length)
{
    const double present = sqrt(throng_dot(dim, vector, vector));
    const double factor = present > 0 ? length / present : 0;
    THRONG_TEAM_FOR (d, dim)
        vector[d] *= factor;
}

THRONG_FUNCTION double hop_mean_along(int atoms, const double *vector, int axis)
{
    double sum = 0;
    THRONG_TEAM_SUM (sum, i, atoms)
        sum += vector[3 * i + axis];
    return sum / atoms;
}

/* Takes the drift and the spin out of the atoms' velocities. Spins about the three axes are not
 * quite independent, so that takes a few sweeps. */
THRONG_FUNCTION void hop_hold_still(int atoms, const double *x, double *velocity)
{
    enum { SWEEPS = 3 };
    for (int turn = 0; turn < 3 * SWEEPS; turn++) {
        const int a = turn % 3;
        const int b = (turn + 1) % 3;
        const double drift = hop_mean_along(atoms, velocity, a);
        const double centre_a = hop_mean_along(atoms, x, a);
        const double centre_b = hop_mean_along(atoms, x, b);
        double momentum = 0;
        THRONG_TEAM_SUM (momentum, i, atoms)
            momentum += (x[3 * i + a] - centre_a) * velocity[3 * i + b] -
                        (x[3 * i + b] - centre_b) * velocity[3 * i + a];
        double inertia = 0;
        THRONG_TEAM_SUM (inertia, i, atoms)
            inertia += (x[3 * i + a] - centre_a) * (x[3 * i + a] - centre_a) +
                       (x[3 * i + b] - centre_b) * (x[3 * i + b] - centre_b);
        const double spin = inertia > 0 ? momentum / inertia : 0;
        THRONG_TEAM_FOR (i, atoms) {
            velocity[3 * i + a] += spin * (x[3 * i + b] - centre_b) - drift;
            velocity[3 * i + b] -= spin * (x[3 * i + a] - centre_a);
        }
    }
}

#endif
