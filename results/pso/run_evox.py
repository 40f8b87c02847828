"""EvoX's PSO with its step compiled: called from Python, or replayed from a CUDA graph."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from evox.algorithms import PSO

from results.harness.evox_search import Search
from results.pso.job import (
    BOUND,
    EVOX_GRAPH,
    INERTIA,
    PULL,
    Job,
    Outcome,
    check_precision,
    seconds_for,
    serve,
)


@cache  # both forms share one compilation
def compiled_swarm(backend: str, precision: str, population: int, dim: int) -> Search:
    def make_pso(device: Any) -> Any:
        upper = torch.full((dim,), BOUND, device=device)
        return PSO(population, -upper, upper, w=INERTIA, phi_p=PULL, phi_g=PULL, device=device)

    return Search(backend, precision, make_pso)


def best_value(swarm: Search) -> float:
    return min(float(swarm.algorithm.global_best_fit), float(swarm.algorithm.fit.min()))


def prepare(job: Job) -> Callable[[], Outcome]:
    swarm = compiled_swarm(job.backend, job.precision, job.population, job.dim)

    def measure() -> Outcome:
        # Captured only now, so that a failure cannot spoil the job before this one.
        search = swarm.runner(job.generations, job.solver == EVOX_GRAPH)
        seconds = []
        for _ in range(job.repeats):
            swarm.restart()
            initial = best_value(swarm)
            seconds.append(seconds_for(search))
        check_precision(job, *(tensor.element_size() for tensor in swarm.state().values()))
        device = torch.cuda.get_device_name() if job.backend == "cuda" else "cpu"
        return Outcome(seconds, initial, best_value(swarm), device)

    return measure


if __name__ == "__main__":
    serve(prepare)
