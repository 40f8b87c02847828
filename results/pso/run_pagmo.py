"""pagmo's PSO on its own C++ Rastrigin, so that no Python runs during the search."""

import time
from collections.abc import Callable

import pygmo

from results.pso.job import INERTIA, PULL, Job, Outcome, check_precision, serve

INERTIA_VARIANT = 1
GLOBAL_BEST = 1


def prepare(job: Job) -> Callable[[], Outcome]:
    start = pygmo.population(pygmo.rastrigin(job.dim), size=job.population, seed=0)
    check_precision(job, start.champion_x.itemsize)
    pso = pygmo.pso(
        gen=job.generations,
        omega=INERTIA,
        eta1=PULL,
        eta2=PULL,
        variant=INERTIA_VARIANT,
        neighb_type=GLOBAL_BEST,
        seed=0,
    )

    def measure() -> Outcome:
        seconds = []
        for _ in range(job.repeats):
            algorithm = pygmo.algorithm(pso)
            began = time.perf_counter()
            end = algorithm.evolve(start)
            seconds.append(time.perf_counter() - began)
        return Outcome(seconds, float(start.champion_f[0]), float(end.champion_f[0]), "cpu")

    return measure


if __name__ == "__main__":
    serve(prepare)
