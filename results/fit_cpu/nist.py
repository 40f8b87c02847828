"""NIST's files of certified nonlinear regressions."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

FIRST_DATA_LINE = 60


@dataclass
class Problem:
    name: str
    model: str
    columns: list[str]
    rows: list[list[float]]
    box: list[tuple[float, float]]
    values: list[float]
    errors: list[float]
    rss: float

    def is_reached(self, rss: float) -> bool:
        return rss < 1e-20 if self.rss < 1e-20 else abs(rss / self.rss - 1) <= 1e-6

    def digits(self, values: Sequence[float], errors: Sequence[float]) -> tuple[float, float]:
        """The fewest correct ones in a value and in an error. Symmetries reorder the parameters
        and change their signs, so each is matched by its size."""
        misses = [
            min(
                (abs(abs(value / certified) - 1), abs(error / certified_error - 1))
                for value, error in zip(values, errors, strict=True)
            )
            for certified, certified_error in zip(self.values, self.errors, strict=True)
        ]
        in_values, in_errors = (max(1e-11, *side) for side in zip(*misses, strict=True))
        return -math.log10(in_values), -math.log10(in_errors)


def read(path: Path) -> Problem:
    text = path.read_text()
    lines = text.splitlines()
    model = re.findall(r"\n\s*((?:log\[y\]|y)\s+=.*?)\+\s+e\s*\n", text, re.DOTALL)[0]
    table = [list(map(float, row.split())) for row in re.findall(r"b\d+ =((?: +\S+){4})", text)]
    spans = [(min(row[:3]), max(row[:3])) for row in table]
    return Problem(
        name=path.stem,
        model=" ".join(model.replace("[", "(").replace("]", ")").split()),
        columns=lines[FIRST_DATA_LINE - 1].split()[1:],
        rows=[list(map(float, line.split())) for line in lines[FIRST_DATA_LINE:] if line.strip()],
        box=[(low - 2 * abs(low), high + 2 * abs(high)) for low, high in spans],
        values=[row[2] for row in table],
        errors=[row[3] for row in table],
        rss=float(re.findall(r"Residual Sum of Squares:\s+(\S+)", text)[0]),
    )
