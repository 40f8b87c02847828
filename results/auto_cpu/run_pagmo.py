"""Prints the time of pagmo's CMA-ES on its own C++ Rosenbrock.

Arguments: offspring, dimension, generations, runs.
"""

import json
import sys
import time

import pygmo


def main(offspring: int, dim: int, generations: int, runs: int) -> None:
    seconds, evaluations, best = 0.0, 0, float("inf")
    for seed in range(runs):
        start = pygmo.population(pygmo.rosenbrock(dim), size=offspring, seed=seed)
        method = pygmo.cmaes(gen=generations, sigma0=0.2, ftol=0, xtol=0, seed=seed)
        algorithm = pygmo.algorithm(method)
        began = time.perf_counter()
        end = algorithm.evolve(start)
        seconds += time.perf_counter() - began
        evaluations += end.problem.get_fevals() - start.problem.get_fevals()
        best = min(best, float(end.champion_f[0]))
    print(json.dumps({"best_value": best, "evaluations": evaluations, "seconds": seconds}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
