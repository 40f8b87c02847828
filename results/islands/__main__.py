"""What islands find, beside as many independent runs with the same budget."""

import sys
from statistics import median

from results.harness.benchmark import Benchmark
from results.harness.ranks import on_ranks
from results.harness.tables import markdown_table

RANKS = 4
SEEDS = range(7)
SEARCHES = [
    "bbob:f15:i1 --dim 40 --algorithm auto --evals 1e5",
    "bbob:f24:i1 --dim 20 --algorithm auto --evals 1e5",
    "bbob:f19:i1 --dim 20 --algorithm de --evals 1e5",
    "bbob:f15:i1 --dim 40 --algorithm pso --evals 1e5",
    "DIR/qaplib/tai50a.dat --algorithm tabu --evals 2e5",
    "DIR/tsplib/pr1002.tsp --algorithm mmas --evals 2e4",
]


def quality(benchmark: Benchmark) -> list[str]:
    def found(search: str, ranks: int, flags: str) -> list[float]:
        command = f"solve {search} --backend cpu {flags} --seed"
        answers = [on_ranks(benchmark, ranks, f"{command} {seed}") for seed in SEEDS]
        return [answer["error" if "error" in answer else "best_value"] for answer in answers]

    def shown(value: float) -> str:
        return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"

    rows = []
    for search in SEARCHES:
        islands, apart = found(search, RANKS, ""), found(search, 0, f"--runs {RANKS}")
        pairs = list(zip(islands, apart, strict=True))
        wins = sum(one < other * (1 - 1e-6) for one, other in pairs)
        losses = sum(other < one * (1 - 1e-6) for one, other in pairs)
        medians = [shown(median(islands)), shown(median(apart))]
        rows.append([f"`{search}`", *medians, f"{wins}, {losses}"])
    return [
        f"## {RANKS} islands beside {RANKS} independent runs",
        f"The best run's error, or for a file its cost, as a median of {len(SEEDS)} seeds. Islands "
        "trade every 200 generations.",
        markdown_table(["Search", "Islands", "Independent", "Seeds won, lost by islands"], rows),
    ]


if __name__ == "__main__":
    data = "a folder with qaplib/tai50a.dat and tsplib/pr1002.tsp"
    sys.exit(Benchmark("islands", "What islands find", data=data).run(quality))
