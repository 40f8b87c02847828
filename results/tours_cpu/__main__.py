"""What `mmas` and `ils` find on two cores."""

import sys

from results.harness import deadlines, tsplib
from results.harness.benchmark import Benchmark
from results.harness.tables import markdown_table

WHERE = "--backend cpu --threads 2"
HARD = ["pcb442", "gr666", "rat783", "dsj1000", "pr1002", "fl1577", "pr2392", "ftv170"]


def near_optima(benchmark: Benchmark) -> list[str]:
    trials = [
        tsplib.Trial(each, 0.3 if each.ending == ".tsp" and each.size <= 1002 else 1, 10)
        for each in tsplib.instances(benchmark.data)
        if each.size < tsplib.LARGE
    ]
    return [
        "## TSPLIB in 10 s",
        tsplib.METHOD,
        markdown_table(tsplib.HEADER, tsplib.race(benchmark, trials, WHERE)),
    ]


def large_tours(benchmark: Benchmark) -> list[str]:
    rows = tsplib.own_rows(benchmark, tsplib.large_trials(benchmark), WHERE)
    return [
        "## Large tours",
        markdown_table(tsplib.HEADER[:-1], rows),
        "LKH's times on these are [beside the GPU's](../tours_gpu/README.md#large-tours). For "
        "pr2392, ACOTSP's figure on one core is 3.2%.",
    ]


def optima(benchmark: Benchmark) -> list[str]:
    chosen = [each for each in tsplib.instances(benchmark.data) if each.name in HARD]
    rows = tsplib.race(benchmark, [tsplib.Trial(each, 0, 10) for each in chosen], WHERE)
    return ["## On to the optimum", markdown_table(tsplib.HEADER, rows), tsplib.CREDIT]


def with_deadlines(benchmark: Benchmark) -> list[str]:
    return deadlines.compare(benchmark, WHERE, 5)


if __name__ == "__main__":
    BENCHMARK = Benchmark("tours_cpu", "Tours on two threads of the CPU", ["elkai"], tsplib.DATA)
    sys.exit(BENCHMARK.run(near_optima, large_tours, optima, with_deadlines))
