"""The C files beside this one: their sizes and their data."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

Rows = list[list[float]]


def spectrum_rows() -> Rows:
    draw = random.Random(1)
    peaks = [
        ((k + draw.uniform(0.2, 0.8)) / 6, draw.uniform(0.01, 0.04), draw.uniform(0.4, 1.8))
        for k in range(6)
    ]

    def curve(t: float) -> float:
        return 0.3 + 0.2 * t + sum(h * math.exp(-(((t - c) / w) ** 2)) for c, w, h in peaks)

    return [[i / 5e4, curve(i / 5e4) + draw.gauss(0, 0.02)] for i in range(50000)]


def portfolio_rows() -> Rows:
    draw = random.Random(2)
    markets = [draw.gauss(0, 0.02) for _ in range(10000)]
    return [
        [k * 1e-4 + market * k / 20 + draw.gauss(0, 0.03) for k in range(40)] for market in markets
    ]


@dataclass(frozen=True)
class Model:
    name: str
    dim: int
    shape: str
    rows: Callable[[], Rows] | None = None

    @property
    def is_diagonal(self) -> bool:
        """Whether CMA-ES learns only each variable's scale, for both solvers."""
        return self.dim > 128

    def probe(self) -> list[float]:
        """A point at which the forms of the model are compared."""
        return [0.5 + 0.4 * math.sin(d * d) for d in range(self.dim)]


MODELS = {
    model.name: model
    for model in (
        Model("spectrum", 20, "50,000 rows of data", spectrum_rows),
        Model("windfarm", 64, "Nested loops over pairs"),
        Model("network", 337, "256 points, with local arrays"),
        Model("controller", 12, "A serial chain"),
        Model("heat", 16, "A stencil within a serial loop"),
        Model("charges", 400, "A triangle of pairs, after a set-up loop"),
        Model("portfolio", 40, "10,000 scenarios, by a helper", portfolio_rows),
    )
}
