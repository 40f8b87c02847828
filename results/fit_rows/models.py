"""Two long fits, as equations for throng and as functions with exact slopes for scipy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

NOISE = 0.05
PEAKS = 6


@dataclass(frozen=True)
class Model:
    name: str
    equation: str
    ranges: dict[str, tuple[float, float]]
    x: Any
    values: Callable[[Any, Any], Any]
    slopes: Callable[[Any, Any], Any]

    def bounds(self) -> Any:
        return np.array(list(self.ranges.values())).T

    def measure(self) -> Any:
        """At true parameters from the middle three fifths of their ranges."""
        generator = np.random.default_rng(1)
        lower, upper = self.bounds()
        truth = lower + (upper - lower) * generator.uniform(0.2, 0.8, len(lower))
        return (self.values(truth, self.x) + generator.normal(0, NOISE, len(self.x))).round(6)


def spectrum_values(p: Any, x: Any) -> Any:
    peaks = p[:-2].reshape(PEAKS, 3)
    return p[-2] + p[-1] * x + sum(a * np.exp(-(((x - c) / w) ** 2)) for c, w, a in peaks)


def spectrum_slopes(p: Any, x: Any) -> Any:
    columns = []
    for c, w, a in p[:-2].reshape(PEAKS, 3):
        z = (x - c) / w
        shape = np.exp(-z * z)
        by_centre = 2 * a / w * z * shape
        columns += [by_centre, by_centre * z, shape]
    return np.array([*columns, np.ones_like(x), x]).T


def decay_values(p: Any, x: Any) -> Any:
    return p[0] * np.exp(-p[1] * x) + p[2]


def decay_slopes(p: Any, x: Any) -> Any:
    shape = np.exp(-p[1] * x)
    return np.array([shape, -p[0] * x * shape, np.ones_like(x)]).T


SPECTRUM = Model(
    "Spectrum",
    "y = b0 + b1*x" + "".join(f" + a{k}*exp(-((x-c{k})/w{k})^2)" for k in range(PEAKS)),
    {
        f"{letter}{k}": span
        for k in range(PEAKS)
        for letter, span in (
            ("c", (k / PEAKS, (k + 1) / PEAKS)),
            ("w", (0.005, 0.055)),
            ("a", (0.0, 2.0)),
        )
    }
    | {"b0": (0, 1), "b1": (-0.5, 0.5)},
    np.arange(50_000) / 50_000,
    spectrum_values,
    spectrum_slopes,
)
DECAY = Model(
    "Decay",
    "y = a*exp(-k*x) + c",
    {"a": (0, 10), "k": (0, 5), "c": (-1, 1)},
    np.arange(10_000_000) / 1_000_000,
    decay_values,
    decay_slopes,
)
