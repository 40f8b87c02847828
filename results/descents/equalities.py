"""CEC 2006's problems with equalities, in other units, judged by the value that throng reports."""

import warnings
from pathlib import Path

import numpy

from results.descents.library import Problem, search

BUDGET = 20_000
PROBLEMS = [3, 5, 11, 13, 14, 15, 17, 21, 23]


def exact_optimum(number: int) -> float:
    """The published points use the band of 1e-4, so SLSQP takes them onto the equalities."""
    import pygmo
    from scipy.optimize import minimize

    own = pygmo.cec2006(prob_id=number)
    problem = pygmo.problem(own)
    end = 1 + problem.get_nec()
    constraints = [{"type": "eq", "fun": lambda x: problem.fitness(x)[1:end]}]
    if problem.get_nic():
        constraints.append({"type": "ineq", "fun": lambda x: -problem.fitness(x)[end:]})
    with warnings.catch_warnings(action="ignore"):
        found = minimize(
            lambda x: problem.fitness(x)[0],
            own.best_known(),
            method="SLSQP",
            bounds=list(zip(*problem.get_bounds(), strict=True)),
            constraints=constraints,
            options={"ftol": 1e-12},
        )
    return float(found.fun)


def reported_value(library: Path, options: dict[str, float], number: int, seed: int) -> float:
    import pygmo

    own = pygmo.problem(pygmo.cec2006(prob_id=number))
    equalities, inequalities = own.get_nec(), own.get_nic()
    powers = numpy.random.default_rng([number, seed]).integers(-8, 9, equalities + inequalities)
    factors = numpy.concatenate([[1], 10.0**powers])
    order = [0, *range(1 + equalities, len(factors)), *range(1, 1 + equalities)]
    lower, upper = own.get_bounds()
    problem = Problem(
        lambda x: factors * own.fitness(x)[order], lower, upper, inequalities, equalities
    )
    return search(library, problem, "auto", {"evals": BUDGET, "seed": seed, **options})
