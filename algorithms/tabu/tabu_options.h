/* The options of tabu search, which all its kernels share. */
#ifndef TABU_OPTIONS_H
#define TABU_OPTIONS_H

enum {
    TABU_NEIGHBOURS,
    TABU_TENURE,
    TABU_PATIENCE,
    TABU_CROSSOVER,
    TABU_PERTURBATION,
    TABU_RESTART
};

#endif
