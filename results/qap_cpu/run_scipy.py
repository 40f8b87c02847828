"""Restarts scipy's `quadratic_assignment` in two processes: FILE TARGET SECONDS SEED."""

import json
import math
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from scipy.optimize import quadratic_assignment

PROCESSES = 2


def restart(process: int) -> tuple[float, int, float]:
    target, seconds = float(sys.argv[2]), float(sys.argv[3])
    numbers = np.array(Path(sys.argv[1]).read_text().split(), dtype=float)
    n = int(numbers[0])
    flows, distances = numbers[-2 * n * n :].reshape(2, n, n)
    options = {"P0": "randomized", "rng": np.random.default_rng([int(sys.argv[4]), process])}
    best, starts, began = math.inf, 0, time.perf_counter()
    while best > target and time.perf_counter() - began < seconds:
        best = min(best, float(quadratic_assignment(flows, distances, options=options).fun))
        starts += 1
    return best, starts, time.perf_counter() - began


if __name__ == "__main__":
    with ProcessPoolExecutor(PROCESSES) as pool:
        values, starts, seconds = zip(*pool.map(restart, range(PROCESSES)), strict=True)
    print(
        json.dumps({"best_value": min(values), "generations": sum(starts), "seconds": min(seconds)})
    )
