"""Central force optimisation on the 23 classic functions, plain and shifted."""

import sys

from results.harness.benchmark import Benchmark
from results.harness.tables import markdown_table

FUNCTIONS = """sphere schwefel-2.22 schwefel-1.2 schwefel-2.21 rosenbrock step quartic schwefel-2.26
    rastrigin ackley griewank penalized-1 penalized-2 foxholes kowalik six-hump-camel branin
    goldstein-price hartmann-3 hartmann-6 shekel-5 shekel-7 shekel-10""".split()  # noqa: SIM905
MASSES = ["relative", "absolute"]
# Best values and evaluations of a separate, direct transcription of the parameter-free loop.
TRANSCRIBED = {
    "sphere": (0.0, 225_000),
    "step": (0.0, 179_940),
    "schwefel-2.26": (-12569.486, 265_800),
    "six-hump-camel": (-1.031278, 75_056),
    "branin": (0.397941, 78_592),
    "goldstein-price": (3.0000003, 85_476),
}


def sweeps(problem: str, options: str = "") -> list[str]:
    return [f"{problem} --algorithm cfo --set mass={mass} {options}".strip() for mass in MASSES]


def against_a_transcription(benchmark: Benchmark) -> list[str]:
    rows = []
    for function, (value, evaluations) in TRANSCRIBED.items():
        answers = benchmark.solve_all(sweeps(function))
        rows.append(
            [
                f"`{function}`",
                f"{value:.8g} ({evaluations:,})",
                *(f"{a['best_value']:.8g} ({a['evaluations']:,})" for a in answers),
            ]
        )
    return [
        "## Against a direct transcription",
        "The best value of a whole parameter-free sweep in f64, and its evaluations. The method is "
        "deterministic, so there are no seeds. `mass=absolute` is the published rule.",
        markdown_table(["Function", "Transcription", *(f"`mass={m}`" for m in MASSES)], rows),
    ]


def plain_and_shifted(benchmark: Benchmark) -> list[str]:
    columns = [f"`mass={mass}`" for mass in MASSES] + ["`variant=pseudo-random`"]
    rows = []
    for number, function in enumerate(FUNCTIONS, 1):
        row = [f"F{number} `{function}`"]
        for problem in (function, f"{function}:shifted"):
            jobs = [*sweeps(problem), sweeps(problem, "--set variant=pseudo-random")[0]]
            row += [f"{answer['error']:.2g}" for answer in benchmark.solve_all(jobs)]
        rows.append(row)
    return [
        "## All 23 functions",
        "The error at the end of a sweep. F1 to F13 have 30 dimensions. Most plain ones have their "
        "minimum on the box's diagonal or at its very middle, where the first probes lie and where "
        "those that leave the box come back to. Shifting takes that help away.",
        markdown_table(
            [
                "Function",
                *(f"{how}, {column}" for how in ("Plain", "Shifted") for column in columns),
            ],
            rows,
        ),
    ]


if __name__ == "__main__":
    benchmark = Benchmark("cfo", "Central force optimisation")
    sys.exit(benchmark.run(against_a_transcription, plain_and_shifted))
