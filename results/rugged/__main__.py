"""Rugged functions: `auto` beside minionpy's L-SRTDE, on CEC 2017 and CEC 2022."""

import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import isclose
from statistics import median

from results.harness import machine
from results.harness.benchmark import Benchmark
from results.harness.tables import markdown_table
from results.rugged.solvers import PEER, SOLVED, Suite, final_error

SEEDS = range(1001, 1006)
SUITES = [
    Suite(2017, 30, 300_000, [1, *range(3, 31)]),  # the competition withdrew f2
    Suite(2022, 10, 200_000, list(range(1, 13))),
    Suite(2022, 20, 1_000_000, list(range(1, 13))),
]


def order(own: float, other: float) -> int:
    return 0 if isclose(own, other, rel_tol=1e-6) else -1 if own < other else 1


def order_of_runs(own: Sequence[float], other: Sequence[float]) -> int:
    """By Mann and Whitney's test at 5%, which for five runs each allows two pairs out of order."""
    balance = sum(order(a, b) for a in own for b in other)
    return 0 if abs(balance) < len(own) * len(other) - 4 else -1 if balance < 0 else 1


def errors_of(benchmark: Benchmark, suite: Suite, solver: str) -> list[list[float]]:
    library = benchmark.throng.parent.parent / "lib/libthrong.so"
    jobs = [(function, seed) for function in suite.functions for seed in SEEDS]
    solve = partial(final_error, library, suite, solver)
    with ProcessPoolExecutor(machine.usable_threads()) as pool:
        errors = list(pool.map(solve, *zip(*jobs, strict=True)))
    name = f"{solver} CEC {suite.year} {suite.dim}-D"
    benchmark.samples += [
        {"arguments": f"{name} f{function:02} seed {seed}", "error": error}
        for (function, seed), error in zip(jobs, errors, strict=True)
    ]
    errors = [error if error > SOLVED else 0 for error in errors]
    return [errors[at : at + len(SEEDS)] for at in range(0, len(errors), len(SEEDS))]


def with_range(errors: Sequence[float]) -> str:
    return f"{median(errors):.5g} ({min(errors):.5g} to {max(errors):.5g})"


def counts(orders: Sequence[int]) -> list[str]:
    return [str(orders.count(sign)) for sign in (-1, 0, 1)]


def method(_benchmark: Benchmark) -> list[str]:
    return [
        "## Method",
        "The functions and the peer are minionpy's, and the budgets are the competitions'. Both "
        "solvers have their default settings. A figure is the final error: the median of five "
        "seeds, with their range in brackets. An error up to 1e-8 counts as 0, and two that agree "
        "to a millionth are equal. The rank test is Mann and Whitney's, two-sided at 5%. The "
        "constants of `auto` were chosen on BBOB and on other seeds of CEC 2017, and not on "
        "CEC 2022.",
    ]


def compare(suite: Suite, benchmark: Benchmark) -> list[str]:
    pairs = list(zip(*(errors_of(benchmark, suite, name) for name in ("auto", PEER)), strict=True))
    return [
        f"## CEC {suite.year} in {suite.dim}-D, {suite.budget:,} evaluations",
        markdown_table(
            ["Functions", "`auto` lower", "Neither", f"{PEER} lower"],
            [
                ["By the median", *counts([order(*map(median, pair)) for pair in pairs])],
                ["By the rank test", *counts([order_of_runs(*pair) for pair in pairs])],
            ],
        ),
        markdown_table(
            ["Function", "`auto`", PEER],
            [
                [f"f{function}", *map(with_range, pair)]
                for function, pair in zip(suite.functions, pairs, strict=True)
            ],
        ),
    ]


if __name__ == "__main__":
    benchmark = Benchmark("rugged", "Rugged functions", ["minionpy"])
    sys.exit(benchmark.run(method, *(partial(compare, suite) for suite in SUITES)))
