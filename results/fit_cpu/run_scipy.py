"""scipy's differential evolution and then `least_squares` on a NIST file: FILE SEED."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import differential_evolution, least_squares

from results.fit_cpu import nist


def main() -> None:
    problem = nist.read(Path(sys.argv[1]))
    left, right = problem.model.split("=")
    code = compile(f"({left}) - ({right})", problem.name, "eval")
    names = {name: getattr(np, name) for name in ("exp", "log", "sin", "cos", "arctan", "pi")}
    names |= dict(zip(problem.columns, np.array(problem.rows).T, strict=True))

    def residuals(b: Any) -> Any:
        return eval(code, names, {f"b{j + 1}": value for j, value in enumerate(b)})

    def rss(b: Any) -> float:
        total = float(np.sum(residuals(b) ** 2))
        return total if np.isfinite(total) else np.inf

    began = time.perf_counter()
    with np.errstate(all="ignore"):
        found = differential_evolution(rss, problem.box, rng=int(sys.argv[2]), polish=False)
        tight = dict.fromkeys(("ftol", "xtol", "gtol"), 1e-15)
        bounds = np.array(problem.box).T
        end = least_squares(
            residuals, found.x, bounds=bounds, x_scale="jac", max_nfev=5000, **tight
        )
    print(json.dumps({"rss": 2 * end.cost, "seconds": time.perf_counter() - began}))


if __name__ == "__main__":
    main()
