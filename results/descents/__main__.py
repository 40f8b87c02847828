"""Descents by slopes: CEC 2006 beside SLSQP, and smooth BBOB functions beside L-BFGS-B."""

import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from statistics import mean, median

import numpy

from results.descents import cec2006, equalities
from results.harness import machine
from results.harness.bbob_peers import Objective, PeerRun, RunEndedError
from results.harness.benchmark import Benchmark
from results.harness.tables import figure, markdown_table

SEEDS = range(3)
SOLVERS = {
    "`auto`": ("auto", False),
    "`sqp`": ("sqp", False),
    "SLSQP": ("SLSQP", False),
    "`auto`, rescaled": ("auto", True),
}
SMOOTH = [1, 2, 5, 6, 8, 9, 10, 11, 12, 14]
INSTANCES = range(1, 10)


def count(evaluations: float) -> str:
    return "" if evaluations == inf else f"{evaluations:,.0f}"


def library_of(benchmark: Benchmark) -> Path:
    return benchmark.throng.parent.parent / "lib/libthrong.so"


def solve_cec(benchmark: Benchmark, solver: str, rescaled: bool) -> list[list[float]]:
    jobs = [(number, seed) for number in cec2006.PROBLEMS for seed in SEEDS]
    solve = partial(cec2006.evaluations_to_solve, library_of(benchmark), solver, rescaled)
    with ProcessPoolExecutor(machine.usable_threads()) as pool:
        counts = list(pool.map(solve, *zip(*jobs, strict=True)))
    benchmark.samples += [
        {
            "arguments": f"{solver} g{number:02} seed {seed}{' rescaled' * rescaled}",
            "evaluations": own,
        }
        for (number, seed), own in zip(jobs, counts, strict=True)
    ]
    return [counts[at : at + len(SEEDS)] for at in range(0, len(counts), len(SEEDS))]


def constrained(benchmark: Benchmark) -> list[str]:
    columns = [solve_cec(benchmark, *solver) for solver in SOLVERS.values()]
    rows = [
        ["Solved in every run", *(str(sum(max(runs) < inf for runs in own)) for own in columns)],
        ["Median of the problems", *(count(median(map(median, own))) for own in columns)],
    ]
    rows += [
        [f"g{number:02}", *(count(median(own[index])) for own in columns)]
        for index, number in enumerate(cec2006.PROBLEMS)
    ]
    return [
        "## CEC 2006",
        "Evaluations until a feasible point is within 1e-4 of the best known value: the median of "
        "three seeds, and empty if that is over 200,000. The functions are pygmo's. g20 is left "
        "out since it has no known feasible point. Every solver gets each equality as two "
        "inequalities at 1e-4. scipy's SLSQP restarts from random points, and a point's value and "
        "constraints count once. *Rescaled* multiplies the value and each inequality by its own "
        "random power of ten, from 1e-8 to 1e8. The constants of `sqp` were chosen on other seeds "
        "of these problems.",
        markdown_table(["", *SOLVERS], rows),
    ]


def other_units(benchmark: Benchmark) -> list[str]:
    rows = []
    tolerances: list[dict[str, float]] = [{}, {"equality_tolerance": 1e-4}]
    for number in equalities.PROBLEMS:
        optimum = equalities.exact_optimum(number)
        row = [f"g{number:02}", f"{optimum:.8g}"]
        for options in tolerances:
            solve = partial(equalities.reported_value, library_of(benchmark), options, number)
            values = [solve(seed) for seed in SEEDS]
            benchmark.samples += [
                {"arguments": f"g{number:02} seed {seed} {options or 'relative'}", "value": value}
                for seed, value in zip(SEEDS, values, strict=True)
            ]
            error = median(abs(value / optimum - 1) for value in values)
            row.append("infeasible" if error == inf else f"{error:.0e}")
        rows.append(row)
    return [
        "## Equalities in other units",
        "The relative error of the value that `auto` reports after 20,000 evaluations: the median "
        "of three seeds. The problems are CEC 2006's, as callbacks, with each constraint times a "
        "random power of ten from 1e-8 to 1e8. The optimum is SLSQP's from the published point, "
        "with the equalities exact. g22 is left out for want of such an optimum.",
        markdown_table(["", "Optimum", "By default", "`equality_tolerance=1e-4`"], rows),
    ]


