"""Noisy damped sines, and scipy's local fits from their true parameters."""

import math
import multiprocessing
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from results.harness import machine

MODEL = "y = a*exp(-d*x)*sin(w*x + phase)"
RANGES = {"a": (0, 10), "d": (0, 2), "w": (0, 12), "phase": (-math.pi, math.pi)}
TRUE_RANGES = [(1, 5), (0.05, 0.8), (1, 10), (-math.pi, math.pi)]
NOISE = 0.2
X = np.arange(32) / 4


def curve(p: Any) -> Any:
    return p[0] * np.exp(-p[1] * X) * np.sin(p[2] * X + p[3])


def write(path: Path, count: int) -> list[tuple[Any, Any]]:
    """Returns each group's true parameters and measurements."""
    generator = np.random.default_rng(0)
    truths = generator.uniform(*np.array(TRUE_RANGES).T, size=(count, len(RANGES)))
    noise = NOISE * generator.normal(size=(count, len(X)))
    measured = (curve(truths.T[:, :, None]) + noise).round(6)
    with path.open("w") as table:
        table.write("group,x,y\n")
        for group, row in enumerate(measured.tolist()):
            table.writelines(f"{group},{x},{y}\n" for x, y in zip(X.tolist(), row, strict=True))
    return list(zip(truths, measured, strict=True))


def fit_locally(truth: Any, measured: Any) -> float:
    """MINPACK is far quicker, but takes no bounds. The phase needs none."""
    bounds = np.array(list(RANGES.values())).T
    found = least_squares(lambda p: curve(p) - measured, truth, method="lm")
    if np.any((found.x < bounds[0])[:-1] | (found.x > bounds[1])[:-1]):
        found = least_squares(lambda p: curve(p) - measured, truth, bounds=bounds)
    return float(2 * found.cost)


def fit_all_locally(groups: list[tuple[Any, Any]]) -> list[float]:
    with multiprocessing.Pool(machine.usable_threads()) as pool:
        return pool.starmap(fit_locally, groups, chunksize=100)
