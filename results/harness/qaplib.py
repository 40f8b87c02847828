"""QAPLIB instances with their best known values, and timed runs of `tabu` on them."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from results.harness.benchmark import Answer, Benchmark, evaluation_rate

DATA = "a folder with QAPLIB's NAME.dat files and best-known.csv"
SECONDS = 10
SEEDS = 3
CREDIT = (
    "The instances are from QAPLIB (Burkard, Karisch and Rendl, 1997). The defaults were chosen on "
    "some of them, chiefly tai40a and tai100a."
)


@dataclass(frozen=True)
class Instance:
    name: str
    best_known: int

    def gap(self, answers: Sequence[Answer]) -> float:
        """Of the median, in per cent."""
        excess = median(answer["best_value"] for answer in answers) - self.best_known
        return float(100 * excess / max(self.best_known, 1))

    def cell(self, answers: Sequence[Answer]) -> str:
        hits = sum(answer["best_value"] <= self.best_known for answer in answers)
        seconds = median(answer["seconds"] for answer in answers)
        outcome = (
            f"{self.gap(answers):.3f}%" if self.gap(answers) > 0 else f"hit in {seconds:.3f} s"
        )
        return f"{outcome} ({hits} of {len(answers)})"


def instances(folder: Path) -> list[Instance]:
    with (folder / "best-known.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    return [Instance(row["name"], int(row["value"])) for row in rows]


def solve(benchmark: Benchmark, instance: Instance, where: str, seed: int) -> Answer:
    limits = f"--time {SECONDS} --target {instance.best_known} --seed {seed}"
    return benchmark.solve(f"DIR/{instance.name}.dat {where} {limits}")


def rate(answers: Sequence[Answer]) -> float:
    """Moves a second. Each search's stint adds one evaluation that is no move: under 1% of them."""
    return evaluation_rate(answers)