def ending_early(benchmark: Benchmark) -> list[str]:
    rows = []
    for dim in (2, 5, 10):
        jobs = [f"bbob:f{f}:i{i} --dim {dim}" for f in range(1, 25) for i in range(1, 6)]
        early = {
            job: answer
            for job, answer in zip(jobs, benchmark.solve_all(jobs), strict=True)
            if answer["stop_reason"] == "confirmed"
        }
        whole = benchmark.solve_all([f"{job} --set confirm=off" for job in early])
        share = mean(answer["evaluations"] for answer in early.values()) / (10_000 * dim)
        solved = [sum(own["error"] <= 1e-8 for own in side) for side in (early.values(), whole)]
        rows.append([str(dim), str(len(early)), f"{share:.0%}", *map(str, solved)])
    header = ["Variables", "Runs that end early", "Budget spent", "Solved", "With `confirm=off`"]
    return [
        "## Ending early",
        "`auto` with no limit on BBOB's 24 functions and instances 1 to 5, so 120 runs in each "
        "row. The last three columns are of the runs that end as `confirmed`: the mean share of "
        "the default budget that they spend, and how many reach an error of 1e-8, as they are and "
        "with the whole budget.",
        markdown_table(header, rows),
    ]


def run_lbfgsb(function: int, dim: int, instance: int) -> float:
    from scipy.optimize import minimize

    objective = Objective(PeerRun("L-BFGS-B", function, instance, dim, 0))
    start = numpy.random.default_rng(instance).uniform(-4, 4, dim)
    options = {"ftol": 0, "gtol": 0, "maxfun": objective.budget, "maxiter": objective.budget}
    with suppress(RunEndedError):
        minimize(objective, start, method="L-BFGS-B", bounds=[(-5, 5)] * dim, options=options)
    is_solved = objective.has_ended() and objective.evaluations < objective.budget
    return objective.evaluations if is_solved else inf


def smooth(benchmark: Benchmark) -> list[str]:
    rows = []
    for function, dim in [*((function, 10) for function in SMOOTH), (8, 40), (9, 40)]:
        cells = []
        for method in ("auto", "lbfgs"):
            job = f"--dim {dim} --algorithm {method} --set target_error=1e-8"
            answers = benchmark.solve_all([f"bbob:f{function}:i{i} {job}" for i in INSTANCES])
            cells.append(median(a["evaluations"] if a["error"] <= 1e-8 else inf for a in answers))
        peer = [run_lbfgsb(function, dim, instance) for instance in INSTANCES]
        benchmark.samples += [
            {"arguments": f"L-BFGS-B f{function} i{instance} {dim}-D", "evaluations": own}
            for instance, own in zip(INSTANCES, peer, strict=True)
        ]
        rows.append([f"f{function}", str(dim), *map(count, [*cells, median(peer)])])
    return [
        "## Smooth functions with one basin",
        "Evaluations until the error is 1e-8: the median of BBOB's instances 1 to 9, and empty if "
        "most did not get there. scipy's L-BFGS-B makes one descent from a random point, by its "
        "own finite differences and with its tolerances at 0. throng's constants were chosen on "
        "instances from 16 on.",
        markdown_table(["Function", "Variables", "`auto`", "`lbfgs`", "L-BFGS-B"], rows),
    ]


def valley(benchmark: Benchmark) -> list[str]:
    rows = []
    job = "rosenbrock:shifted --dim 100 --backend cpu --evals 3e6 --set target_error=1e-8"
    for method in ("auto", "cmaes"):
        answers = [benchmark.solve(f"{job} --algorithm {method} --seed {s}") for s in range(5)]
        evaluations = median(answer["evaluations"] for answer in answers)
        seconds = median(answer["seconds"] for answer in answers)
        rows.append([f"`{method}`", count(evaluations), figure(seconds)])
    return [
        "## Rosenbrock in 100 variables",
        "To an error of 1e-8 on the CPU; medians of five seeds.",
        markdown_table(["Method", "Evaluations", "Seconds"], rows),
    ]


if __name__ == "__main__":
    PEERS = ["scipy", "pygmo", "coco-experiment"]
    SECTIONS = [valley, smooth, constrained, other_units, ending_early]
    sys.exit(Benchmark("descents", "Descents", PEERS).run(*SECTIONS))
