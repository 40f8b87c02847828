"""pygmo's CEC 2006 problems under throng and under restarted SLSQP, counted by one judge."""

import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy

from results.descents.library import Problem, RunEndedError, search

BUDGET = 200_000
TOLERANCE = 1e-4  # of an equality, and of the value
PROBLEMS = [number for number in range(1, 25) if number != 20]  # g20 has no feasible point


class Judge:
    """Gives the value and then inequalities, each times its own factor if `rescaled`."""

    def __init__(self, number: int, seed: int, rescaled: bool) -> None:
        import pygmo

        own = pygmo.cec2006(prob_id=number)
        self._problem = pygmo.problem(own)
        self._best = self._problem.fitness(own.best_known())[0]
        self.lower, self.upper = self._problem.get_bounds()
        self.equalities = self._problem.get_nec()
        self.inequalities = self._problem.get_nic()
        self.random = numpy.random.default_rng([number, seed])
        powers = self.random.integers(-8, 9, 1 + 2 * self.equalities + self.inequalities)
        self._factors = 10.0**powers if rescaled else numpy.ones(len(powers))
        self.evaluations = 0
        self.is_solved = False

    def __call__(self, x: Any) -> Any:
        """The value, each equality's two sides, and the inequalities."""
        if self.is_solved or self.evaluations == BUDGET:
            raise RunEndedError
        self.evaluations += 1
        numbers = self._problem.fitness(x)
        equalities, inequalities = numpy.split(numbers[1:], [self.equalities])
        limits = numpy.concatenate([equalities - TOLERANCE, -equalities - TOLERANCE, inequalities])
        self.is_solved = bool(numbers[0] <= self._best + TOLERANCE and limits.max() <= 0)
        return self._factors * numpy.concatenate([numbers[:1], limits])


def run_slsqp(judge: Judge) -> None:
    """A point's value and constraints count as one evaluation."""
    from scipy.optimize import minimize

    known: dict[bytes, Any] = {}

    def numbers(x: Any) -> Any:
        if x.tobytes() not in known:
            known[x.tobytes()] = judge(numpy.clip(x, judge.lower, judge.upper))
        return known[x.tobytes()]

    with suppress(RunEndedError), warnings.catch_warnings(action="ignore"):
        while True:
            known.clear()
            minimize(
                lambda x: numbers(x)[0],
                judge.random.uniform(judge.lower, judge.upper),
                method="SLSQP",
                bounds=list(zip(judge.lower, judge.upper, strict=True)),
                constraints={"type": "ineq", "fun": lambda x: -numbers(x)[1:]},
                options={"maxiter": 500, "ftol": 1e-12},
            )


def evaluations_to_solve(
    library: Path, solver: str, rescaled: bool, number: int, seed: int
) -> float:
    judge = Judge(number, seed, rescaled)
    if solver == "SLSQP":
        run_slsqp(judge)
    else:
        count = 2 * judge.equalities + judge.inequalities
        problem = Problem(judge, judge.lower, judge.upper, count)
        search(library, problem, solver, {"evals": BUDGET, "seed": seed})
    return judge.evaluations if judge.is_solved else float("inf")
