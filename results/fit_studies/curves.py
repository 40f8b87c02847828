"""Dose-response curves that share their bottom and their slope, for throng and for its peers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

MODEL = "y = bottom + (top - bottom)/(1 + (ec50/dose)^hill)"
RANGES = ["bottom=-50:50", "hill=0.1:5", "top=0:300", "ec50=1e-4:1e4:log"]
DOSES = np.logspace(-2, 2, 12)
NOISE = 3


def response(dose: Any, bottom: Any, hill: Any, top: Any, ec50: Any) -> Any:
    return bottom + (top - bottom) / (1 + (ec50 / dose) ** hill)


@dataclass(frozen=True)
class Study:
    """A point is the bottom, the slope, each group's top, and each group's log EC50."""

    group: Any
    dose: Any
    y: Any

    @classmethod
    def draw(cls, count: int, seed: int) -> "Study":
        generator = np.random.default_rng(seed)
        group = np.repeat(np.arange(count), len(DOSES))
        dose = np.tile(DOSES, count)
        top, ec50 = generator.uniform(80, 120, count), 10 ** generator.uniform(-1, 1, count)
        exact = response(dose, 5, 1.3, top[group], ec50[group])
        return cls(group, dose, exact + generator.normal(0, NOISE, len(dose)))

    @property
    def count(self) -> int:
        return len(self.y) // len(DOSES)

    def words(self, folder: str) -> list[str]:
        """Writes the table, and returns what `throng fit` needs."""
        table = Path(folder) / "curves.csv"
        rows = zip(self.group.tolist(), self.dose.tolist(), self.y.tolist(), strict=True)
        table.write_text("drug,dose,y\n" + "".join(f"{g},{x},{y}\n" for g, x, y in rows))
        sharing = ["--by=drug", "--share=bottom,hill"] if self.count > 1 else []
        return [str(table), "--model", MODEL, *(f"--param={each}" for each in RANGES), *sharing]

    def guess(self) -> Any:
        return np.concatenate([[0, 1], np.full(self.count, 100.0), np.zeros(self.count)])

    def residuals(self, point: Any) -> Any:
        top, logarithm = point[2:].reshape(2, -1)[:, self.group]
        return response(self.dose, point[0], point[1], top, np.exp(logarithm)) - self.y

    def slopes(self, point: Any) -> Any:
        top, logarithm = point[2:].reshape(2, -1)[:, self.group]
        distance = logarithm - np.log(self.dose)
        share = 1 / (1 + np.exp(point[1] * distance))
        fall = (point[0] - top) * share * (1 - share)
        values = [1 - share, fall * distance, share, fall * point[1]]
        zeros = np.zeros_like(self.group)
        columns = [zeros, zeros + 1, 2 + self.group, 2 + self.count + self.group]
        starts = 4 * np.arange(len(self.y) + 1)
        return sparse.csr_matrix((np.ravel(values, "F"), np.ravel(columns, "F"), starts))

    def pattern(self) -> Any:
        pattern = self.slopes(self.guess())
        pattern.data[:] = 1
        return pattern
