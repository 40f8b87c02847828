"""The ant colony and the swarm beside their hybrids, at equal evaluations."""

import sys
from statistics import median

from results.harness.benchmark import Answer, Benchmark
from results.harness.tables import markdown_table

METHODS = ["aco", "aco-ps", "pso", "pso-ps", "pattern"]
FUNCTIONS = """ackley griewank penalized-1 penalized-2 quartic rastrigin rosenbrock schwefel-1.2
    schwefel-2.21 schwefel-2.22 sphere step""".split()  # noqa: SIM905
SEEDS = 11
TARGET = 1e-6  # each function's minimum is 0


def is_solved(answers: list[Answer]) -> bool:
    return bool(median(answer["error"] for answer in answers) < TARGET)


def cell(answers: list[Answer]) -> str:
    hits = f"({sum(answer['error'] < TARGET for answer in answers)})"
    if is_solved(answers):
        return f"{median(answer['evaluations'] for answer in answers):,} {hits}"
    return f"*error {median(answer['error'] for answer in answers):.2g}* {hits}"


def shifted_functions(benchmark: Benchmark) -> list[str]:
    limits = f"--dim 30 --evals 1e7 --target {TARGET}"
    answers = {
        (function, method): benchmark.solve_all(
            [f"{function}:shifted --algorithm {method} {limits} --seed {s}" for s in range(SEEDS)]
        )
        for function in FUNCTIONS
        for method in METHODS
    }
    rows = [[f"`{f}`", *(cell(answers[f, m]) for m in METHODS)] for f in FUNCTIONS]
    solved = {m: sum(is_solved(answers[f, m]) for f in FUNCTIONS) for m in METHODS}
    rows.append(["**Solved**", *(f"**{solved[m]}**" for m in METHODS)])
    return [
        "## Shifted functions in 30 dimensions",
        f"Each method has its defaults, {SEEDS} seeds and 1e7 evaluations, and a run ends at an "
        "error of 1e-6. A cell is the median of the evaluations used or, if most runs fell short, "
        "the median error. In brackets: the runs that got there. The noise of `quartic` is up to "
        "1.",
        markdown_table(["Function", *(f"`{m}`" for m in METHODS)], rows),
        "The defaults of the hybrids were chosen on such functions, so these figures flatter them. "
        "Most of the functions are separable, which suits a search along the axes.",
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("hybrids", "Ant colony, swarm and pattern search").run(shifted_functions))
