"""How often `auto` solves each constrained problem, beside scipy's differential evolution."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median
from typing import Any

import numpy

from results.constrained.problems import PROBLEMS
from results.harness import machine
from results.harness.benchmark import Answer, Benchmark
from results.harness.tables import figure, markdown_table

SEEDS = range(25)
BUDGET = 200_000
MEMBERS_PER_VARIABLE = 15


def target_of(name: str) -> float:
    return PROBLEMS[name].optimum + 1e-4 * abs(PROBLEMS[name].optimum)


def is_solution(name: str, point: Any) -> bool:
    """By the peer's formulas, which may round differently from throng's."""
    value, constraints = PROBLEMS[name].evaluate(numpy.array(point))
    return bool(value <= target_of(name) and max(constraints) <= 1e-9)


def run_scipy(name: str, seed: int) -> Answer:
    from scipy.optimize import NonlinearConstraint, differential_evolution

    problem = PROBLEMS[name]
    members = MEMBERS_PER_VARIABLE * len(problem.bounds)
    began = time.perf_counter()
    result = differential_evolution(
        lambda x: problem.evaluate(x)[0],
        problem.bounds,
        constraints=NonlinearConstraint(
            lambda x: numpy.array(problem.evaluate(x)[1]), -numpy.inf, 0
        ),
        integrality=[d < problem.integers for d in range(len(problem.bounds))],
        popsize=MEMBERS_PER_VARIABLE,
        maxiter=BUDGET // members - 1,
        tol=0,
        polish=False,
        updating="deferred",
        vectorized=True,
        callback=lambda intermediate_result: is_solution(name, intermediate_result.x),
        rng=seed,
    )
    return {
        "best_value": float(result.fun),
        "evaluations": (result.nit + 1) * members,
        "seconds": time.perf_counter() - began,
        "best_solution": list(result.x),
    }


def scipy_answers(benchmark: Benchmark, name: str) -> list[Answer]:
    with ProcessPoolExecutor(machine.usable_threads()) as pool:
        answers = list(pool.map(partial(run_scipy, name), SEEDS))
    for seed, answer in zip(SEEDS, answers, strict=True):
        kept = {key: answer[key] for key in ("best_value", "evaluations", "seconds")}
        benchmark.samples.append({"arguments": f"scipy {name} seed {seed}", **kept})
    return answers


def cells(name: str, answers: list[Answer]) -> list[str]:
    solved = [answer for answer in answers if is_solution(name, answer["best_solution"])]
    if not solved:
        return ["0", "", ""]
    return [
        str(len(solved)),
        f"{median(answer['evaluations'] for answer in solved):,.0f}",
        figure(1e3 * median(answer["seconds"] for answer in solved), 2),
    ]


def successes(benchmark: Benchmark) -> list[str]:
    rows = []
    for name in PROBLEMS:
        job = f"{name} --evals {BUDGET} --target {target_of(name)}"
        own = benchmark.solve_all([f"{job} --seed {seed}" for seed in SEEDS])
        rows.append([f"`{name}`", *cells(name, own), *cells(name, scipy_answers(benchmark, name))])
    columns = ["Evaluations", "ms"]
    return [
        "## Runs that reach the optimum, of 25",
        "A run succeeds, and ends, at a feasible point no more than 1e-4, relatively, above the "
        "published optimum. It has 200,000 evaluations and one thread. Both solvers' points are "
        "judged by the same formulas in Python. Evaluations and times are medians of the "
        "successes, and count infeasible points too. scipy's `differential_evolution` has its "
        "default strategy and population, vectorised functions, no tolerance and no polish; it "
        "makes no restarts, and its time is mostly Python's.",
        markdown_table(["Problem", "`auto`", *columns, "scipy", *columns], rows),
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("constrained", "Constrained problems", ["scipy"]).run(successes))
