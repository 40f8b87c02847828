"""What checkpoints cost at the default interval, and how busy a program's workers are."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from results.harness.benchmark import Benchmark
from results.harness.tables import figure, markdown_table

SECONDS = 130
SEARCHES = [
    "bbob:f24:i1 --dim 20",
    "rastrigin:shifted --algorithm pso --dim 128 --population 65536",
]
SIMULATED_SECONDS = 0.05
EVALUATIONS = 640
METHODS = ["auto", "cmaes", "de --set variant=rand1bin", "pso", "aco", "de"]


def checkpoints(benchmark: Benchmark) -> list[str]:
    rows = []
    for search in SEARCHES:
        with tempfile.TemporaryDirectory() as scratch:
            answer = benchmark.solve(f"{search} --time {SECONDS} --out {scratch}")
            size = (Path(scratch) / "checkpoint").stat().st_size
        spent = answer["checkpoint_seconds"]
        benchmark.samples[-1].update(arguments=search, checkpoint_seconds=spent)
        share = spent / answer["seconds"]
        cost = [figure(size / 1e6), figure(spent), f"{figure(100 * share, 2)}%"]
        rows.append([f"`{search}`", answer["backend"], *cost])
    return [
        "## Checkpoints",
        f"One search of {SECONDS} s each, with `--out` and the default interval. The time is that "
        "of all its checkpoints, the first and the last too, with copying and syncing.",
        markdown_table(["Search", "Back end", "MB each", "Seconds", "Share"], rows),
    ]


def workers(benchmark: Benchmark) -> list[str]:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "wait"
        subprocess.run(["cc", Path(__file__).with_name("wait.c"), "-o", program], check=True)
        for index, method in enumerate(METHODS):
            search = f"--algorithm {method} --population 64 --workers 8 --evals {EVALUATIONS}"
            reported, inside = [], []
            for seed in range(3):
                answer = benchmark.solve(
                    f"--command {program} --dim 10 --lower -5 --upper 9 {search} --seed {seed} "
                    f"--out {scratch}/{index}-{seed}"
                )
                reported.append(answer["workers_busy"])
                inside.append(EVALUATIONS * SIMULATED_SECONDS / 8 / answer["seconds"])
                benchmark.samples[-1].update(arguments=search, workers_busy=reported[-1])
            rows.append([f"`{method}`", f"{median(reported):.1%}", f"{median(inside):.1%}"])
    return [
        "## Workers",
        f"8 workers, a population of 64 and {EVALUATIONS} evaluations of [a program](wait.c) that "
        "waits 50 ms, with a journal; medians of three seeds. The last column counts only those "
        "50 ms, and not the program's start and end.",
        markdown_table(["Method", "Busy, as reported", "Within the 50 ms"], rows),
        "`de` shrinks its population to 4. The population of the other methods stays 64.",
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("resilience", "Checkpoints and workers").run(checkpoints, workers))
