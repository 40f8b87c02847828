"""Prints the time of pagmo's ant colony on its own C++ Rastrigin. Arguments: ants, dimension."""

import json
import sys
import time

import pygmo

GENERATIONS = 100


def main(ants: int, dim: int) -> None:
    start = pygmo.population(pygmo.rastrigin(dim), size=ants, seed=0)
    algorithm = pygmo.algorithm(pygmo.gaco(gen=GENERATIONS, seed=0))
    began = time.perf_counter()
    end = algorithm.evolve(start)
    seconds = time.perf_counter() - began
    evaluations = end.problem.get_fevals() - start.problem.get_fevals()
    best = float(end.champion_f[0])
    print(json.dumps({"best_value": best, "evaluations": evaluations, "seconds": seconds}))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
