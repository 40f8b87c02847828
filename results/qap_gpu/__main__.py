"""The speed of `tabu` on a GPU, and what it finds in ten seconds."""

import sys

from results.harness import qaplib
from results.harness.benchmark import Answer, Benchmark
from results.harness.tables import markdown_table

EASY_SECONDS = 0.3


def speed(benchmark: Benchmark) -> list[str]:
    rows = []
    for name in ("tai100a", "tai100b"):
        job = f"DIR/{name}.dat --backend cuda --time 0.5"
        answers = [benchmark.solve(job) for _ in range(3)]
        rows.append([name, answers[0]["precision"], f"{qaplib.rate(answers):.3g}"])
    return [
        "## Moves a second",
        "Summed over the searches; the median of 3 processes, without set-up. Each move weighs all "
        "4,950 swaps. The time includes beginning new walks.",
        markdown_table(["Instance", "Precision", "Moves a second"], rows),
    ]


def runs_on(benchmark: Benchmark, instance: qaplib.Instance) -> list[Answer]:
    first = qaplib.solve(benchmark, instance, "--backend cuda", 0)
    seeds = range(1, 1 if first["seconds"] < EASY_SECONDS else qaplib.SEEDS)
    return [first, *(qaplib.solve(benchmark, instance, "--backend cuda", seed) for seed in seeds)]


def quality(benchmark: Benchmark) -> list[str]:
    answers = {each: runs_on(benchmark, each) for each in qaplib.instances(benchmark.data)}
    rows = [[each.name, f"{each.best_known:,}", each.cell(runs)] for each, runs in answers.items()]
    return [
        f"## QAPLIB in {qaplib.SECONDS} s",
        "Default options. A run ends at the best known value. A cell is the median time to it or "
        f"else the median gap, and in brackets the seeds that got there: {qaplib.SEEDS} are tried, "
        f"unless the first takes under {EASY_SECONDS} s.",
        markdown_table(["Instance", "Best known", "throng"], rows),
        qaplib.CREDIT,
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("qap_gpu", "Tabu search on the GPU", data=qaplib.DATA).run(speed, quality))
