"""Peers on COCO's own functions, scored by the evaluation at which each target was first hit.

The runs take hours in all and depend on no clock, so each is kept under build/ for the next time.
"""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from typing import Any

from results.harness import machine
from results.harness.command import REPOSITORY
from results.harness.tables import replace_file

FUNCTIONS = range(1, 25)
TARGETS = [10 ** (step / 5) for step in range(10, -41, -1)]
EVALS_PER_DIM = 10_000
KEPT = REPOSITORY / "build/results/bbob_peers"


@dataclass(frozen=True)
class PeerRun:
    peer: str
    function: int
    instance: int
    dim: int
    seed: int


class RunEndedError(Exception):
    """The last target is hit, or the budget is spent."""


class Objective:
    def __init__(self, run: PeerRun) -> None:
        import cocoex

        self._function = cocoex.BareProblem("bbob", run.function, run.dim, run.instance)
        self._optimum = self._function.best_value()
        self.dim = run.dim
        self.budget = EVALS_PER_DIM * run.dim
        self.evaluations = 0
        self.hits: list[int] = []

    def has_ended(self) -> bool:
        return self.evaluations == self.budget or len(self.hits) == len(TARGETS)

    def __call__(self, x: Any) -> float:
        if self.has_ended():
            raise RunEndedError
        value = float(self._function(x))
        self.evaluations += 1
        while len(self.hits) < len(TARGETS) and value <= self._optimum + TARGETS[len(self.hits)]:
            self.hits.append(self.evaluations)
        return value


def _run_pagmo(objective: Objective, method: str, size: int, seed: int) -> None:
    import pygmo

    class Problem:
        def fitness(self, x: Any) -> list[float]:
            return [objective(x)]

        def get_bounds(self) -> tuple[list[float], list[float]]:
            return [-5.0] * objective.dim, [5.0] * objective.dim

    algorithm = getattr(pygmo, method)(gen=objective.budget // size, seed=seed)
    pygmo.algorithm(algorithm).evolve(pygmo.population(Problem(), size, seed=seed))


def _run_bipop(objective: Objective, seed: int) -> None:
    """As pycma's authors run it on BBOB: from anywhere in [-4, 4], with a step of 2."""
    import cma
    import numpy

    starts = numpy.random.default_rng(seed)
    options = {"seed": seed, "verbose": -9, "bounds": [-5, 5]}
    while True:
        cma.fmin2(
            objective,
            lambda: starts.uniform(-4, 4, objective.dim),
            2,
            options,
            restarts=9,
            bipop=True,
        )
        options["seed"] = int(starts.integers(1, 1 << 30))


PEERS: dict[str, tuple[str, Callable[[Objective, int], None]]] = {
    "pagmo pso": ("pygmo", lambda objective, seed: _run_pagmo(objective, "pso", 40, seed)),
    "pagmo gaco": ("pygmo", lambda objective, seed: _run_pagmo(objective, "gaco", 64, seed)),
    "pagmo de1220": ("pygmo", lambda objective, seed: _run_pagmo(objective, "de1220", 40, seed)),
    "pycma BIPOP": ("cma", _run_bipop),
}


def _first_hits(run: PeerRun) -> list[int]:
    package, solve = PEERS[run.peer]
    name = f"{run.peer} {metadata.version(package)} f{run.function} i{run.instance} {run.dim}-D"
    kept = KEPT / f"{name} seed {run.seed}.json"
    if not kept.exists():
        objective = Objective(run)
        with suppress(RunEndedError):
            solve(objective, 1 + 1000 * run.seed + run.instance)
        replace_file(kept, json.dumps(objective.hits))
    return list(json.loads(kept.read_text()))


def peer_hits(peer: str, dim: int, instances: Sequence[int], seed: int) -> list[list[int]]:
    """For each function and instance, the first hits of those targets that were reached."""
    KEPT.mkdir(parents=True, exist_ok=True)
    runs = [PeerRun(peer, f, instance, dim, seed) for f in FUNCTIONS for instance in instances]
    with ProcessPoolExecutor(machine.usable_threads()) as pool:
        return list(pool.map(_first_hits, runs))


def share_reached(hits: Sequence[Sequence[int]], budget: int) -> float:
    return sum(hit <= budget for run in hits for hit in run) / (len(hits) * len(TARGETS))
