"""The hard clusters on a GPU: seconds and joules to the lowest known energy."""

import sys

from results.harness import atoms
from results.harness.benchmark import Benchmark


def records(benchmark: Benchmark) -> list[str]:
    return atoms.race(benchmark, [38, 75, 98, 147], "--backend cuda", 60)


if __name__ == "__main__":
    sys.exit(Benchmark("lj_gpu", "Lennard-Jones clusters on the GPU", ["scipy"]).run(records))
