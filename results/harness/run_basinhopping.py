"""One run of scipy on a cluster: python -m results.harness.run_basinhopping N TARGET TIME SEED."""

import json
import sys
import time
from typing import Any

import numpy as np
from scipy.optimize import basinhopping


def energy_and_gradient(x: Any) -> tuple[float, Any]:
    atoms = x.reshape(-1, 3)
    norms = (atoms * atoms).sum(axis=1)
    squares = norms[:, None] + norms - 2 * atoms @ atoms.T
    np.fill_diagonal(squares, np.inf)
    closeness = 1 / squares
    sixth = closeness * closeness * closeness
    pulls = (24 - 48 * sixth) * sixth * closeness
    gradient = pulls.sum(axis=1)[:, None] * atoms - pulls @ atoms
    return float(2 * (sixth * (sixth - 1)).sum()), gradient.ravel()


def main(atoms: int, target: float, seconds: float, seed: int) -> None:
    start = np.random.default_rng(seed).uniform(-0.5, 0.5, 3 * atoms) * (atoms ** (1 / 3) + 0.5)
    began = time.perf_counter()

    def is_over(_x: Any, energy: float, _accepted: bool) -> bool:
        return energy <= target or time.perf_counter() - began >= seconds

    result = basinhopping(
        energy_and_gradient,
        start,
        niter=10**9,
        T=0.8,
        stepsize=0.4,
        minimizer_kwargs={"method": "L-BFGS-B", "jac": True},
        callback=is_over,
        rng=seed,
    )
    answer = {"best_value": result.fun, "seconds": time.perf_counter() - began}
    json.dump({**answer, "evaluations": result.nfev}, sys.stdout)


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4]))
