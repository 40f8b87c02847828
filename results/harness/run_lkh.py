"""One run of LKH, by elkai: python -m results.harness.run_lkh FILE SIZE OPTIMUM TIME SEED."""

import json
import re
import sys
import time
from pathlib import Path

from elkai import _elkai

# As LKH's manual advises for large instances, whose usual preparation takes many minutes.
LARGE = 5000
FOR_LARGE = "CANDIDATE_SET_TYPE = POPMUSIC\nINITIAL_PERIOD = 100\n"


def in_full(problem: str, size: int) -> str:
    """elkai reads no triangular matrix."""
    layout = re.search(r"(UPPER|LOWER)(_DIAG)?_ROW", problem)
    if not layout:
        return problem
    head, numbers = problem.split("EDGE_WEIGHT_SECTION")
    entries = iter(numbers.split())
    matrix = [["0"] * size for _ in range(size)]
    for i in range(size):
        for j in range(size):
            if (j > i if layout[1] == "UPPER" else j < i) or (i == j and layout[2]):
                matrix[i][j] = matrix[j][i] = next(entries)
    rows = "\n".join(" ".join(row) for row in matrix)
    return f"{head.replace(layout[0], 'FULL_MATRIX')}EDGE_WEIGHT_SECTION\n{rows}\nEOF\n"


def main(path: str, size: str, optimum: str, seconds: str, seed: str) -> None:
    parameters = (
        f"RUNS = 1\nMAX_TRIALS = 1000000\nOPTIMUM = {optimum}\nTIME_LIMIT = {seconds}\n"
        f"SEED = {int(seed) + 1}\n{FOR_LARGE if int(size) > LARGE else ''}PROBLEM_FILE = :stdin:\n"
    )
    problem = re.sub(r"DISPLAY_DATA_TYPE.*\n", "", Path(path).read_text())
    problem = in_full(problem.split("DISPLAY_DATA_SECTION")[0], int(size))
    began = time.perf_counter()
    tour = _elkai.solve_problem(parameters, problem)
    json.dump({"tour": tour, "seconds": time.perf_counter() - began}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
