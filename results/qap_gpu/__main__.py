"""The speed of `tabu` on a GPU, and what it finds in ten seconds."""

import sys

from results.harness import qaplib
from results.harness.benchmark import Answer, Benchmark, verdict
from results.harness.tables import markdown_table

SPEED_GOALS = {"tai100a": 3e7, "tai100b": 5e6}
HARD = ["tai50a", "tai60a", "tai100a", "tai256c"]
EASY_SECONDS = 0.3


def speed(benchmark: Benchmark) -> list[str]:
    rows = []
    for name, goal in SPEED_GOALS.items():
        job = f"DIR/{name}.dat --backend cuda --time 0.5"
        answers = [benchmark.solve(job) for _ in range(3)]
        rate = qaplib.rate(answers)
        rows.append(
            [name, answers[0]["precision"], f"{rate:.3g}", verdict(f"{goal:g}", rate >= goal)]
        )
    return [
        "## Moves a second",
        "Summed over the searches; the median of 3 processes, without set-up. Each move weighs all "
        "4,950 swaps. The time includes beginning new walks.",
        markdown_table(["Instance", "Precision", "Moves a second", "Goal"], rows),
    ]


def runs_on(benchmark: Benchmark, instance: qaplib.Instance) -> list[Answer]:
    first = qaplib.solve(benchmark, instance, "--backend cuda", 0)
    seeds = range(1, 1 if first["seconds"] < EASY_SECONDS else qaplib.SEEDS)
    return [first, *(qaplib.solve(benchmark, instance, "--backend cuda", seed) for seed in seeds)]


def quality(benchmark: Benchmark) -> list[str]:
    answers = {each: runs_on(benchmark, each) for each in qaplib.instances(benchmark.data)}
    rows = [[each.name, f"{each.best_known:,}", each.cell(runs)] for each, runs in answers.items()]
    gaps = {each.name: each.gap(runs) for each, runs in answers.items()}
    return [
        f"## QAPLIB in {qaplib.SECONDS} s",
        "Default options. A run ends at the best known value. A cell is the median time to it or "
        f"else the median gap, and in brackets the seeds that got there: {qaplib.SEEDS} are tried, "
        f"unless the first takes under {EASY_SECONDS} s.",
        markdown_table(["Instance", "Best known", "throng"], rows),
        verdict(
            f"The best known value on all but {', '.join(HARD)}",
            all(gap <= 0 for name, gap in gaps.items() if name not in HARD),
        )
        + ". "
        + verdict("Those within 0.3%", all(gaps.get(name, 0) <= 0.3 for name in HARD))
        + ".",
        qaplib.CREDIT,
    ]


if __name__ == "__main__":
    sys.exit(Benchmark("qap_gpu", "Tabu search on the GPU", data=qaplib.DATA).run(speed, quality))
